"""Exact pricing on the engine."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import pebblpy

from ..anneal.finders.finder import Finder
from ..mma import DominanceMMA, Instance, Monomial

COLUMNS_PER_ROUND = 25


class Search(NamedTuple):
    """An exact pricing problem, with all that another rank needs to join in."""

    instance: Instance
    max_degree: int | None = None
    cutoff: float | None = None
    node_limit: int | None = None
    seconds: float = math.inf
    checkpoint: Path | None = None
    best: int = COLUMNS_PER_ROUND

    def run(self, finder: Finder | None = None, **engine_options: Any) -> pebblpy.Result[Monomial]:
        return pebblpy.solve(
            DominanceMMA(self.instance, self.max_degree, finder),
            best=self.best,
            cutoff=self.cutoff,
            node_limit=self.node_limit,
            time_limit=max(self.seconds, 0) if math.isfinite(self.seconds) else None,
            checkpoint=self.checkpoint,
            **engine_options,
        )


def is_finished(result: pebblpy.Result[Monomial]) -> bool:
    return result.status in ("optimal", "infeasible")
