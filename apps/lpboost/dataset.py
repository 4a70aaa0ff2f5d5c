"""A table interpreted for training: columns of numbers and a label for each row."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError, files

from .model import Columns
from .table import Table, read_table


@dataclass(frozen=True)
class Dataset:
    columns: Columns
    labels: NDArray[np.object_]
    target: str

    @classmethod
    def read(cls, source: files.PathLike, target: str | None = None) -> "Dataset":
        return cls.from_table(read_table(source), target)

    @classmethod
    def from_table(cls, table: Table, target: str | None = None) -> "Dataset":
        """Take `target`, by default the last column, as the class, and the rest as features."""
        if len(table.cells) < 2:
            raise InputError(
                f"{table.source}: found one column only; separate the columns with commas, "
                "semicolons or tabs"
            )
        target = list(table.cells)[-1] if target is None else target
        labels = table.labels(target)
        _check_two_classes(table, target, labels)
        columns = {name: table.numbers(name) for name in table.cells if name != target}
        return cls(columns, labels, target)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def classes(self) -> list[str]:
        """The commonest first, since the first class wins a tie."""
        counts = Counter(self.labels)
        return sorted(counts, key=lambda label: (-counts[label], label))

    def check(self) -> None:
        """Refuse arrays from Python that a file could not have given."""
        if len(classes := self.classes) != 2 or not all(isinstance(c, str) for c in classes):
            raise InputError(f"the labels must be two different strings, not {classes[:5]}")
        for name, values in self.columns.items():
            if values.shape != self.labels.shape or not np.isfinite(values).all():
                raise InputError(f"column {name!r} must hold one finite number for each label")

    def subset(self, rows: NDArray[np.bool_]) -> "Dataset":
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Dataset(columns, self.labels[rows], self.target)

    def split(self, fraction: float, seed: int) -> tuple["Dataset", "Dataset"]:
        """Rows to train on, and a random `fraction` of each class to hold out."""
        random = np.random.default_rng(seed)
        held = np.zeros(len(self), dtype=bool)
        for label in self.classes:
            rows = np.flatnonzero(self.labels == label)
            count = min(round(fraction * len(rows)), len(rows) - 1)
            held[random.choice(rows, count, replace=False)] = True
        if not held.any():
            raise InputError(f"a holdout of {fraction:g} takes none of the {len(self)} rows")
        return self.subset(~held), self.subset(held)


def _check_two_classes(table: Table, target: str, labels: NDArray[np.object_]) -> None:
    classes = [label for label, _ in Counter(labels).most_common()]
    if len(classes) == 1:
        raise table.error(0, target, f"every row is of class {classes[0]!r}; two are needed")
    if len(classes) > 2:
        raise table.error(
            list(labels).index(classes[2]),
            target,
            f"{classes[2]!r} is a third class, beside {classes[0]!r} and {classes[1]!r} "
            f"({len(classes)} in all); only two are supported. If the class is in another "
            "column, name it with --target",
        )
