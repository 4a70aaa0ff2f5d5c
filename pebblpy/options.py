"""The settings of one search, checked once."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypedDict, get_args

from .checks import as_python, check_choice, check_number, check_whole
from .errors import InputError, errors_in
from .files import PathLike
from .problem import Order
from .result import Progress, Solution
from .units import parse_duration, parse_size


class Keywords(TypedDict, total=False):
    """What `solve` and `simulate` accept. See `Options` for the meanings."""

    best: int | None
    within_abs: float | None
    within_rel: float | None
    cutoff: float | None
    gap: float | None
    order: Order | None
    start: Iterable[tuple[float, Any]] | None
    time_limit: float | str | None
    node_limit: int | None
    memory_limit: float | str | None
    checkpoint: PathLike | None
    checkpoint_every: float | str | None
    force_resume: bool | None
    cluster_size: int | None
    seed: int | None
    progress: Callable[[Progress], None] | None
    forecast_share: float | None
    on_solutions: Callable[[tuple[Solution[Any], ...]], None] | None


@dataclass(frozen=True)
class Options:
    best: int | None = None
    """Enumerate this many of the best solutions."""
    within_abs: float | None = None
    """Enumerate the solutions that are at most this far from the optimum."""
    within_rel: float | None = None
    """Enumerate the solutions within this share of the optimum's size."""
    cutoff: float | None = None
    """Enumerate the solutions that are strictly better than this."""
    gap: float = 0.0
    """Stop once the bound is within this share of the incumbent."""
    order: Order | None = None
    """The search order. By default the problem's own."""
    start: Iterable[tuple[float, Any]] = ()
    """Known ``(value, solution)`` pairs. Rank 0's are used, once the problem has checked them."""
    time_limit: float = math.inf
    node_limit: int | None = None
    memory_limit: float | None = None
    """Bytes for each process. By default its share of the machine or cgroup."""
    checkpoint: PathLike | None = None
    """A folder to save the search in, and to resume it from."""
    checkpoint_every: float = 600.0
    force_resume: bool = False
    """Resume although the problem's code or attributes have changed. The saved nodes must hold."""
    cluster_size: int = 64
    """The most ranks under one hub."""
    seed: int = 0
    progress: Callable[[Progress], None] | None = None
    """Called on rank 0, up to ten times a second."""
    forecast_share: float = 0.015
    """How much of the workers' time may go into the forecasts that `progress` gets."""
    on_solutions: Callable[[tuple[Solution[Any], ...]], None] | None = None
    """Called on rank 0 with its solutions, soon after they improve, and at the end."""

    @classmethod
    def from_keywords(cls, keywords: Keywords) -> "Options":
        if unknown := sorted(keywords.keys() - Keywords.__annotations__.keys()):
            known = ", ".join(Keywords.__annotations__)
            raise TypeError(f"unknown option {unknown[0]!r}; the options are {known}")
        given: dict[str, Any] = {
            name: as_python(v) for name, v in keywords.items() if v is not None
        }
        for name in given.keys() & _PARSERS.keys():
            with errors_in(name):
                given[name] = _PARSERS[name](given[name])
        return cls(**given)

    def __post_init__(self) -> None:
        check_whole("best", self.best, 1)
        check_number("within_abs", self.within_abs, 0)
        # Past 1, a better incumbent could loosen the cutoff and call back nodes that are gone.
        check_number("within_rel", self.within_rel, 0, 1)
        check_number("cutoff", self.cutoff)
        check_number("gap", self.gap, 0, 1)
        if self.order is not None:
            check_choice("order", self.order, get_args(Order))
        check_whole("node_limit", self.node_limit, 0)
        check_whole("cluster_size", self.cluster_size, 1)
        check_whole("seed", self.seed, 0)
        check_number("forecast_share", self.forecast_share, 0, 0.5)
        if self.gap and self.enumerating:
            raise InputError("gap cannot be combined with best, within_abs, within_rel or cutoff")

    @property
    def criteria(self) -> dict[str, Any]:
        """The options that change the answer, on which ranks and resumed runs must agree."""
        names = ("best", "within_abs", "within_rel", "cutoff", "gap")
        return {name: getattr(self, name) for name in names}

    @property
    def enumerating(self) -> bool:
        return any(given is not None for name, given in self.criteria.items() if name != "gap")


_PARSERS = {
    "time_limit": parse_duration,
    "checkpoint_every": parse_duration,
    "memory_limit": parse_size,
}
