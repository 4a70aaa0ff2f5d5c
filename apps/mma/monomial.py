"""The solution type."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, order=True)
class Monomial:
    """A conjunction of literals, where 2f stands for feature f and 2f + 1 for its complement."""

    literals: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "literals", tuple(sorted(map(int, self.literals))))

    @property
    def degree(self) -> int:
        return len(self.literals)

    def covers(self, features: ArrayLike) -> NDArray[np.bool_]:
        """Which rows of a binary matrix satisfy every literal."""
        columns, negated = np.divmod(np.array(self.literals, dtype=np.intp), 2)
        satisfied: NDArray[np.bool_] = np.asarray(features)[:, columns] != negated.astype(bool)
        return np.asarray(satisfied.all(axis=1))

    def __str__(self) -> str:
        return " ".join(f"{'~' * (literal % 2)}x{literal // 2}" for literal in self.literals)
