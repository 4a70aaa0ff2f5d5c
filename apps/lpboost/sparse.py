"""Columns that are mostly zeros, such as one-hot codes. They are made dense one at a time."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from .columns import Bits, Floats, Integers, as_doubles

DTYPE = pd.SparseDtype(np.float64, 0.0)


@dataclass(frozen=True, eq=False)
class SparseColumns(Mapping[str, Floats]):
    matrix: Any
    """A SciPy matrix in compressed columns."""
    places: dict[str, int]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self | None:
        """None unless all the columns are sparse numbers, under names of their own."""
        places = {str(name): place for place, name in enumerate(frame.columns)}
        if len(places) < frame.shape[1] or set(frame.dtypes) != {DTYPE}:
            return None
        accessor: Any = frame.sparse
        return cls(accessor.to_coo().tocsc(), places)

    def __getitem__(self, name: str) -> Floats:
        matrix, place = self.matrix, self.places[name]
        stored = slice(matrix.indptr[place], matrix.indptr[place + 1])
        values = np.zeros(matrix.shape[0])
        values[matrix.indices[stored]] = matrix.data[stored]
        return values

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)

    def subset(self, rows: Bits | Integers) -> Self:
        return type(self)(self.matrix[rows], self.places)

    def without(self, names: Collection[str]) -> Self:
        return type(self)(self.matrix, {n: at for n, at in self.places.items() if n not in names})


def sparse_frame(matrix: Any) -> pd.DataFrame:
    """A SciPy matrix as sparse columns of doubles."""
    matrix = matrix.tocsc(copy=True)
    matrix.sum_duplicates()
    matrix.data = as_doubles(pd.Series(matrix.data))
    accessor: Any = pd.DataFrame.sparse
    frame: pd.DataFrame = accessor.from_spmatrix(matrix)
    if set(frame.dtypes) == {DTYPE}:
        return frame
    # pandas 3.0 takes the zeros for missing values, so their value is set again.
    parts: Any = (column.array for _, column in frame.items())
    columns = (pd.arrays.SparseArray(p.sp_values, p.sp_index, dtype=DTYPE) for p in parts)
    return pd.DataFrame(dict(enumerate(columns)), copy=False)
