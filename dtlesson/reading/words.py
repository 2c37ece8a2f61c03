"""Before a column is taken for words, stop at the signs that it holds something else."""

import re
from collections.abc import Callable
from unicodedata import normalize

import numpy as np
import pandas as pd

from dtlesson.reading.doubt import Doubt

WORDS = r"\D{0,12}"
DAY = r"\d{4}-\d\d-\d\d|\d\d?\W\d\d?\W\d{4}|\d\d?\.? \D{3,15} (19|20)\d\d|\d{4}-W\d\d"
CLOCK = r"\d\d?:\d\d(:\d\d)?"
UNREADABLE = {
    rf"{WORDS}({DAY})({WORDS}{CLOCK})?{WORDS}": "which is a date: write it as in 2024-12-31",
    rf"{WORDS}{CLOCK}{WORDS}|PT(\d+[HMS])+": "which is a time: write it as in 18:30:00",
    r"\d ?(['’]|ft) ?\d{0,2} ?([\"”]|''|in)?": "which has two units: use inches alone",
}


def refuse_unreadable(values: pd.Series) -> None:
    """Stop at dates, times and heights in a form that we cannot convert."""
    for form, problem in UNREADABLE.items():
        if all(map(re.compile(form).fullmatch, values.to_numpy())):
            raise Doubt(values.index[0], problem)


def refuse_strays(
    values: pd.Series, counts: np.ndarray, kind: str, is_of_kind: Callable[[str], bool]
) -> None:
    """Stop when a few odd values are all that would turn numbers or dates into categories."""
    if not any(map(is_of_kind, values.to_numpy()[:: 1 + len(values) // 50])):
        return
    fits = values.map(is_of_kind).to_numpy(bool)
    n_fitting, n_strays = counts[fits].sum(), counts[~fits].sum()
    # Whole numbers may be labels, like tickets 1601 and A/5, so it takes more of them.
    may_be_labels = kind == "Booleans" or all(map(str.isdigit, values[fits]))
    most_rows_fit = n_fitting > (0.95 if may_be_labels else 0.5) * counts.sum()
    most_values_fit = fits.sum() >= 10 * (~fits).sum()
    if most_rows_fit or most_values_fit or n_strays < min(3, n_fitting):
        at = values.index[~fits][0]
        advice = f"correct it, delete its row, or pass missing=[{values[at][:60]!r}] for a gap"
        raise Doubt(at, f"among {kind}: {advice}")


def refuse_two_spellings(labels: pd.Series) -> None:
    """Stop at Male beside male, which a tree would take for two categories."""
    if len(labels) > 100 or labels.nunique() > 30:  # names or remarks, and not categories
        return
    first_spelling: dict[str, str] = {}
    for at, label in labels.items():
        plain = normalize("NFKC", label).casefold().rstrip(".")
        first = first_spelling.setdefault(plain, label)
        if first != label and len(plain) > 1:
            raise Doubt(at, f"but {first[:60]!r} higher up: spell them alike")
