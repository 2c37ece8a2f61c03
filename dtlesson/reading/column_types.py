"""Decide whether a column of text holds numbers, dates, times, Booleans or words, or ask."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from dtlesson.reading import amounts, dates, times, words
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
    if not is_text and re.match(r"\d{4}-\d\d-\d\d|\d{8}T", str(cells.iloc[0])):
        with suppress(ValueError):  # the standard form, which pandas reads quickly
            return pd.to_datetime(cells, format="ISO8601", utc=True).dt.tz_localize(None)

    codes, distinct = pd.factorize(cells.to_numpy())  # an empty cell has the code -1
    # New rows face the same questions as if they had been added to the earlier table.
    earlier = [] if is_text else settings.examples.get(name, [])
    typed = pd.Series(list(map(str.strip, [*distinct, *earlier])), dtype=object, name=name)
    counts = np.append(np.bincount(codes[codes >= 0]), [len(cells) * 100] * len(earlier))
    filled = _without(typed, {"", *settings.missing})
    try:
        if is_text:
            converted = filled if name in settings.text else _without(filled, MISSING)
        else:
            converted = _by_kind(filled, counts, settings)
    except Doubt as doubt:
        at = doubt.at if doubt.at < len(distinct) else filled.index[0]
        row = cells.index[np.argmax(codes == at)]
        before = f" Earlier rows are written like {earlier[-1]!r}." if earlier else ""
        raise ValueError(
            f"Column {name!r} has {typed[at][:60]!r} in row {row}, "
            f"{doubt.problem}.{before} To keep the column as typed, pass text=[{name!r}]."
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
    kinds = _kinds_of(values)
    if not kinds:
        inside = words.without_shared_words(values)
        if kinds := _kinds_of(inside):
            values = inside
    if "numbers" in kinds and "dates" not in kinds:  # 5 May has no unit
        return _numbers_or_codes(values, filled[values.index], settings)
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
    words.refuse_unreadable(values)
    words.refuse_two_units(values)
    for kind, is_of_kind in KINDS.items():
        words.refuse_strays(values, counts[values.index], kind, is_of_kind)
    labels = _without(filled, MISSING)
    if "NA" in filled.to_numpy() and labels.str.fullmatch("[A-Z]{2}").all():
        raise Doubt((filled == "NA").idxmax(), "which may be a code or a gap (pass missing=['NA'])")
    words.refuse_two_spellings(labels)
    return labels


def _kinds_of(values: pd.Series) -> set[str]:
    return {kind for kind, fits in KINDS.items() if all(map(fits, values.to_numpy()))}


def _is_season(value: str) -> bool:
    """2009-10 among 2010-11 and 2011-12 names two years, and not October."""
    years = re.fullmatch(r"(\d{4})[-/](\d\d)", value)
    return years is not None and (int(years[1]) + 1) % 100 == int(years[2])


def _numbers_or_codes(values: pd.Series, typed: pd.Series, settings: Settings) -> pd.Series:
    if code := amounts.first_like_a_code(values.tolist()):
        if values.str.lstrip("+").str.isdigit().all():
            return typed
        if settings.decimal is None:
            problem = f"which may be a code, or {float(code)} (pass decimal='.')"
            raise Doubt((values == code).idxmax(), problem)
    decimal = settings.decimal or settings.decimal_found
    # Between commas, 1.200 is what it seems, but 1.200 km, €1.200 and 1,200 need not be.
    if decimal is None and settings.has_commas and typed.str.fullmatch(r"[-+−\d.eE%]+").all():
        decimal = "."
    return amounts.to_numbers(values, decimal)
