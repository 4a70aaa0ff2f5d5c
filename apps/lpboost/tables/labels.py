"""The column to predict: its labels as they were written, once they are known to be classes."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .cells import Cells
from .column import BOOLEANS, Column, Warn
from .notation import MISSING, decimal_mark, is_number, number

MAX_CLASSES = 100
MAX_NUMBERED_CLASSES = 20
NO_LABEL = MISSING - {"NA", "N/A", "n/a", "null"}
"""The other ways to write a missing value are also the names of real classes."""
WHOLE_NUMBER = re.compile(r"^\+?(-?\d+)([.,]0{1,2})?$")
WRONG_COLUMN = "if the class is in another column, name it with --target"


def class_labels(column: Column, warn: Warn, merge: bool | None = None) -> NDArray[np.object_]:
    """`merge` says whether labels such as `good` and `Good.` are one class."""
    _check_present(column)
    cells = _merged(column.cells) if merge else column.cells
    first, count = cells.spellings[0], len(cells.spellings)
    if count == 1:
        raise cells.error(first, f"there is only one class, {first!r}; {WRONG_COLUMN}")
    if column.declared != "category" and (example := _sign_of_measurements(column)):
        raise cells.error(
            example,
            f"the target is continuous ({count:,} different numbers, such as {example}), and a "
            f"classifier needs classes; {WRONG_COLUMN}; if these are classes, say so with --text",
        )
    if count > MAX_CLASSES or count > max(MAX_NUMBERED_CLASSES, len(cells.codes) / 2):
        raise cells.error(
            first,
            f"{count:,} different labels in {len(cells.codes):,} rows are too many to be classes; "
            f"{WRONG_COLUMN}",
        )
    if merge is None and not column.is_literal and (pair := _alike(cells.spellings)):
        raise cells.error(
            pair[1],
            f"{pair[1]!r} may be another spelling of {pair[0]!r}; make such labels one class "
            "with --merge-labels, or keep them apart with --keep-labels",
        )
    for label in () if column.is_literal else sorted(MISSING.intersection(cells.spellings)):
        warn(f"{label!r} is taken as a class; if it marks a missing class, remove those rows")
    return cells.map(str, object)


def _merged(cells: Cells) -> Cells:
    """With each label in the commonest of its spellings."""
    counts = cells.counts()
    usual: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        usual.setdefault(_plain(label), label)
    return Cells.of(pd.Series(cells.map(lambda label: usual[_plain(label)], object)))


def _alike(labels: list[str]) -> tuple[str, str] | None:
    first: dict[str, str] = {}
    pairs = ((first.setdefault(_plain(label), label), label) for label in labels)
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


def _plain(label: str) -> str:
    """Without what differs by accident: letter case, spacing, a full stop, or `.0`."""
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return WHOLE_NUMBER.sub(r"\1", text).removesuffix(".")


def _check_present(column: Column) -> None:
    cells, missing = column.cells, column.missing
    classes = cells.without(MISSING | missing)
    # `NA` is a region beside `EU`, and missing beside 0 and 1 or yes and no.
    words_are_missing = len(classes) > 1 and all(
        is_number(label) or label.lower() in (*BOOLEANS, "yes", "no") for label in classes
    )
    unlabelled = missing | (
        {""} if column.is_literal else MISSING if words_are_missing else NO_LABEL
    )
    if absent := {cell: count for cell, count in cells.counts().items() if cell in unlabelled}:
        raise cells.error(
            next(iter(absent)),
            f"the class is missing (in {sum(absent.values()):,} of {len(cells.codes):,} rows); "
            "fill it in or remove the row",
        )


def _sign_of_measurements(column: Column) -> str | None:
    """A label which shows that the column holds quantities, if there is one."""
    labels = column.cells.spellings
    if len(labels) <= 2 or not all(map(is_number, labels)):
        return None
    if len(labels) > MAX_NUMBERED_CLASSES:
        return labels[0]
    mark = column.notation.decimal or decimal_mark([labels]) or "."
    return next((label for label in labels if (number(label, mark) or 0) % 1), None)
