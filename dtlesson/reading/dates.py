"""Dates as people write them. pandas reads each in every order of its parts, to see which fit.

A parser that guesses, such as dateutil, cannot tell us when to ask: it gives one reading, swaps
the day and month unasked, and takes the age range 18-24 for a date.
"""

import re
from functools import cache
from itertools import product

import pandas as pd
from babel.dates import get_month_names

from dtlesson.reading.doubt import Doubt
from dtlesson.reading.times import AM_PM, hours_in

ORDERS = ["DMY", "MDY", "YMD", "MY", "YM", "MD", "DM"]  # of day, month and year
FORMATS = {"D": ["%d"], "M": ["%m", "%b"], "Y": ["%Y", "%y"]}
LANGUAGES = "en_GB en de fr es pt it nl pl ro ru uk tr el sv da nb fi id"
# 2024 01 05, 5 Jan 24, Jan 5 24 and 01 2024 each mean one day, whatever order their column has.
CLEAR = r"\d{4} .*|\d+ \D+ \d+|\D+ \d+ \d+|\w+ \d{4}"
YEAR = r"(?:1[5-9]|2\d|99)\d\d"
PART = rf"(?:\d\d?(?:st|nd|rd|th)?|{YEAR})"
BETWEEN = r"[-/.,\s]*(?:de\s|of\s)?"
DATE = re.compile(
    rf"""^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]*\s|[^\W\d][\w-]+\.?,\s)?  # a weekday
    (?P<day>
        \d{{4}}[-/.年년]\s?\d\d?[-/.月월]\s?\d\d?[.日일]?              # 2024-01-05
      | (?!\d\.\d+\.\d\d$)\d\d?[-/.]\s?\d\d?[-/.]\s?(?:\d\d){{1,2}}  # 5/1/24, not version 1.2.10
      | {YEAR}[-/年M]\d\d?月? | \d\d?[-/]{YEAR} | (?:0\d|1[0-2])/\d\d  # 2024-01, 01/2024, 01/24
      | {YEAR}[-\s]?Q[1-4] | Q[1-4][-\s]{YEAR}                      # a quarter
      | (?=.*\d)(?:{PART}{BETWEEN})?(?P<month>[^\W\d]{{3,}})(?:{BETWEEN}{PART}\b){{0,2}}
    )
    (?:(?:T|(?<=\d{{4}}):|,?\s+|\sat\s)
       (?P<clock>(?:{AM_PM}\s?)?\d\d?(?:[:.]\d[\d:.]+(?:\s?{AM_PM})?|\s?{AM_PM}))
       \s?(?:[a-z]{{1,4}})?(?:(?P<zone_hours>[-+]\d\d?):?(?P<zone_minutes>\d\d)?)?
       (?:\s\([a-z\s]+\))?(?P<late_year>\s{YEAR})?
    )?$""",
    re.IGNORECASE | re.VERBOSE,
)


@cache
def months(languages: str = LANGUAGES) -> dict[str, str]:
    """From each way to write a month, in lower case, to its short name in English."""
    english = get_month_names("abbreviated", locale="en")
    return {
        name.lower().rstrip("."): english[number]
        for language in languages.split()
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }


def is_date(value: str) -> bool:
    """Whether it is shaped like a date. Set 1 is a label, although "set" is a month in Italy."""
    date = DATE.match(value)
    if date is None or date["month"] is None:
        return date is not None
    is_like_a_label = re.fullmatch(r"[^-/\d]+\d\d?|\d\d?[^-/\d]+", value)
    return date["month"].lower() in months("en_GB en" if is_like_a_label else LANGUAGES)


def readings(values: pd.Series) -> pd.DataFrame:
    """A column of dates for each order, with NaT where a value does not fit it."""
    parts = values.str.extract(DATE)
    codes, distinct = pd.factorize(parts["day"] + parts["late_year"].fillna(""))
    days = pd.Series(map(_spaced, distinct), dtype=object)
    by_day = pd.DataFrame({order: _parse(days, order) for order in ORDERS})
    first_fit = by_day.bfill(axis="columns").iloc[:, 0]
    by_day = by_day.apply(pd.Series.mask, args=(days.str.fullmatch(CLEAR), first_fit))

    hours = parts["clock"].fillna("0:00").map(hours_in).astype(float)
    zone = parts["zone_hours"].fillna("0") + ":" + parts["zone_minutes"].fillna("00") + ":00"
    time = pd.to_timedelta(hours.where(hours <= 24), "h") - pd.to_timedelta(zone)
    by_value = by_day.take(codes).set_axis(values.index)
    return by_value.add(time.dt.round("us").dt.as_unit("us"), axis="index")


