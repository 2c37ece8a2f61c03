"""Find the table among a file's cells: its header, and its columns' names."""

from itertools import zip_longest
from statistics import median

import pandas as pd

from dtlesson.reading.amounts import is_amount
from dtlesson.reading.cells import positions_used
from dtlesson.reading.dates import is_date


def find_header(top: list[list[str]], has_names: bool, known_names: set[str]) -> int:
    """The number of the row that names the columns, or 0 if `has_names` and there is none."""
    # The first cell always counts, since row labels have no name.
    counts = [1 + sum(map(bool, row[1:])) for row in top]
    usual = median([count for count in counts if count > 1] or [1])
    # Titles and notes fill at most half a row.
    number = next((at for at, count in enumerate(counts, start=1) if count > usual / 2), 1)
    row = top[number - 1]
    if len(known_names.intersection(row)) > len(row) / 2:
        return number

    like_data, like_names = _compare_with_rows_below(row, top[number:])
    is_data = len(like_data) > len(like_names)
    has_title = any(map(any, top[: number - 1]))
    if has_names and is_data and not has_title:
        return 0
    if is_data or (has_names and not like_names):
        otherwise = "add a row of names" if has_title else "pass header_row=0"
        raise ValueError(
            f"Row {number} holds {(like_data or row)[0][:60]!r}, which looks like data. If the "
            f"file has no header, {otherwise}. If that row names the columns, pass "
            f"header_row={number}."
        )
    return number


def _compare_with_rows_below(row: list[str], below: list[list[str]]) -> tuple[list[str], list[str]]:
    """The cells of `row` that look like data, and those that look like a column's name."""
    if values := list(filter(_is_value, row)):
        return values, []
    like_data, like_names = [], []
    for cell, cells_below in zip(row, zip_longest(*below), strict=False):
        column = list(filter(None, cells_below))
        distinct = set(column)
        has_few_labels = len(distinct) <= len(column) / 2
        has_values = all(map(_is_value, column[-20:]))
        if cell in distinct and len(distinct) > 1 and not has_values:
            like_data.append(cell)
        elif column and (has_few_labels or has_values):
            like_names.append(cell)
    return like_data, like_names


def name_columns(
    header: list[str] | None, rows: pd.DataFrame, names: list[str] | None
) -> pd.Series:
    """The name for each position that has a name or values."""
    used = positions_used(rows)
    if header is None:
        kept = list(rows)[: max(used[-1] + 1, len(names or []))]
        found = pd.Series([f"column_{at + 1}" for at in kept], dtype=object)
    else:
        kept = sorted({at for at, name in enumerate(header) if name}.union(used))
        found = pd.Series(header, dtype=object).reindex(kept, fill_value="")
        if found.get(0) == "" and used[-1] < len(header):
            found[0] = "row_name"  # pandas and R save their row labels under an empty name
    if names is not None:
        if len(names) != len(found):
            raise ValueError(f"names= has {len(names)} names, for {len(found)} columns.")
        found[:] = names
    for at, name in found[(found == "") | found.duplicated()].items():
        problem = f"repeats the name {name!r}" if name else "has values but no name"
        raise ValueError(
            f"Column {at + 1} {problem}: correct the header, give its row with header_row=, "
            "or name all the columns with names=."
        )
    return found


def _is_value(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and (is_amount(cell) or is_date(cell))
