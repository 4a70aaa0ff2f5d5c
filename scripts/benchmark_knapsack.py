"""Time the knapsack solver on files and on generated instances, beside HiGHS."""

import argparse
import csv
import itertools
import math
import statistics
from pathlib import Path
from time import perf_counter

import highspy
import numpy as np

import pebblpy
from pebblpy.apps.knapsack import CLASSES, Instance, Knapsack, random_instance, read_instance

FILLS = (0.5, 0.1, 0.9, 0.3, 0.7, 0.02)


def time_pebblpy(instance: Instance, limit: float) -> tuple[float, pebblpy.Result[tuple[int, ...]]]:
    """The seconds to a proof, with presolve, or infinity."""
    started = pebblpy.clock()
    result = pebblpy.solve(Knapsack(instance), time_limit=limit)
    return pebblpy.clock() - started if result.status == "optimal" else math.inf, result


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
    started = perf_counter()
    highs.run()
    seconds = perf_counter() - started
    packing = np.flatnonzero(np.array(highs.getSolution().col_value) > 0.5).tolist()
    if optimum is not None and instance.weight_of(packing) <= instance.capacity:
        assert instance.value_of(packing) <= optimum, "HiGHS found a better solution"
    return seconds if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal else math.inf


def compare(label: str, instances: list[Instance], limit: float, peer_limit: float) -> None:
    """Print one row. HiGHS gets the first instance only."""
    seconds, results = zip(*(time_pebblpy(instance, limit) for instance in instances), strict=True)
    optimum = results[0].value if math.isfinite(seconds[0]) else None
    peer = shown(time_highs(instances[0], peer_limit, optimum), peer_limit) if peer_limit else "-"
    proved = f"{sum(map(math.isfinite, seconds))}/{len(seconds)}"
    median, worst = shown(statistics.median(seconds), limit), shown(max(seconds), limit)
    print_row(label, proved, median, worst, f"{max(r.nodes for r in results):,}", peer)


def shown(seconds: float, limit: float) -> str:
    return f"{seconds:.3f}" if math.isfinite(seconds) else f">{limit:g}"


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<42}", *(f"{cell:>11}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="instances and an optima.csv")
    parser.add_argument("--classes", nargs="*", choices=CLASSES, default=CLASSES)
    parser.add_argument("--items", nargs="+", type=int, default=[50, 200, 1000, 10_000])
    parser.add_argument("--largest", nargs="+", type=int, default=[1000, 10_000])
    parser.add_argument("--repeats", type=int, default=len(FILLS), help="instances for each row")
    parser.add_argument("--limit", type=float, default=10.0, help="seconds for each instance")
    parser.add_argument("--highs-limit", type=float, default=2.0, help="0 leaves HiGHS out")
    options = parser.parse_args()
    limits = options.limit, options.highs_limit

    time_pebblpy(random_instance("weakly", 20), options.limit)  # loads the kernels
    print_row("instance", "proved", "median s", "worst s", "most nodes", "HiGHS s")
    if options.data:
        for row in csv.DictReader((options.data / "optima.csv").read_text().splitlines()):
            compare(row["file"], [read_instance(options.data / row["file"])], *limits)
    for kind, largest, items in itertools.product(options.classes, options.largest, options.items):
        fills = zip(range(options.repeats), itertools.cycle(FILLS))
        instances = [random_instance(kind, items, largest, fill, seed) for seed, fill in fills]
        compare(f"{kind}, {items:,} up to {largest:,}", instances, *limits)


if __name__ == "__main__":
    main()
