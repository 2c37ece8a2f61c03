"""How a file is read: the keywords of `read_table`, and what the reader found for itself."""

from dataclasses import dataclass, field
from numbers import Integral

from dtlesson.reading.cells import TOP_ROWS
from dtlesson.reading.dates import ORDERS


@dataclass
class Settings:
    sep: str | None = None
    header_row: int | None = None
    last_row: int | None = None
    names: list[str] | None = None
    decimal: str | None = None
    date_order: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    # The rest is found by reading a file. A few more rows of its table might not show it.
    columns: list[str] = field(default_factory=list)
    word_columns: list[str] = field(default_factory=list)
    examples: dict[str, list[str]] = field(default_factory=dict)  # of other columns, as typed
    decimal_found: str | None = None
    has_commas: bool = False  # between its cells
    orders_found: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sep = self.sep
        is_one_byte = isinstance(sep, str) and len(sep.encode()) == 1
        if sep is not None and (not is_one_byte or sep in '"\r\n'):
            raise ValueError(f"sep must be one plain character, such as ';' or ' ', not {sep!r}.")
        for name, row in [("header_row", self.header_row), ("last_row", self.last_row)]:
            if row is not None and not (isinstance(row, Integral) and int(row) >= 0):
                raise ValueError(f"{name} must be a row's number, counting from 1, not {row!r}.")
        if (self.header_row or 0) >= TOP_ROWS:
            raise ValueError(f"header_row must be under {TOP_ROWS}: delete the rows above it.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if unknown := set(self.date_order) - set(ORDERS):
            raise ValueError(f"date_order must be one of {ORDERS}, not {min(unknown)!r}.")
