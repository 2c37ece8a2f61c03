"""Read a learner's own file: cut it into cells, find the table, then give each column a type."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from dtlesson.reading import amounts, dates, footer
from dtlesson.reading.cells import GAPS, TOP_ROWS, Cells
from dtlesson.reading.column_types import convert
from dtlesson.reading.header import find_header, name_columns
from dtlesson.reading.keywords import Settings
from dtlesson.reading.plain_numbers import look_plain, prove_plain

Words = str | Iterable[str]
PLAIN = ["1"]  # stands for a column of numbers with no unit


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    last_row: int | None = None,
    names: Iterable[str] | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    date_order: Words = (),
    missing: Words = (),
    text: Words = (),
    like: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Read a CSV file or an Excel workbook of up to 200 MB and 25 million cells.

    Where the file can be read in two ways, the error names the keyword that settles it:

    - ``sep``: the character between cells, if it is not a comma, semicolon, tab or bar.
    - ``sheet``: the name of a workbook's sheet.
    - ``encoding``: such as ``"cp1250"``, if letters come out wrong.
    - ``header_row``: the row that names the columns, counting from 1. 0 means that none does.
    - ``last_row``: the table's last row, if a total or notes follow it.
    - ``names``: your own names for all the columns.
    - ``decimal``: ``"."`` or ``","``, for numbers such as 1.234.
    - ``dayfirst``: whether 01/02/2024 is in February.
    - ``date_order``: such as ``"YMD"`` for 24-01-15, or ``"MY"`` for Jan-05.
    - ``missing``: more values that mean "no value", such as ``["unknown", -999]``.
    - ``text``: columns to keep as they were typed.
    - ``like``: a table read earlier. This file holds more rows of it, to be read the same way.

    >>> from dtlesson import datasets
    >>> read_table(datasets.path("penguins")).shape
    (344, 8)
    """
    if like is not None and not isinstance(like, pd.DataFrame):
        raise ValueError("like must be a table that read_table gave, and not its file's name.")
    earlier = (
        Settings() if like is None else Settings(**json.loads(like.attrs.get("read_with", "{}")))
    )
    orders = _words(date_order)
    if dayfirst is not None:
        orders.append("DMY" if dayfirst else "MDY")
    settings = replace(
        earlier,
        sep=sep or earlier.sep,
        header_row=earlier.header_row if header_row is None else header_row,
        last_row=last_row,
        names=earlier.names if names is None else _words(names),
        decimal=decimal or earlier.decimal,
        date_order=orders,
        missing=earlier.missing + _words(missing),
        text=earlier.text + _words(text),
    )

    cells = Cells(Path(path).expanduser(), settings.sep, sheet, encoding)
    if cells.width == 1 and sep is None and like is None:
        raise ValueError("The file has one column: say what separates its cells, as in sep=' '.")
    table = _find_table(cells, settings)
    if unknown := set(_words(text)) - set(table):
        raise ValueError(f"text= names {min(unknown)!r}, but the columns are {list(table)}.")

    may_have_total = last_row is None and table.columns[0] not in _words(text)
    if may_have_total:
        footer.refuse_a_footer(table)
    typed = table.head(TOP_ROWS).copy()
    for name in table.columns[table.dtypes == "object"]:
        table[name] = convert(table[name], settings)
    _mask_sentinels(table, settings)
    if may_have_total:
        footer.refuse_a_sum(table)

    table.attrs["read_with"] = _for_new_rows(settings, table, typed)
    table.index = pd.RangeIndex(len(table))
    return table


def _for_new_rows(settings: Settings, table: pd.DataFrame, typed: pd.DataFrame) -> str:
    """What `like` needs to know. `typed` has the top rows as they were before conversion."""
    settings.columns = list(table)
    settings.word_columns = [name for name in table if table[name].dtype.kind == "O"]
    settings.header_row = 0 if settings.header_row == 0 else None  # a title may come and go
    settings.examples = {}
    for name in table.columns.difference(settings.word_columns):
        cells = typed[name][table[name].head(TOP_ROWS).notna()]
        by_length = sorted(cells.unique(), key=len) if cells.dtype == object else PLAIN
        settings.examples[name] = by_length[:1] + by_length[1:][-1:]
    return json.dumps(asdict(settings), default=int)  # pandas copies a string at no cost


def _words(given: Any) -> list[str]:
    return [str(word) for word in (given if pd.api.types.is_list_like(given) else [given])]


def _find_table(cells: Cells, settings: Settings) -> pd.DataFrame:
    """The rows that are not empty, by number. They are text, but for columns of plain numbers."""
    if settings.header_row is None:
        known_names = {*(settings.names or []), *settings.columns}
        settings.header_row = find_header(cells.top, settings.names is not None, known_names)
    header, last = settings.header_row, settings.last_row
    samples = [list(set(column) - {"", None}) for column in zip_longest(*cells.top[header:last])]
    if not any(samples):
        raise ValueError(f"There are no rows of data under a header in row {header}.")
    samples = [[cell for cell in sample if cell not in GAPS] for sample in samples]

    proven = "." if cells.is_workbook else amounts.proven_mark(samples)
    settings.decimal_found = proven or settings.decimal_found
    settings.has_commas = cells.separator == ","
    decimal = settings.decimal or settings.decimal_found or ("." if settings.has_commas else None)
    plain = [at for at, sample in enumerate(samples) if look_plain(sample, decimal)]
    rows = cells.below(header, last, plain, decimal)

    name_at = name_columns(cells.top[header - 1] if header else None, rows, settings.names)
    not_plain = [name for name in settings.columns if settings.examples.get(name) != PLAIN]
    text_at = name_at.index[name_at.isin(settings.text + not_plain)]
    sound = [at for at in prove_plain(rows[plain], decimal, cells.data) if at not in text_at]
    # An empty row turns whole numbers into floats, and a row of "NA" only looks empty.
    if rows[rows[0].isna()].isna().all(axis="columns").any():
        rows = cells.below(header, last, [], decimal).dropna(how="all")
    elif sound != plain:
        rows = cells.below(header, last, sound, decimal)
    return rows[name_at.index].set_axis(name_at.tolist(), axis="columns")


def _mask_sentinels(table: pd.DataFrame, settings: Settings) -> None:
    """A number or date that marks a gap does so however it is written: -9, -9.0 or -9,00."""
    for word in settings.missing:
        if amounts.decimal_marks([word]):
            decimal = settings.decimal or settings.decimal_found or "."
            sentinel, kind = amounts.to_numbers(pd.Series([word]), decimal)[0], "number"
        elif dates.is_date(word):
            sentinel, kind = dates.readings(pd.Series([word], dtype=object))["YMD"][0], "datetime"
        else:
            continue
        for name in table.select_dtypes(kind):
            table[name] = table[name].mask(table[name] == sentinel)
