"""Cut a CSV file or a workbook into rows of cells. Rows count from 1, as in a spreadsheet."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from statistics import median_low
from unicodedata import normalize

import pandas as pd

from dtlesson.reading.decoding import decode_text
from dtlesson.reading.workbooks import WORKBOOK_STARTS, sheet_as_csv

MAX_MEGABYTES = 200
MAX_CELLS = 25_000_000
TOP_ROWS = 200  # how many rows are studied to find the separator, the header and the decimal mark
SEPARATORS = "\t;,|"  # a tie goes to the earlier: commas also turn up in numbers and names
MISSING = {"?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
# Among words these may be real categories. Among numbers or dates they can only be gaps.
_MARKS = {*MISSING, "missing", "n.a.", "NaT", ".", "..", "-", "--", "–", "—"}
GAPS = {spelt for mark in _MARKS for spelt in (mark, mark.lower(), mark.upper(), mark.title())}
# From version 3.1, pandas always reads a float to its last digit.
IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT_FLOATS = {"float_precision": "round_trip"} if IS_OLD_PANDAS else {}


class Cells:
    """A file's cells. `top` holds those of its first rows, as text."""

    def __init__(
        self, file: Path, sep: str | None, sheet: str | None, encoding: str | None
    ) -> None:
        if not file.is_file():
            raise FileNotFoundError(f"There is no file at {file.resolve()}: check its name.")
        if file.stat().st_size > MAX_MEGABYTES * 1e6:
            raise ValueError(f"{file.name} is over {MAX_MEGABYTES} MB: save a sample of its rows.")
        data = file.read_bytes()
        self.is_workbook = data.startswith(WORKBOOK_STARTS)
        if self.is_workbook:
            text, sep = sheet_as_csv(file, sheet), ","
        else:
            text, _ = decode_text(data, encoding)
        text = _standard_text(file.name, text)
        self.separator = sep or max(SEPARATORS, key=lambda mark: _how_well_it_cuts(mark, text))
        self.data = _without_padding(text, self.separator).encode().rstrip(b"\n ")
        self.top = [[cell.strip() for cell in row] for row in islice(self._rows(), TOP_ROWS)]
        self.width = max(map(len, self.top))
        self.n_lines = self.data.count(b"\n") + 1
        if self.n_lines * self.width > MAX_CELLS:
            raise ValueError(f"The file has over {MAX_CELLS:,} cells: save a sample of its rows.")

    def below(
        self, header: int, last: int | None, numbers: list[int], decimal: str | None
    ) -> pd.DataFrame:
        """The rows under the header, as text but for the columns in `numbers`."""
        positions = range(self.width)
        try:
            # pandas warns of a word among numbers, which the caller goes on to ask about.
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                body = pd.read_csv(
                    io.BytesIO(self.data),
                    sep=self.separator,
                    names=positions,
                    skiprows=header,
                    nrows=None if last is None else last - header,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    decimal=decimal or ".",
                    dtype=dict.fromkeys(set(positions) - set(numbers), object),
                    na_values=dict.fromkeys(positions, [""]) | dict.fromkeys(numbers, ["", *GAPS]),
                    keep_default_na=False,
                    **EXACT_FLOATS,
                )
        except pd.errors.ParserError:
            self._refuse_broken_rows(header, last, self.width)
            raise
        body.index += header + 1
        # pandas pads short rows and forgives stray quotes. Two counts show whether it had to.
        n_separators = b"".join(self.data.split(b'"')[::2]).count(self.separator.encode())
        if header + len(body) != self.n_lines or n_separators != self.n_lines * (self.width - 1):
            self._refuse_broken_rows(header, last, 1 + max(positions_used(body), default=0))
        return body

    def _rows(self) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8")
        number = 0
        try:
            for row in csv.reader(
                lines, delimiter=self.separator, skipinitialspace=True, strict=True
            ):
                number += 1
                yield row
        except csv.Error:
            problem = 'has a stray quote mark (") or an overlong cell'
            raise ValueError(f"Row {number + 1} {problem}: correct it, or pass sep=.") from None

    def _refuse_broken_rows(self, header: int, last: int | None, columns_used: int) -> None:
        """Many short rows have only left off their empty cells. A few have lost a separator."""
        rows = islice(enumerate(self._rows(), start=1), header, last)
        widths = {number: len(row) for number, row in rows if any(row)}
        usual = max(median_low(widths.values() or [0]), len(self.top[header - 1]) if header else 0)
        long = [number for number, width in widths.items() if width > usual]
        short = [number for number, width in widths.items() if width < columns_used]
        is_habit = len(short) > min(10, 1 + len(widths) // 20)
        if broken := long or ([] if is_habit else short):
            raise ValueError(
                f"Row {broken[0]} has {widths[broken[0]]} cell(s) where {usual} are expected: look "
                f"for a lost or extra separator. Pass last_row={broken[0] - 1} if the table ends "
                "above it, or header_row= if it starts below."
            )


def positions_used(rows: pd.DataFrame) -> list[int]:
    """The columns that hold a value. The first row usually tells."""
    return [at for at, cells in rows.items() if pd.notna(cells.iat[0]) or cells.notna().any()]


def _standard_text(name: str, text: str) -> str:
    """The text with one kind of line end, of space and of accent."""
    if "\0" in text:
        raise ValueError(f"{name} has NUL bytes, unlike text: save it as 'CSV UTF-8'.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\xa0", " ").lstrip("\ufeff")
    if not text or text.isspace():
        raise ValueError(f"{name} is empty: save the table again.")
    return normalize("NFC", text)


def _how_well_it_cuts(separator: str, text: str) -> tuple[int, int]:
    """How many rows in succession the separator cuts, and then how many it cuts alike."""
    start = io.StringIO(text[: csv.field_size_limit()])
    rows = list(islice(csv.reader(start, delimiter=separator, skipinitialspace=True), TOP_ROWS))
    runs = groupby(filter(any, rows), key=lambda row: any(row[1:]))
    longest_run = max((len(list(run)) for is_cut, run in runs if is_cut), default=0)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return longest_run, max(widths.values(), default=0)


def _without_padding(text: str, separator: str) -> str:
    """Drop the commas that end each line of a re-saved file, and spaces after a closing quote."""
    mark = re.escape(separator)
    if separator != "," and re.match(rf".*{mark}.*,\n", text):
        text = re.sub(r"(?m),+$", "", text)
    if separator != " " and '"' in text:
        text = re.sub(f'" +(?=[{mark}\n]|$)', '"', text)
    return text
