"""Features of MMA, knapsack and QUBO instances. Large ones are sampled, to bound the cost."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import pebblpy

from ... import knapsack, mma
from ...qubo.exact.problem import ExactProblem

MOST_ROWS, MOST_COLUMNS = 2000, 256
PREFIXES = "mma_", "knapsack_", "qubo_"


def instance_features(problem: pebblpy.BaseProblem[Any]) -> dict[str, float]:
    """Size, density, spread of weights and the like. A user's own problem has none."""
    if isinstance(problem, mma.DominanceMMA | mma.PublishedMMA):
        return _named("mma", _of_mma, problem.instance, problem.max_degree)
    if isinstance(problem, knapsack.Knapsack):
        return _named("knapsack", _of_knapsack, problem.instance)
    if isinstance(problem, ExactProblem):
        return quadratic_features(problem.formulation.model())
    return {}


def quadratic_features(bqm: Any) -> dict[str, float]:
    """Those of a dimod binary quadratic model."""
    return _named("qubo", _of_qubo, bqm)


def _of_mma(instance: mma.Instance, max_degree: int | None) -> dict[str, Any]:
    rows, columns = instance.features.shape
    weighted = np.flatnonzero(instance.weights)
    chosen = weighted[:: 1 + len(weighted) // MOST_ROWS]
    # Neighbours stay together, since the thresholds of one attribute are what correlates.
    table = instance.features[chosen, :MOST_COLUMNS].astype(float)
    signed = np.where(instance.labels, instance.weights, -instance.weights)
    total = instance.weights.sum()
    implications = np.count_nonzero(table.T @ (1 - table) == 0) - table.shape[1]
    return {
        "log_rows": math.log10(1 + len(weighted)),
        "log_features": math.log10(1 + columns),
        "degree_limit": columns if max_degree is None else min(max_degree, columns),
        "weighted_share": len(weighted) / max(rows, 1),
        "class_imbalance": abs(signed.sum()) / total,
        "weight_spread": _spread(instance.weights[weighted]),
        "feature_imbalance": _mean(np.abs(2 * table.sum(axis=0) / len(table) - 1)),
        "implications": implications / max(table.shape[1], 1),
        "best_literal": np.abs(signed[chosen] @ table).max(initial=0)
        / np.abs(signed[chosen]).sum(),
    }


def _of_knapsack(instance: knapsack.Instance) -> dict[str, Any]:
    weights = np.array([instance.weights[item] for item in instance.usable], float)
    values = np.array([instance.values[item] for item in instance.usable], float)
    centred_weights, centred_values = weights - _mean(weights), values - _mean(values)
    slope = (centred_weights @ centred_values) / (centred_weights @ centred_weights)
    return {
        "log_items": math.log10(1 + len(weights)),
        "log_largest_weight": math.log10(1 + weights.max(initial=0)),
        "fill": float(instance.capacity) / weights.sum(),
        "distinct_weights": len(np.unique(weights)) / max(len(weights), 1),
        "weight_spread": _spread(weights),
        "value_spread": _spread(values),
        "log_ratio_spread": np.log10(1e-15 + _spread((values / weights)[weights > 0])),
        "log_misfit": np.log10(
            1e-15 + _mean(np.abs(centred_values - slope * centred_weights)) / _mean(np.abs(values))
        ),
    }


def _of_qubo(model: Any) -> dict[str, Any]:
    fields, (rows, columns, couplings), _ = model.spin.to_numpy_vectors()
    spins, ends = len(fields), np.append(rows, columns)
    sizes = np.abs(couplings)
    strengths = np.bincount(ends, np.tile(sizes, 2), spins)
    return {
        "log_variables": math.log10(1 + spins),
        "log_mean_degree": math.log10(1 + len(ends) / max(spins, 1)),
        "density": len(ends) / max(spins * (spins - 1), 1),
        "degree_spread": _spread(np.bincount(ends, minlength=spins)),
        "coupling_spread": _spread(sizes),
        "strength_spread": _spread(strengths),
        "antiferromagnetic_share": _mean(couplings > 0),
        "field_strength": np.abs(fields).sum() / strengths.sum(),
        "dominated_share": _mean(np.abs(fields) >= strengths),
    }


def _named(kind: str, describe: Callable[..., dict[str, Any]], *instance: Any) -> dict[str, float]:
    with np.errstate(all="ignore"):  # what a degenerate instance leaves undefined becomes NaN
        features = describe(*instance).items()
    return {f"{kind}_{name}": float(x) if np.isfinite(x) else math.nan for name, x in features}


def _mean(values: ArrayLike) -> np.float64:
    return np.float64(np.sum(values)) / np.size(values)


def _spread(values: NDArray[Any]) -> np.float64:
    """The standard deviation over the mean size."""
    return np.float64(np.sqrt(_mean((values - _mean(values)) ** 2)) / _mean(np.abs(values)))
