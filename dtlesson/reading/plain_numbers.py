"""The short cut that makes the reader quick: pandas itself converts columns of plain numbers."""

import re

import numpy as np
import pandas as pd

from dtlesson.reading.amounts import first_like_a_code
from dtlesson.reading.cells import TOP_ROWS

# A cell such as 007, anywhere in the file. Starting with the 0 makes the search quick.
ZERO_PADDED = re.compile(rb"0(?<![\d.:/-]0)\d+(?:\.\d+)?")


def look_plain(sample: list[str], decimal: str | None) -> bool:
    """Whether a column's top cells need no thought. With no decimal mark, whole ones alone do."""
    fraction = rf"([{decimal}]\d+)?([eE][-+]?\d+)?" if decimal else ""
    all_match = all(map(re.compile(rf"-?\d+{fraction}").fullmatch, sample))
    return bool(sample) and all_match and not first_like_a_code(sample)


def prove_plain(numbers: pd.DataFrame, decimal: str | None, data: bytes) -> list[int]:
    """The columns whose lower cells were plain too: no word, no code and no unclear 1.000."""
    top = numbers.select_dtypes("number").head(TOP_ROWS).fillna(0)
    may_be_codes = (top == top.round(3)).all().any()  # long fractions are not worth the search
    padded = list(map(float, set(ZERO_PADDED.findall(data)))) if may_be_codes else []
    return [
        at
        for at, column in numbers.items()
        if column.dtype.kind in ("if" if decimal else "i")
        and column.max() < 1e15
        and not np.isin(column, padded).any()
    ]
