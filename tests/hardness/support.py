"""A made-up solver whose times are known, and tables of its runs."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import pebblpy
from pebblpy.apps.hardness import Family, Outcome, collect


class Pretend(Family):
    """An instance's name or file holds its size. `left` suits small ones, and `right` large."""

    default_solver = "left"

    def __init__(self, signal_at=None, number=signal.SIGTERM):
        self.jobs, self.signal_at, self.number = [], signal_at, number

    def features(self, path):
        return {
            "size": float(Path(path).read_text() if Path(path).exists() else path),
            "gap": np.nan,
        }

    def warm_up(self, job):
        pass

    def solve(self, job, name, parameters):
        self.jobs.append(job)
        if len(self.jobs) == self.signal_at:
            os.kill(os.getpid(), self.number)
        size = self.features(job.path)["size"]
        seconds = size if name == "left" else 100 / size
        if parameters.get("mode") == "fancy":
            seconds *= 0.1 + abs(parameters["knob"] - 0.7)
        return Outcome(seconds, finished=True)


def runs_table(count=40):
    """Two solvers on each instance, with a category, a gap and some time-outs."""
    rows = [
        {
            "instance": f"case{size}",
            "solver": solver,
            "size": size,
            "shape": ["round", "flat", None][size % 3],
            "seconds": min(seconds, 35.0),
            "status": "ok" if seconds < 35 else "timeout",
        }
        for size in range(1, count + 1)
        for solver, seconds in (("left", size), ("right", 100 / size))
    ]
    return pd.DataFrame(rows)


if __name__ == "__main__":  # the first rank is killed during its run of this number, if any
    comm = pebblpy.world()
    family = Pretend(int(sys.argv[2]) if pebblpy.launcher_rank() == 0 else None, signal.SIGKILL)
    runs = collect(family, map(str, range(1, 21)), sys.argv[1], comm=comm).runs
    for counts in comm.gather((runs, len(family.jobs))) or ():
        print(*counts)
