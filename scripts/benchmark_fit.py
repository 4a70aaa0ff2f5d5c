"""Time the proofs of the two published LPBoost runs through Python, the command line and MPI."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from reporting import DATA, print_table, verdict

from pebblpy.apps.lpboost import Dataset, Settings, fit, read_table

BIN = Path(sys.executable).parent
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
    launcher = [BIN / "mpiexec", "-n", ranks] if ranks else []
    options = ["--plain", "--nu", NU, "--workers", workers, "--json", "--quiet"]
    command = [str(word) for word in (*launcher, BIN / "pebblpy", "fit", path, *options)]
    report: Report = json.loads(subprocess.check_output(command))
    return report


WAYS: dict[str, Callable[[Path], Report]] = {
    "Python": in_python,
    "command": as_command,
    "2 threads": partial(as_command, workers=2),
    "2 ranks": partial(as_command, ranks=2),
}


def row(case: Case) -> list[str]:
    medians = []
    for run in WAYS.values():
        reports = [run(DATA / "mma" / case.file) for _ in range(3)]
        assert all(map(case.is_proved_by, reports))
        medians.append(statistics.median(report["seconds"] for report in reports))
    met = verdict(f"{case.target_seconds} s", max(medians) <= case.target_seconds)
    return [case.file, *(f"{seconds:.2f}" for seconds in medians), met]


if __name__ == "__main__":
    print_table(["File", *WAYS, "Target"], map(row, CASES))
