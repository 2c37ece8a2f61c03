"""Numbers as people write them: 1.234,5 and $1,200 and 12kg and (3.00)."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from dtlesson.reading.doubt import Doubt

GROUPING = "'’ \u202f"  # these mark thousands, whatever the decimal mark is
NUMBER = {
    decimal: re.compile(
        rf"""[-+−]?(?:
            (?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?
          | [1-9]\d?\d?{lakhs}(?:[{thousands}{GROUPING}]\d{{3}})+(?:[{decimal}]\d*)?
          | (?i:inf|infinity))""",
        re.VERBOSE,
    )
    for decimal, thousands, lakhs in [(".", ",", r"(?:,\d\d)*"), (",", ".", "")]
}
CURRENCY = r"[A-Z]{0,2}[$£¥￥฿\u20a0-\u20c0]|^(?:USD|EUR|GBP|CHF|INR|Rs\.?|kr\.?)"
# Only a known unit may touch its number, since 12B may be a seat and 4G a network.
MEASURE = (
    r"[mkµ]?g|Kg|[mck]?m[²³23]?|m?[lL]|lbs?|oz|ft|mph|km/h|ms|h|hrs?|mins?|kWh?|[KMGT]B|[kKM]|bn"
    r"|°[CF]?|[円元원]|(?:year|month|week|day|hour|minute|second|mile)s?"
)
UNIT = re.compile(rf" ?(?:{CURRENCY}|%) ?|(?<=\d)(?: ?(?:{MEASURE})| [^\W\d]{{1,3}})$")
# Accountants write -5.00 as (5.00) or 5.00-. A bare 5- may be a grade.
DEBIT = re.compile(r"^\((.*\d.*)\)$|^(.*[.,]\d+)-$")
BRACKETED_YEAR = re.compile(r"\((19|20)\d\d\)")
CODE = re.compile(r"0\d+(\.\d+)?|\d{16,}|\+\d{10,}")
ENDS_IN_ZERO = re.compile(r"\d+\.\d*[1-9]0+")


def bare(value: str) -> str:
    """The value without its unit, and with any minus sign in front.

    >>> bare("($1,200)"), bare("12kg")
    ('-1,200', '12')
    """
    return DEBIT.sub(r"-\1\2", UNIT.sub("", value))


def is_amount(value: str) -> bool:
    return bool(decimal_marks([bare(value)]))


def decimal_marks(numbers: list[str]) -> list[str]:
    """The decimal marks with which all of these are numbers: none, one or both.

    >>> decimal_marks(["1.234"]), decimal_marks(["1.234", "2,5"])
    (['.', ','], [','])
    """
    return [mark for mark in NUMBER if all(map(NUMBER[mark].fullmatch, numbers))]


def proven_mark(columns: Iterable[list[str]]) -> str | None:
    """A column that can be read only one way shows how the whole file writes its numbers."""
    fitting = [decimal_marks([bare(value) for value in column]) for column in columns]
    proven = {marks[0] for marks in fitting if len(marks) == 1}
    return proven.pop() if len(proven) == 1 else None


def first_like_a_code(numbers: list[str]) -> str | None:
    """The first value that loses something as a number: 007, a phone number, 1.10 beside 1.1."""
    known = set(numbers)
    for number in numbers:
        has_a_twin = ENDS_IN_ZERO.fullmatch(number) and number.rstrip("0") in known
        if CODE.fullmatch(number) or has_a_twin:
            return number
    return None


def to_numbers(values: pd.Series, decimal: str | None) -> pd.Series:
    """`decimal` is the mark to use if the values themselves allow both."""
    units = values.map(lambda value: "".join(UNIT.findall(value)).strip().removesuffix("s"))
    units = units[values != "0"]  # nothing is nothing in any unit
    for at in units.index[units != units.mode().get(0)]:
        raise Doubt(at, "unlike its other numbers: use one unit")
    if all(map(BRACKETED_YEAR.fullmatch, values)):  # as after a film's title, and not a debit
        values = values.str.strip("()")

    numbers = [bare(value) for value in values]
    marks = decimal_marks(numbers)
    if not marks:
        misfits = [values[[not form.fullmatch(n) for n in numbers]] for form in NUMBER.values()]
        raise Doubt(
            min(misfits, key=len).index[0], "unlike its other numbers: use one decimal mark"
        )
    if len(marks) == 2 and decimal is None:
        for at, number in zip(values.index, numbers, strict=True):
            if "." in number or "," in number:
                point, comma = _parse([number], ".")[0], _parse([number], ",")[0]
                both = f"{point} (pass decimal='.') or {comma} (pass decimal=',')"
                raise Doubt(at, f"which may be {both}")
    if (units == "%").any():
        numbers = [f"{number}e-2" for number in numbers]  # exact, where dividing by 100 is not
    return pd.Series(_parse(numbers, decimal if decimal in marks else marks[0]), values.index)


def _parse(numbers: list[str], decimal: str) -> np.ndarray:
    """Whole numbers if all are written so, and otherwise floats."""
    changes = dict.fromkeys(".," + GROUPING, "") | {decimal: ".", "−": "-"}
    plain = pd.Series(numbers, dtype=object).str.translate(str.maketrans(changes))
    is_whole = plain.str.fullmatch(r"[-+]?\d{1,18}").all()
    return plain.to_numpy().astype(np.int64 if is_whole else float)
