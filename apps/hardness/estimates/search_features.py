"""Features of any branch-and-bound problem: a short real run, the root gap and random dives."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import fmean, pstdev
from typing import Any

import pebblpy
from pebblpy.units import parse_duration

from ...anneal.core.interrupts import signals_passed_on
from .kind_features import instance_features
from .probe import FEATURE_SECONDS, Estimate, short_run

DIVES = 100
ROOT_SHARE, RUN_SHARE, DIVING_SHARE = 0.2, 0.65, 0.15


@signals_passed_on()
def problem_features(
    problem: pebblpy.BaseProblem[Any], time_limit: float | str = FEATURE_SECONDS, **keywords: Any
) -> dict[str, float]:
    """Numbers that tell how long `pebblpy.solve` takes with these keywords. NaN is unknown.

    They cost about `time_limit`, and include the `instance_features` of a built-in problem.
    """
    seconds = parse_duration(time_limit)
    root = pebblpy.solve(problem, node_limit=1, time_limit=ROOT_SHARE * seconds, **keywords)
    result, estimate = short_run(problem, RUN_SHARE * seconds, **keywords)
    dives = pebblpy.random_dives(problem, DIVES, DIVING_SHARE * seconds, result.solutions[:1])
    features = _of_run(result, root.bound) | _of_probe(estimate) | _of_dives(dives)
    features |= instance_features(problem)
    return {name: float(x) if math.isfinite(x) else math.nan for name, x in features.items()}


def _of_run(result: pebblpy.Result[Any], root_bound: float) -> dict[str, float]:
    history, own = result.statistics.history, result.statistics.ranks[0]
    changes = [b for a, b in pairwise(history) if a.value != b.value]
    root_gap = replace(result, bound=root_bound).gap
    return {
        "root_gap": root_gap,
        "run_gap": result.gap,
        "run_gap_closed": 1 - result.gap / root_gap if root_gap else 1.0,
        "run_log_nodes": math.log10(1 + result.nodes),
        "run_log_node_seconds": math.log10(max(own.busy, 1e-9) / max(result.nodes, 1)),
        "run_log_open_nodes": math.log10(1 + history[-1].open_nodes),
        "run_has_solution": result.value is not None,
        "run_improvements": len(changes),
        "run_last_improvement": changes[-1].nodes / max(result.nodes, 1) if changes else 0.0,
    }


def _of_probe(estimate: Estimate) -> dict[str, float]:
    return {
        "probe_finished": estimate.finished,
        "probe_log_seconds": math.log10(estimate.seconds),
        "probe_log_nodes": math.log10(1 + estimate.nodes),
        "probe_log_spread": math.log10(estimate.high / estimate.low),
    }


def _of_dives(dives: list[list[int]]) -> dict[str, float]:
    samples = {
        "depth": [len(dive) for dive in dives],
        "children": [fmean(dive) for dive in dives],
        "log_nodes": [_log_knuth(dive) for dive in dives],
    }
    summaries = {"mean": fmean, "spread": pstdev, "most": max}
    return {
        f"dive_{name}_{summary}": summarise(values) if values else math.nan  # type: ignore[operator]
        for name, values in samples.items()
        for summary, summarise in summaries.items()
    }


def _log_knuth(children: Sequence[int]) -> float:
    """The size of the tree if every node were like the dive's node at its depth."""
    return math.log10(sum(accumulate(children, lambda nodes, each: nodes * each, initial=1)))
