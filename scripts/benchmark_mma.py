"""Time the MMA search beside the plain C++ solver of the public data, on one core."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reporting import DATA, print_table, timed, verdict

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

ACCURACY = 1e-9
SHORTEST_COUNTED = 0.05
MEAN_TARGET = 2
PUBLISHED_FILE = "w23.hungheart72var.bin.txt"


class Case(NamedTuple):
    path: Path
    optimum: float | None


class Run(NamedTuple):
    value: float
    nodes: int
    seconds: float


def run_baseline(program: Path, path: Path) -> Run:
    answer = json.loads(subprocess.check_output([program, path]))
    return Run(*(answer[field] for field in Run._fields))


def run_ours(method: type[DominanceMMA | PublishedMMA], instance: Instance) -> Run:
    """The time includes building the problem, but not compiling."""
    seconds, result = timed(lambda: pebblpy.solve(method(instance)))
    assert result.status == "optimal" and result.value is not None
    return Run(result.value, result.nodes, seconds)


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


def speed_ups(cases: Iterable[Case], baseline: Path) -> Iterator[float]:
    """On the instances that count. Every value is checked."""
    for path, optimum in cases:
        theirs = fastest(partial(run_baseline, baseline, path))
        ours = fastest(partial(run_ours, DominanceMMA, read_instance(path)))
        assert all(abs(ours.value - each) <= ACCURACY for each in (theirs.value, optimum) if each)
        print(path.name, theirs, ours, file=sys.stderr)
        if theirs.seconds > SHORTEST_COUNTED:
            yield theirs.seconds / ours.seconds


def summary(title: str, cases: Iterable[Case], baseline: Path) -> list[object]:
    ratios = list(speed_ups(cases, baseline))
    least, mean = min(ratios), statistics.geometric_mean(ratios)
    met = verdict(f"{MEAN_TARGET}x and none slower", mean >= MEAN_TARGET and least >= 1)
    return [title, len(ratios), f"{mean:.1f}x", f"{least:.1f}x", met]


def published_method(path: Path, baseline: Path) -> str:
    theirs = fastest(partial(run_baseline, baseline, path))
    ours = run_ours(PublishedMMA, read_instance(path))
    assert abs(ours.value - theirs.value) <= ACCURACY
    return (
        f"`--method published` proves `{path.name}` in {ours.nodes:,} nodes and "
        f"{ours.seconds:.1f} s, {ours.seconds / theirs.seconds:.0f} times the baseline's time."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2028, help="for the fresh instances")
    seed = parser.parse_args().seed
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        baseline, source = folder / "baseline", DATA.parent / "baseline" / "mma_baseline.cpp"
        subprocess.check_call(["g++", "-O3", "-march=native", "-std=c++20", "-o", baseline, source])
        groups = {
            "PEBBL's published files": published_cases(DATA / "mma"),
            "Generated, with known optima": generated_cases(OPTIMA_AT_SEED_1, 1, folder),
            "Generated, with other shapes and a new seed": generated_cases(
                FRESH_SHAPES, seed, folder
            ),
        }
        header = ["Instances", "Counted", "Speed-up", "Least", "Target"]
        print_table(header, (summary(*group, baseline) for group in groups.items()))
        print(published_method(DATA / "mma" / PUBLISHED_FILE, baseline))


if __name__ == "__main__":
    main()
