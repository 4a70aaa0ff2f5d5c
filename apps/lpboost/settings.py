"""What a user can choose about a fit."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

from pebblpy import InputError
from pebblpy.checks import check_number, check_whole

from ..anneal.finders.finder import Heuristic

DEFAULT_MAX_RULES = 30
DEFAULT_MAX_DEGREE = 4

_LEAST = {"max_rules": 1, "max_degree": 1, "node_limit": 0, "seed": 0}


@dataclass(frozen=True)
class Settings:
    nu: float | None = None
    """The share of the rows that may fall short of the LP's margin. By default it is chosen."""
    max_rules: int | None = DEFAULT_MAX_RULES
    """For each class if there are more than two. None is no limit."""
    max_degree: int | None = DEFAULT_MAX_DEGREE
    """The most conditions in a rule. None is no limit."""
    refit: bool = True
    """Select and weigh the rules by validation. Otherwise keep the LP's, and prove them optimal."""
    node_limit: int | None = None
    """For all exact pricing. By default it suits the table's size, and without `refit` is none."""
    holdout: float = 0.0
    """The share of the rows to set aside, to measure accuracy on."""
    time_limit: float | None = None
    seed: int = 0
    heuristic: Heuristic = None
    """A method of `anneal`, or any dimod sampler, to find rules beside exact pricing."""

    @classmethod
    def plain(cls, nu: float | None = None, **others: Any) -> Self:
        """Textbook LPBoost: no refit, and no limit on rules or degree unless one is given."""
        others = {"max_rules": None, "max_degree": None, **others}
        return cls(nu, refit=False, **others)

    def identity(self) -> dict[str, Any]:
        """The settings that change the answer, and so must match those of a checkpoint."""
        free = {"time_limit", "heuristic"} | (set() if self.refit else {"node_limit"})
        return {name: value for name, value in vars(self).items() if name not in free}

    def __post_init__(self) -> None:
        if self.nu is not None and not (isinstance(self.nu, Real) and 0 < self.nu <= 1):
            raise InputError(f"nu must be above 0 and at most 1, not {self.nu!r}")
        if not 0 <= self.holdout < 1:
            raise InputError(f"holdout must be at least 0 and below 1, not {self.holdout:g}")
        check_number("time_limit", self.time_limit, 0)
        for name, least in _LEAST.items():
            check_whole(name, value := getattr(self, name), least)
            if value is not None:  # a grid search passes NumPy's integers
                object.__setattr__(self, name, int(value))
