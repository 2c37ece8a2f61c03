"""Before a column is taken for words, look for signs that it holds something else."""

import re
from collections.abc import Callable
from unicodedata import normalize

import numpy as np
import pandas as pd

from dtlesson.reading.amounts import CURRENCY
from dtlesson.reading.doubt import Doubt

DIGITS = r"-?\d(?:.*?\d)??%?"
OUT_OF = r" out of \d+| / \d+|/5|/100?"
GROUPED = r"\d[.,]\d{3}\b|^[A-Z]{3} \d+[.,]\d\d$"  # what only an amount has: 1,250 or AED 12.50
WORDS = r"\D{0,20}"
DAY = r"\d{4}-\d\d-\d\d|\d{4}-W\d\d|(\d\d?\W\d\d?\W|\d\d?\.? \D{3,15} |\w+ \d\d?, )(19|20)\d\d"
CLOCK = r"\d\d?:\d\d(:\d\d)?"
UNREADABLE = {
    rf"{WORDS}({DAY})({WORDS}{CLOCK})?{WORDS}": "which is a date: write it as in 2024-12-31",
    rf"{WORDS}{CLOCK}{WORDS}": "which is a time: write it as in 18:30:00",
    r"\d ?(['’]|ft) ?\d{0,2} ?([\"”]|''|in)?": "which has two units: use inches alone",
}


def without_shared_words(values: pd.Series) -> pd.Series:
    """Words that all values have are a unit: 4.5 stars, 16:45 Uhr, KSh 1,250. Room 12 is a name."""
    first = re.fullmatch(rf"([^-−(<>\d]*){DIGITS}((?:{OUT_OF})?[^\d%]*?)s?", values.iloc[0])
    if first is None:
        return values
    before, after = first.groups()
    ends_in_a_unit = after.startswith((" ", "/")) and re.fullmatch(f"{CURRENCY}|", before)
    if not (ends_in_a_unit or values.head(50).str.contains(GROUPED).any()):
        return values
    inside = values.str.extract(f"^{re.escape(before)}({DIGITS}){re.escape(after)}s?$")[0]
    return values if inside.hasnans else inside.rename(values.name)


def refuse_two_units(values: pd.Series) -> None:
    """Stop at 23.4 kmpl beside 17.3 km/kg. A few whole numbers, as in 1 Poor, are labels."""
    units = values.head(200).str.extract(r"^\W?\d[\d.,]* (\D+?)s?$")[0]
    are_amounts = len(units) > 10 or values.head(10).str.match(r"\W?\d+[.,]\d").any()
    if are_amounts and not units.hasnans and 1 < units.nunique() <= 3:
        raise Doubt((units != units.mode()[0]).idxmax(), "unlike its other numbers: use one unit")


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
