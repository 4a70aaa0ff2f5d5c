"""Time the MMA search beside another solver, on one core, and print the tables as Markdown.

The other solver takes a file name, and prints a JSON object with "value", "nodes" and "seconds".
The exit status is 1 if a value is wrong or a target is missed.
"""

import argparse
import csv
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pebblpy
from pebblpy.apps.mma import (
    DominanceMMA,
    Instance,
    PublishedMMA,
    random_instance,
    read_instance,
    write_instance,
)

Shape = tuple[int, int, int]
"""Rows, attributes and levels, as for `random_instance`."""

OPTIMA_AT_SEED_1: dict[Shape, float] = {
    (500, 10, 8): 0.097668042595,
    (5000, 5, 8): 0.028341505318,
    (1000, 10, 8): 0.071502631879,
    (1000, 60, 2): 0.063590817486,
    (1000, 6, 24): 0.075970759432,
    (2000, 50, 2): 0.040115222558,
    (2000, 10, 8): 0.052651595077,
}
FRESH_SHAPES: list[Shape] = [
    (250, 120, 2),
    (400, 14, 4),
    (8000, 14, 2),
    (120, 400, 2),
    (150, 12, 16),
    (700, 24, 3),
    (1500, 4, 30),
    (30000, 6, 5),
]
QUICK_COUNT = 2

ACCURACY = 1e-9
SHORTEST_COUNTED = 0.05
MEAN_TARGET = 2
PUBLISHED_FILE, PUBLISHED_NODES, PUBLISHED_SLOWDOWN = "w23.hungheart72var.bin.txt", 100_000, 1000


class Case(NamedTuple):
    path: Path
    optimum: float | None


class Run(NamedTuple):
    value: float
    nodes: int
    seconds: float


def run_baseline(command: str, path: Path) -> Run:
    answer = json.loads(subprocess.check_output([*shlex.split(command), str(path)]))
    return Run(*(answer[field] for field in Run._fields))


def run_ours(method: type[DominanceMMA | PublishedMMA], instance: Instance) -> Run:
    """The time includes building the problem, but not compiling."""
    started = pebblpy.clock()
    result = pebblpy.solve(method(instance))
    assert result.status == "optimal" and result.value is not None
    return Run(result.value, result.nodes, pebblpy.clock() - started)


def fastest(run: Callable[[], Run]) -> Run:
    """Short runs are noisy, so they get three tries."""
    runs = [run()]
    if runs[0].seconds < 0.5:
        runs += run(), run()
    return min(runs, key=lambda each: each.seconds)


def published_cases(folder: Path) -> list[Case]:
    rows = csv.DictReader((folder / "optima.csv").read_text().splitlines())
    return [Case(folder / row["file"], float(row["optimum"])) for row in rows]


def generated_cases(shapes: Iterable[Shape], seed: int, folder: Path) -> Iterator[Case]:
    for shape in shapes:
        path = folder / " ".join(map(str, (*shape, seed)))
        write_instance(random_instance(*shape, seed), path)
        yield Case(path, OPTIMA_AT_SEED_1.get(shape) if seed == 1 else None)


def compare(title: str, cases: Iterable[Case], baseline: str) -> bool:
    """Print one table, and return whether its values are right and its targets met."""
    print(f"## {title}\n")
    print("| Instance | Value | Baseline nodes | Baseline s | Nodes | Seconds | Speed-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios, all_right = [], True
    for path, optimum in cases:
        theirs = fastest(partial(run_baseline, baseline, path))
        ours = fastest(partial(run_ours, DominanceMMA, read_instance(path)))
        right = all(abs(ours.value - each) <= ACCURACY for each in (theirs.value, optimum) if each)
        all_right &= right
        ratio, counted = theirs.seconds / ours.seconds, theirs.seconds > SHORTEST_COUNTED
        if counted:
            ratios.append(ratio)
        print(
            f"| {path.name.removesuffix('.bin.txt')} | {ours.value:.12f}{'' if right else ' WRONG'}"
            f" | {theirs.nodes:,} | {theirs.seconds:.4f} | {ours.nodes:,} | {ours.seconds:.4f}"
            f" | {f'{ratio:.1f}' if counted else f'({ratio:.1f})'} |",
            flush=True,
        )
    print(f"\nSpeed-ups in brackets do not count: the baseline took under {SHORTEST_COUNTED} s.\n")
    met = [verdict(f"Every value agrees to {ACCURACY}", all_right)]
    if ratios:
        least, mean = min(ratios), statistics.geometric_mean(ratios)
        met.append(verdict(f"Least speed-up {least:.1f}, target 1", least >= 1))
        met.append(verdict(f"Geometric mean {mean:.1f}, target {MEAN_TARGET}", mean >= MEAN_TARGET))
    print()
    return all(met)


def compare_published_method(path: Path, baseline: str) -> bool:
    theirs = fastest(partial(run_baseline, baseline, path))
    ours = run_ours(PublishedMMA, read_instance(path))
    slowdown = ours.seconds / theirs.seconds
    print(f"## The published method on {path.name}\n")
    timing = f"{ours.seconds:.2f} s, {slowdown:.0f} times the baseline's"
    met = [
        verdict(f"The value agrees to {ACCURACY}", abs(ours.value - theirs.value) <= ACCURACY),
        verdict(f"{ours.nodes:,} nodes, limit {PUBLISHED_NODES:,}", ours.nodes <= PUBLISHED_NODES),
        verdict(f"{timing}, limit {PUBLISHED_SLOWDOWN:,}", slowdown <= PUBLISHED_SLOWDOWN),
    ]
    return all(met)


def verdict(claim: str, met: bool) -> bool:
    print(f"- {claim}: {'met' if met else 'MISSED'}")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", required=True, metavar="COMMAND", help="the other solver")
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="PEBBL's instances, with an optima.csv"
    )
    parser.add_argument("--seed", type=int, default=2, help="for the fresh instances")
    parser.add_argument("--quick", action="store_true", help="skip the slow generated instances")
    arguments = parser.parse_args()
    baseline, data = arguments.baseline, arguments.data

    met = [compare("Published files", published_cases(data), baseline)] if data else []
    with tempfile.TemporaryDirectory() as folder:
        for title, shapes, seed in (
            ("Generated, with known optima", list(OPTIMA_AT_SEED_1), 1),
            ("Generated, fresh", FRESH_SHAPES, arguments.seed),
        ):
            chosen = shapes[:QUICK_COUNT] if arguments.quick else shapes
            met.append(compare(title, generated_cases(chosen, seed, Path(folder)), baseline))
    if data:
        met.append(compare_published_method(data / PUBLISHED_FILE, baseline))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