def _spaced(day: str) -> str:
    """Its parts, with spaces between them.

    >>> _spaced("January 5th, 2023"), _spaced("5 de enero de 2023"), _spaced("2023-Q2")
    ('Jan 5 2023', '5 Jan 2023', '2023 4')
    """
    day = re.sub(r"q(\d)", lambda quarter: f" {3 * int(quarter[1]) - 2} ", day.lower())
    parts = re.findall(r"\d+|[^\W\d]{3,}", day)
    return " ".join(part if part.isdigit() else months().get(part, part) for part in parts)


def _parse(days: pd.Series, order: str) -> pd.Series:
    if "Y" not in order:  # any leap year will do
        days, order = days + " 2000", order + "Y"
    unit = pd.to_datetime(["2000-01-01"]).dtype  # pandas 2 and 3 differ
    dates = pd.Series(pd.NaT, index=days.index, dtype=unit)
    for codes in product(*(FORMATS[letter] for letter in order)):
        unread = days[dates.isna()]
        dates = dates.fillna(pd.to_datetime(unread, format=" ".join(codes), errors="coerce"))
    return dates


def to_dates(values: pd.Series, told: set[str]) -> tuple[pd.Series, list[str]]:
    """The dates, and the orders that give them. `told` has any orders that the user gave."""
    tried = readings(values)
    if told & {"DMY", "MDY"}:
        tried = tried.drop(columns=list({"DMY", "MDY"} - told))
    fitting = tried.dropna(axis="columns")
    if fitting.empty:
        problem = "which is no date, or not written like the others: write it as in 2024-12-31"
        raise Doubt(_first_misfit(tried), problem)
    if told & set(fitting):
        fitting = fitting[[order for order in fitting if order in told]]
    elif _is_year_first_far_fetched(values, fitting):
        fitting = fitting.drop(columns="YMD")

    order, *rivals = fitting
    dates = fitting[order]
    for rival in rivals:
        for at in values.index[dates != fitting[rival]]:
            both = f"{_offer(order, dates[at])} or {_offer(rival, fitting[rival][at])}"
            raise Doubt(at, f"which may be {both}")
    if order == "YMD" and order not in told:  # a slip such as 31/02/24 fits this order alone
        at = _first_misfit(tried.drop(columns="YMD"))
        raise Doubt(at, f"which may be a slip or {_offer(order, dates[at])}")
    for at, year in dates[dates > pd.Timestamp.now()].dt.year.items():
        if not re.search(r"\d{4}", values[at]):
            raise Doubt(at, f"whose century is unclear: write {year - 100} or {year}")
    return dates, list(fitting)


def _is_year_first_far_fetched(values: pd.Series, fitting: pd.DataFrame) -> bool:
    """25/03/24 and 13/04/24 are weeks apart with the year last, but 12 years with it first."""
    if "YMD" not in fitting or values.str.match(r"\d+-").any():
        return False
    spans = fitting.max() - fitting.min()
    is_monthly = (fitting["YMD"].dt.day == 1).all()
    return spans["YMD"] > spans.min() and not is_monthly


def _first_misfit(tried: pd.DataFrame) -> int:
    """Where the order that fits most values first fails."""
    return tried[tried.count().idxmax()].isna().idxmax()


def _offer(order: str, date: pd.Timestamp) -> str:
    """One reading of a date, with the keyword that chooses it."""
    keyword = {"DMY": "dayfirst=True", "MDY": "dayfirst=False"}.get(order, f"date_order={order!r}")
    day = f"{date.day} " if "D" in order else ""
    year = f" {date.year}" if "Y" in order else ""
    return f"{day}{date.month_name()}{year} (pass {keyword})"
