"""Time the two published LPBoost runs through Python, the command line and MPI.

    python scripts/benchmark_fit.py FOLDER

FOLDER holds the MMA files. The exit status is 1 if a run is wrong or misses its target.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pebblpy.apps.lpboost import Dataset, Settings, fit, read_table

NU = 0.333333333333
Report = dict[str, Any]


class Case(NamedTuple):
    file: str
    objective: float
    target_seconds: float

    def is_proved_by(self, report: Report) -> bool:
        error = max(abs(report[field] - self.objective) for field in ("objective", "bound"))
        return report["status"] == "optimal" and bool(error < 1e-9)


CASES = [
    Case("hungheart72var.bin.txt", 0.0795030364, target_seconds=2.2),
    Case("spambase.data.ss75.bin.txt", 0.1400387001, target_seconds=1.35),
]


def in_python(path: Path) -> Report:
    return fit(Dataset.of(*read_table(path).split()), Settings.plain(NU)).to_dict()


def as_command(path: Path, workers: int = 1, ranks: int | None = None) -> Report:
    launcher = ["mpiexec", "-n", ranks] if ranks else []
    options = ["--plain", "--nu", NU, "--workers", workers, "--json", "--quiet"]
    command = [str(word) for word in (*launcher, "pebblpy", "fit", path, *options)]
    report: Report = json.loads(subprocess.check_output(command))
    return report


WAYS: dict[str, Callable[[Path], Report]] = {
    "Python": in_python,
    "command": as_command,
    "2 threads": partial(as_command, workers=2),
    "2 ranks": partial(as_command, ranks=2),
}


def timed(run: Callable[[Path], Report], path: Path) -> Report:
    started = time.perf_counter()
    return {**run(path), "whole": time.perf_counter() - started}


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the two published LPBoost runs.")
    parser.add_argument("folder", type=Path, help="the folder that holds the MMA files")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    arguments = parser.parse_args()

    in_python(arguments.folder / CASES[0].file)  # fills the cache of compiled code
    print(f"{'file':<28}{'way':<11}{'seconds':>8}{'target':>8}{'whole':>8}  verdict")
    verdicts = set()
    for case in CASES:
        for way, run in WAYS.items():
            reports = [timed(run, arguments.folder / case.file) for _ in range(arguments.repeats)]
            seconds = statistics.median(report["seconds"] for report in reports)
            whole = statistics.median(report["whole"] for report in reports)
            verdict = "ok" if seconds <= case.target_seconds else "slow"
            if not all(map(case.is_proved_by, reports)):
                verdict = "WRONG"
            verdicts.add(verdict)
            times = f"{seconds:8.2f}{case.target_seconds:8.2f}{whole:8.2f}"
            print(f"{case.file:<28}{way:<11}{times}  {verdict}")
    return 0 if verdicts == {"ok"} else 1


if __name__ == "__main__":
    sys.exit(main())
