"""Decide whether a column of text holds numbers, dates, times, Booleans or words, or ask."""

import re
from contextlib import suppress
from unicodedata import normalize

import numpy as np
import pandas as pd

from dtlesson.reading import amounts, dates, times
from dtlesson.reading.cells import GAPS, MISSING
from dtlesson.reading.doubt import Doubt
from dtlesson.reading.keywords import Settings

KINDS = {
    "numbers": amounts.is_amount,
    "dates": dates.is_date,
    "times": times.is_time,
    "Booleans": lambda value: value.lower() in ("true", "false"),
}


def convert(cells: pd.Series, settings: Settings) -> pd.Series:
    """The column in its proper type. Each distinct cell is examined once."""
    name = cells.name
    is_text = name in settings.text + settings.word_columns
    if not is_text and re.match(r"\d{4}-\d\d-\d\d", str(cells.iloc[0])):
        with suppress(ValueError):  # the standard form, which pandas reads quickly
            return pd.to_datetime(cells, format="ISO8601", utc=True).dt.tz_localize(None)

    codes, distinct = pd.factorize(cells.to_numpy())  # an empty cell has the code -1
    typed = pd.Series(list(map(str.strip, distinct)), dtype=object, name=name)
    filled = _without(typed, {"", *settings.missing})
    try:
        if is_text:
            converted = filled if name in settings.text else _without(filled, MISSING)
        else:
            converted = _by_kind(filled, np.bincount(codes[codes >= 0]), settings)
    except Doubt as doubt:
        row = cells.index[cells.str.strip() == doubt.value][0]
        raise ValueError(
            f"Column {name!r} has {doubt.value[:60]!r} in row {row}, {doubt.problem}. "
            f"To keep the column as typed, pass text=[{name!r}]."
        ) from None
    column = converted.infer_objects().reindex(codes).set_axis(cells.index)
    return column.astype(bool) if column.dtype == "boolean" and not column.hasnans else column


def _without(values: pd.Series, unwanted: set[str]) -> pd.Series:
    return values if unwanted.isdisjoint(values.to_numpy()) else values[~values.isin(unwanted)]


def _by_kind(filled: pd.Series, counts: np.ndarray, settings: Settings) -> pd.Series:
    """`counts` says how many rows hold each of the distinct cells."""
    values = _without(filled, GAPS)
    if values.empty:  # nothing says that these are gaps among numbers
        values = _without(filled, MISSING)
    if values.empty:
        return values.astype(float)
    kinds = {kind for kind, fits in KINDS.items() if all(map(fits, values.to_numpy()))}
    if "numbers" in kinds and "dates" not in kinds:  # 5 May has no unit
        return _numbers_or_codes(values, settings)
    if "Booleans" in kinds:
        return (values.str.lower() == "true").astype("boolean")
    if len(values) > 1 and all(map(_is_season, values)):
        return values
    # 18.05.24 and 18.00.00 have both shapes, but only the first can be a date.
    if "times" in kinds and not ("dates" in kinds and dates.readings(values).notna().all().any()):
        return times.to_hours(values)
    if "dates" in kinds:
        told = set(settings.date_order or settings.orders_found.get(values.name, []))
        converted, settings.orders_found[values.name] = dates.to_dates(values, told)
        return converted
    _refuse_strays(values, counts[values.index])
    return _words(filled)


def _is_season(value: str) -> bool:
    """2009-10 among 2010-11 and 2011-12 names two years, and not October."""
    years = re.fullmatch(r"(\d{4})[-/](\d\d)", value)
    return years is not None and (int(years[1]) + 1) % 100 == int(years[2])


def _numbers_or_codes(values: pd.Series, settings: Settings) -> pd.Series:
    if code := amounts.first_like_a_code(values.tolist()):
        if all(map(str.isdigit, values)):
            return values
        if settings.decimal is None:
            raise Doubt(code, f"which may be a code, or {float(code)} (pass decimal='.')")
    decimal = settings.decimal or settings.decimal_found
    # Between commas, 1.200 is what it seems, but €1.200 and 1,200 need not be.
    if decimal is None and settings.has_commas:
        decimal = None if values.str.contains(f",|{amounts.CURRENCY}").any() else "."
    return amounts.to_numbers(values, decimal)


def _refuse_strays(values: pd.Series, counts: np.ndarray) -> None:
    """Stop when a few odd values are all that would turn numbers or dates into categories."""
    spread = values.iloc[:: 1 + len(values) // 50]
    for kind, is_of_kind in KINDS.items():
        if not any(map(is_of_kind, spread)):
            continue
        fits = values.map(is_of_kind).to_numpy(bool)
        n_fitting, n_strays = counts[fits].sum(), counts[~fits].sum()
        # Whole numbers may be labels, like tickets 1601 and A/5, so it takes more of them.
        may_be_labels = kind == "Booleans" or all(map(str.isdigit, values[fits]))
        most_rows_fit = n_fitting > (0.95 if may_be_labels else 0.5) * counts.sum()
        most_values_fit = fits.sum() >= 10 * (~fits).sum()
        if most_rows_fit or most_values_fit or n_strays < min(3, n_fitting):
            stray = values[~fits].iloc[0]
            advice = f"correct it, or pass missing=[{stray[:60]!r}] if it is a gap"
            raise Doubt(stray, f"among {kind}: {advice}")


def _words(filled: pd.Series) -> pd.Series:
    words = _without(filled, MISSING)
    if all(map(amounts.FEET_AND_INCHES.fullmatch, words)):
        raise Doubt(words.iloc[0], "which has two units: use inches alone")
    if "NA" in filled.to_numpy() and words.str.fullmatch("[A-Z]{2}").all():
        raise Doubt("NA", "which may be a code or a gap (pass missing=['NA'])")
    if len(words) <= 100 and words.nunique() <= 30:  # a few labels, and not names or remarks
        first_spelling: dict[str, str] = {}
        for label in words:
            plain = normalize("NFKC", label).casefold().rstrip(".")
            first = first_spelling.setdefault(plain, label)
            if first != label and len(plain) > 1:
                raise Doubt(label, f"but {first[:60]!r} higher up: spell them alike")
    return words
