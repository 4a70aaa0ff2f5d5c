"""How long a search would take, from a short run of it."""

import logging
import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import psutil

import pebblpy
from pebblpy.units import parse_duration

from ...anneal.core.interrupts import signals_passed_on

if TYPE_CHECKING:
    from ..models.model import HardnessModel, TimeForecast

PROBING_SHARE = 0.3
"""The rest is a real search, which finds the incumbent and the speed."""
FEATURE_SECONDS = 1.0
PROBE_BIAS = 2
"""On some families, short probes are too long by such a factor, which a model should correct."""
LARGE_POOL = 1000
RESHAPING = dict.fromkeys(("best", "within_abs", "within_rel", "cutoff", "order")) | {"gap": 0}
"""The keywords that make a search another than the one that `collect` timed, and their defaults."""

log = logging.getLogger("pebblpy")


@dataclass(frozen=True)
class Estimate:
    """The whole search on one core. Four times in five, its time is between `low` and `high`.

    What is unknown is infinite.
    """

    seconds: float
    low: float
    high: float
    nodes: float
    finished: bool
    """Whether the search ended within the probe, so that these are its real figures."""
    process_bytes: float = 0.0
    """The memory of one rank."""
    pool_bytes: float = 0.0
    """What the open nodes will add to that, over all ranks."""

    def after(self, seconds: float) -> "Estimate":
        """With the time of something that comes before the search."""
        return replace(
            self, seconds=self.seconds + seconds, low=self.low + seconds, high=self.high + seconds
        )


@signals_passed_on()
def estimate(
    problem: pebblpy.BaseProblem[Any],
    time_limit: float | str = 10.0,
    model: "HardnessModel | None" = None,
    **keywords: Any,
) -> Estimate:
    """Predict the time of ``pebblpy.solve(problem, **keywords)`` on one core.

    A model that was trained on similar instances adds its view, whose features take a second.
    """
    seconds = parse_duration(time_limit)
    if model:
        _check_model(model, problem, keywords)
        seconds = max(seconds - FEATURE_SECONDS, seconds / 2)
    _, own = short_run(problem, seconds, **keywords)
    if not model or own.finished or pebblpy.signalled():
        return own
    from .search_features import problem_features

    def ask() -> "TimeForecast":
        solver = "exact" if "exact" in model.solvers else None  # as `collect` names the search
        return model.forecast(problem_features(problem), solver)

    learnt = pebblpy.on_root(keywords.get("comm"), ask)
    # A model takes an instance that is harder than all it has seen for the hardest of them.
    longest = model.longest(learnt.solver)
    beyond = own.low > min(longest, PROBE_BIAS * learnt.high)
    if beyond or min(own.seconds, learnt.seconds) >= longest:
        log.info("The model is left out, since this search looks longer than those it knows.")
        return own
    return _pooled(own, learnt)


def _check_model(
    model: "HardnessModel", problem: pebblpy.BaseProblem[Any], keywords: dict[str, Any]
) -> None:
    from .kind_features import PREFIXES, instance_features

    if "run_log_nodes" not in model.features:
        raise pebblpy.InputError(
            "the model was not trained on exact searches, as `pebblpy hardness collect` times them"
        )
    of_a_kind = [name for name in model.features if name.startswith(PREFIXES)]
    if of_a_kind and instance_features(problem).keys().isdisjoint(of_a_kind):
        raise pebblpy.InputError(
            f"the model was trained on another kind of problem: this one has no {of_a_kind[0]}"
        )
    if given := [
        name for name, usual in RESHAPING.items() if keywords.get(name) not in (None, usual)
    ]:
        raise pebblpy.InputError(f"a model knows only default searches, so leave out {given[0]}")


def short_run(
    problem: pebblpy.BaseProblem[Any], time_limit: float, **keywords: Any
) -> tuple[pebblpy.Result[Any], Estimate]:
    """A search that spends much of its time on forecasts, and what they say of the whole."""
    process, report = psutil.Process(), keywords.pop("progress", None)
    usage: list[tuple[int, int]] = []

    def watch(moment: pebblpy.Progress) -> None:
        usage.append((moment.open_nodes, process.memory_info().rss))
        if report:
            report(moment)

    result = pebblpy.solve(
        problem, time_limit=time_limit, progress=watch, forecast_share=PROBING_SHARE, **keywords
    )
    found = _times(result)
    if growth := _pool_bytes(usage):
        growth *= found.nodes / max(result.nodes, 1)
    return result, replace(found, process_bytes=process.memory_info().rss, pool_bytes=growth)


def _times(result: pebblpy.Result[Any]) -> Estimate:
    ranks, last = result.statistics.ranks, result.statistics.history[-1]
    elapsed = max(result.seconds - ranks[0].forecasting, 1e-9)
    speed_up = max(sum(rank.busy for rank in ranks) / elapsed, 1.0)
    done = elapsed * speed_up
    if result.status in ("optimal", "infeasible", "gap"):
        return Estimate(done, done, done, result.nodes, finished=True)
    if not (ahead := last.forecast):
        return Estimate(math.inf, done, math.inf, math.inf, finished=False)
    seconds, low, high = (done + speed_up * s for s in (ahead.seconds_left, ahead.low, ahead.high))
    return Estimate(seconds, low, high, round(result.nodes + ahead.nodes_left), finished=False)


def _pool_bytes(usage: list[tuple[int, int]]) -> float:
    """What the open nodes added in the run's second half, if they were piling up.

    Scaled to the whole search, that is its peak, were the pool to grow for half of it.
    """
    if not usage:
        return 0.0
    (nodes_before, bytes_before), (nodes, size) = usage[len(usage) // 2], usage[-1]
    return max(size - bytes_before, 0) if nodes > nodes_before + LARGE_POOL else 0.0


def _pooled(own: Estimate, learnt: "TimeForecast") -> Estimate:
    """Weigh the two by their precision. They share evidence, so the range is no narrower."""
    views = [view for view in (own, learnt) if view.high < math.inf]
    precisions = [1 / max(math.log(view.high / view.low), 1e-3) ** 2 for view in views]

    def mean(name: str) -> float:
        logs = (
            p * math.log(getattr(view, name)) for view, p in zip(views, precisions, strict=True)
        )
        return math.exp(sum(logs) / sum(precisions))

    seconds = mean("seconds")
    scale = seconds / own.seconds if own.seconds < math.inf else 1.0
    return Estimate(
        seconds,
        max(mean("low"), own.low) if own.high == math.inf else mean("low"),
        mean("high"),
        own.nodes * scale,
        finished=False,
        process_bytes=own.process_bytes,
        pool_bytes=own.pool_bytes * scale,
    )
