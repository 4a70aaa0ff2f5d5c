"""The column to predict: its labels as they were written, once they are known to be classes."""

import numpy as np
from numpy.typing import NDArray

from .cells import Cells, lookalikes
from .column import BOOLEANS, Column, Warn
from .notation import GAPS, decimal_mark, is_number, number

MAX_CLASSES = 100
MAX_NUMBERED_CLASSES = 20
NO_LABEL = GAPS - {"NA", "N/A", "n/a", "null"}
"""The other ways to write a gap are also the names of real classes."""
WRONG_COLUMN = "if the class is in another column, name it with --target"


def class_labels(column: Column, warn: Warn, merge: bool | None = None) -> NDArray[np.object_]:
    cells = column.cells
    _check_present(cells, column.notation.missing, warn)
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
    if pair := lookalikes(cells.spellings):
        warn(f"{pair[0]!r} and {pair[1]!r} are taken as different classes")
    return cells.map(str, object)


def _check_present(cells: Cells, missing: frozenset[str], warn: Warn) -> None:
    classes = cells.without(GAPS | missing)
    # `NA` is a region beside `EU`, and a gap beside 0 and 1 or yes and no.
    words_are_gaps = len(classes) > 1 and all(
        is_number(label) or label.lower() in (*BOOLEANS, "yes", "no") for label in classes
    )
    unlabelled = (GAPS if words_are_gaps else NO_LABEL) | missing
    if gaps := {cell: count for cell, count in cells.counts().items() if cell in unlabelled}:
        raise cells.error(
            next(iter(gaps)),
            f"the class is missing (in {sum(gaps.values()):,} of {len(cells.codes):,} rows); "
            "fill it in or remove the row",
        )
    for label in sorted(GAPS.intersection(cells.spellings)):
        warn(f"{label!r} is taken as a class; if it marks a missing class, remove those rows")


def _sign_of_measurements(column: Column) -> str | None:
    """A label which shows that the column holds quantities, if there is one."""
    labels = column.cells.spellings
    if len(labels) <= 2 or not all(map(is_number, labels)):
        return None
    if len(labels) > MAX_NUMBERED_CLASSES:
        return labels[0]
    mark = column.notation.decimal or decimal_mark([labels]) or "."
    return next((label for label in labels if (number(label, mark) or 0) % 1), None)
