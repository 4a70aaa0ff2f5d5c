"""Compare MMA's incumbents with and without a sampler, on instances too large to finish."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from reporting import print_table, verdict

import pebblpy
from pebblpy.apps.mma import DominanceMMA, Instance, random_instance

SECONDS = 2


def uneven(rows: int, features: int, seed: int) -> Instance:
    """Rare features, and weights as skewed as an LP's duals."""
    rng = np.random.default_rng(seed)
    table = rng.random((rows, features)) < rng.uniform(0.02, 0.3, features)
    weights = rng.exponential(size=rows) ** 2 * (rng.random(rows) < 0.7)
    return Instance(table, rng.random(rows) < 0.5, weights / weights.sum())


def planted(rows: int, features: int, degree: int, seed: int) -> Instance:
    """The rows of one hidden monomial are more often positive."""
    rng = np.random.default_rng(seed)
    table = rng.random((rows, features)) < 0.75
    hidden = table[:, rng.permutation(features)[:degree]].all(axis=1)
    labels = rng.random(rows) < 0.5 + 0.3 * (hidden - hidden.mean())
    return Instance(table, labels, np.full(rows, 1 / rows))


FAMILIES: dict[str, Callable[[int], Instance]] = {
    "2,000 by 300": partial(random_instance, 2000, 300, 2),
    "2,000 by 301 thresholds": partial(random_instance, 2000, 43, 8),
    "500 by 1,000": partial(random_instance, 500, 1000, 2),
    "2,000 by 300, uneven": partial(uneven, 2000, 300),
    "2,000 by 300, planted": partial(planted, 2000, 300, 8),
}


def gains(instance: Instance, heuristics: list[str]) -> list[float]:
    problems = (DominanceMMA(instance, heuristic=each) for each in ("none", *heuristics))
    plain, *aided = (pebblpy.solve(each, time_limit=SECONDS).value or 0.0 for each in problems)
    return [value / plain - 1 for value in aided]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heuristics", nargs="+", default=["late"], metavar="NAME")
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103], metavar="S")
    arguments = parser.parse_args()

    means = {
        name: np.mean([gains(make(seed), arguments.heuristics) for seed in arguments.seeds], axis=0)
        for name, make in FAMILIES.items()
    }
    rows = [[name, *(f"{gain:+.1%}" for gain in mean), ""] for name, mean in means.items()]
    overall = np.mean(list(means.values()), axis=0)
    rows.append(["Mean", *(f"{g:+.1%}" for g in overall), verdict("above 0", overall.min() > 0)])
    gains_by = (f"Gain by `{name}`" for name in arguments.heuristics)
    print_table(["Rows and features", *gains_by, "Target"], rows)


if __name__ == "__main__":
    main()
