"""Columns that only name the rows. In a file sorted by outcome they would predict it perfectly."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from .columns import Floats, Integers, Kind, Values
from .dataset import Dataset, are_whole, is_text
from .repeats import FEW_VALUES

UNIQUE_SHARE = 0.9
"""Of the rows, how many must have a value of their own. Some IDs are missing or entered twice."""
MOST_SHARING = 3
"""A value that more rows share, such as "unknown", is worth a feature."""
CATEGORY_ROWS = 10
"""Text that has this many equal rows for each value may be a category that decides the class."""
MISSING_TIES = 10
"""Running numbers have this many times fewer ties than measurements in their range would have."""
FEWEST_SUBJECTS, ROWS_PER_SUBJECT = 50, 5
"""IDs that are fewer, or have more rows each, may be those of shops or products worth a rule."""
YEARS = 1500, 2100

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#")
_IDENTIFIER = re.compile(r"(.* )?(id|no|nr|num|number|#|key|ref|serial|mrn)|index|row|unnamed")
_SUBJECT = re.compile(r"(.* )?(id|mrn)|.* (no|nr|#)")
_QUANTITY = re.compile(
    r"[a-z]?|(.* )?(age|year|quarter|month|week|day|hour|minute|second|time|timestamp|date|period"
    r"|duration|tenure|step|rank|percentile|position|score|level|value|feature|size|count|total"
    r"|quantity|amount|price|cost|income|salary|balance|dose|weight|height|length|width|depth"
    r"|distance|speed|temperature|pressure)s?( .*)?"
)


class Identifiers(NamedTuple):
    naming: list[str]
    """Columns whose values name the rows, so that rows which share one are copies."""
    useless: list[str]
    """Those of them that say nothing else."""


def find_identifiers(data: Dataset) -> Identifiers:
    """`data` has no equal rows, and `copies` says how many each was made of."""
    kinds = data.kinds
    found = {n: values for n, values in data.columns.items() if names_rows(n, kinds[n], values)}
    rows_each = data.copies.mean()
    if not any(_varies(values) for name, values in data.columns.items() if name not in found):
        # With nothing else to learn from, the user must have meant the doubtful ones.
        found = {name: v for name, v in found.items() if _IDENTIFIER.fullmatch(_words(name))}
    if rows_each >= CATEGORY_ROWS or (rows_each > 1 and len(data) <= FEW_VALUES):
        found = {name: values for name, values in found.items() if not is_text(values)}
    useless = [
        name
        for name, values in found.items()
        if not is_text(values) or _value_counts(values).max() <= MOST_SHARING
    ]
    return Identifiers(list(found), useless)


def names_rows(name: str, kind: Kind, values: Values) -> bool:
    """Whether a column looks like an identifier, in a table that has no equal rows."""
    if kind == "category":
        return _are_mostly_unique(values)
    if isinstance(values, pd.Categorical):
        # Integers too long for a double are keys, unless they are times in nanoseconds.
        is_key = kind == "integer" and not _QUANTITY.fullmatch(_words(name))
        return is_key and _are_mostly_unique(values)
    known = values[np.isfinite(values)]
    if not are_whole(known):
        return False
    if not _are_mostly_unique(values):
        return _names_subjects(name, known)
    if _IDENTIFIER.fullmatch(words := _words(name)):
        return True
    # Each age from 18 to 80 once looks just like running numbers, so here the name decides.
    return not _QUANTITY.fullmatch(words) and _are_running(known)


def _names_subjects(name: str, numbers: Floats) -> bool:
    """Whether they are the IDs of patients, say, who have a few rows each."""
    words = _words(name)
    if not _SUBJECT.fullmatch(words) or _QUANTITY.fullmatch(words):
        return False
    return len(np.unique(numbers)) >= max(len(numbers) / ROWS_PER_SUBJECT, FEWEST_SUBJECTS)


def _are_running(numbers: Floats) -> bool:
    """Whether whole numbers were handed out to the rows rather than measured."""
    low, high, rows = float(numbers.min()), float(numbers.max()), len(numbers)
    if rows < 2 * MISSING_TIES or YEARS[0] <= low <= high <= YEARS[1]:
        return False
    ties, chance_ties = rows - len(np.unique(numbers)), rows**2 / (2 * (high - low + 1))
    if chance_ties >= MISSING_TIES * (1 + ties):
        return True
    # With wide steps between them, they must rise down the file and be long and of one length.
    is_long = low >= 1e5 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return bool(is_long and (numbers[1:] >= numbers[:-1]).all())


def _words(name: str) -> str:
    """`PatientID2` and `patient_id` both become "patient id"."""
    words = " ".join(_WORD.findall(name)).lower()
    return words if name.isascii() else name.lower().replace("_", " ")


def _varies(values: Values) -> bool:
    return len(_value_counts(values)) > 1


def _are_mostly_unique(values: Values) -> bool:
    return bool((_value_counts(values) == 1).sum() >= UNIQUE_SHARE * len(values))


def _value_counts(values: Values) -> Integers:
    """Of those that occur, with a missing value as one of them."""
    if isinstance(values, pd.Categorical):
        counts = np.bincount(values.codes.astype(np.intp) + 1)
        return counts[counts > 0]
    return np.unique(values, return_counts=True)[1]
