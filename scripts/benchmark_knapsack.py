"""Time the knapsack solver on files and on generated instances, beside HiGHS."""

import argparse
import csv
import itertools
import math
import statistics
from collections.abc import Sequence

import highspy
import numpy as np
from reporting import DATA, print_table, timed

import pebblpy
from pebblpy.apps.knapsack import CLASSES, Instance, Knapsack, random_instance, read_instance

FILLS = (0.5, 0.1, 0.9)
LIMIT = 2
"""Seconds for each solver on each instance."""


def time_pebblpy(instance: Instance, limit: float) -> tuple[float, pebblpy.Result[tuple[int, ...]]]:
    """The seconds to a proof, with presolve, or infinity."""
    seconds, result = timed(lambda: pebblpy.solve(Knapsack(instance), time_limit=limit))
    return seconds if result.status == "optimal" else math.inf, result


def time_highs(instance: Instance, limit: float, optimum: float | None) -> float:
    """The seconds to a proof on one thread, or infinity. It must not beat a proven optimum."""
    highs = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": limit}
    for name, setting in options.items():
        highs.setOptionValue(name, setting)
    size = len(instance.weights)
    items, zeros, ones = np.arange(size), np.zeros(size), np.ones(size)
    highs.addVars(size, zeros, ones)
    highs.changeColsIntegrality(size, items, ones.astype(np.uint8))
    highs.changeColsCost(size, items, -np.array(instance.values, float))
    highs.addRow(0, float(instance.capacity), size, items, np.array(instance.weights, float))
    seconds, _ = timed(highs.run)
    packing = np.flatnonzero(np.array(highs.getSolution().col_value) > 0.5).tolist()
    if optimum is not None and instance.weight_of(packing) <= instance.capacity:
        assert instance.value_of(packing) <= optimum, "HiGHS found a better solution"
    return seconds if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal else math.inf


def compare(label: str, instances: list[Instance]) -> list[str]:
    seconds, results = zip(*(time_pebblpy(each, LIMIT) for each in instances), strict=True)
    optima = [result.value if result.status == "optimal" else None for result in results]
    peer = [time_highs(each, LIMIT, value) for each, value in zip(instances, optima, strict=True)]
    return [label, str(len(instances)), *spread(seconds), *spread(peer)]


def spread(seconds: Sequence[float]) -> list[str]:
    figures = statistics.median(seconds), max(seconds)
    return [f"{each:.3f}" if math.isfinite(each) else f"over {LIMIT}" for each in figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1000)
    parser.add_argument("--largest", type=int, default=10_000, help="the largest weight")
    items, largest = vars(parser.parse_args()).values()
    files = csv.DictReader((DATA / "knapsack" / "optima.csv").read_text().splitlines())
    groups = {"PEBBL's files": [read_instance(DATA / "knapsack" / row["file"]) for row in files]}
    for kind in CLASSES:
        made = [
            random_instance(kind, items, largest, fill, seed) for seed, fill in enumerate(FILLS)
        ]
        groups[f"{kind}, {items:,} items"] = made
    time_pebblpy(random_instance("weakly", 20), LIMIT)  # loads the kernels
    header = ["Instances", "Count", "Median", "Worst", "HiGHS' median", "HiGHS' worst"]
    print_table(header, itertools.starmap(compare, groups.items()))


if __name__ == "__main__":
    main()
