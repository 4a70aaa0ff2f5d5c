"""Measure the engine against its targets: parallel throughput, start-up, limits, checkpoints."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil
from reporting import Row, print_table, verdict

import pebblpy
from pebblpy.apps.mma import DominanceMMA, random_instance, write_instance
from pebblpy.checkpoint.search import SearchCheckpoint

BIN = Path(sys.executable).parent
HERE = Path(__file__).resolve()
LONG_RUN = (2500, 10, 8, 1)
WAYS = {"2 ranks": {"ranks": 2}, "2 threads": {"workers": 2}}


class Tree(pebblpy.Problem):
    """A full tree with nothing to prune. A node is its depth and some bytes."""

    def __init__(self, depth: int, children: int = 2, node_bytes: int = 8, node_seconds: float = 0):
        self.depth, self.children = depth, children
        self.node_bytes, self.node_seconds = node_bytes, node_seconds

    def root(self):
        return 0, b""

    def bound(self, node):
        if self.node_seconds:
            time.sleep(self.node_seconds)
        return 0

    def solutions(self, node):
        return ()

    def branch(self, node):
        for _ in range(self.children if node[0] < self.depth else 0):
            yield node[0] + 1, os.urandom(8) * (self.node_bytes // 8)


class EndlessRampUp(Tree, pebblpy.DivisibleProblem):
    def pieces(self, node):
        return 4

    def examine(self, node, pieces):
        return 0

    def conclude(self, node, finding):
        return node

    def crossover(self, open_nodes, speed_up):
        return False

    def branch(self, node):
        return [(node[0] + 1, b"")] * 2


class Failing(Tree):
    """After a second, rank 1 writes the time to a file, and raises or is killed."""

    def __init__(self, how: str, path: Path):
        super().__init__(depth=60)
        self.how, self.path = how, path

    def bound(self, node):
        if pebblpy.context().rank == 1 and pebblpy.context().seconds_left < 59:
            self.path.write_text(str(time.time()))
            if self.how == "killed":
                psutil.Process().kill()
            raise RuntimeError("on purpose")
        return 0


def write_mma(path: Path, *shape: int) -> Path:
    write_instance(random_instance(*shape), path)
    return path


def start(*words: object, ranks: int = 1, **options) -> psutil.Popen:
    launcher = [BIN / "mpiexec", "-n", ranks] if ranks > 1 else []
    command = [str(word) for word in (*launcher, BIN / "pebblpy", *words)]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def finish(process: psutil.Popen) -> dict:
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return json.loads(output)


def solve(*words: object, ranks: int = 1, workers: int = 1) -> dict:
    return finish(start("solve", *words, "--workers", workers, "--json", ranks=ranks))


def whole_process(*words: object, **options) -> tuple[float, float]:
    """Seconds and peak megabytes of one run of the command."""
    started, process, peak = time.perf_counter(), start(*words, **options), 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
        peak = int(status[0]) * 1024 if status else peak
        time.sleep(0.005)
    assert process.returncode == 0, process.stderr.read()
    return time.perf_counter() - started, peak / 1e6


def under(target: float, unit: str, what: str, figure: float) -> Row:
    return what, f"{figure:.3g} {unit}", verdict(f"under {target} {unit}", figure < target)


def throughput(scratch: Path) -> Iterator[Row]:
    mma = "mma", write_mma(scratch / "long.txt", *LONG_RUN)
    samples = []
    for _ in range(3):
        alone = [finish(p) for p in [start("solve", *mma, "--json") for _ in range(2)]]
        serial = statistics.harmonic_mean(run["seconds"] for run in alone)
        samples.append([serial, *(solve(*mma, **way)["seconds"] for way in WAYS.values())])
    serial, *parallel = map(statistics.median, zip(*samples, strict=True))
    for name, seconds in zip(WAYS, parallel, strict=True):
        what, share = f"{name}, against two serial runs of {serial:.1f} s", serial / seconds / 2
        yield f"Throughput of {what}", f"{share:.0%}", verdict("at least 90%", share >= 0.9)
    machine = pebblpy.Machine(2, node_seconds=serial / alone[0]["nodes"])
    predicted = pebblpy.simulate(
        DominanceMMA(random_instance(*LONG_RUN), heuristic=None), machine
    ).seconds
    yield "That 2-rank run: simulated, and real", f"{predicted:.2f} s, {parallel[0]:.2f} s"


def start_up(scratch: Path) -> Iterator[Row]:
    small = "solve", "mma", write_mma(scratch / "small.txt", 300, 6, 6, 1)
    for what, words, target in ("`--help`", ["--help"], 0.4), ("A small `solve mma`", small, 1.5):
        seconds = statistics.median(whole_process(*words)[0] for _ in range(5))
        yield under(target, "s", f"{what}, as a whole process", seconds)
    cold = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "cold")}
    yield under(30, "s", "The same with nothing compiled", whole_process(*small, env=cold)[0])
    large = write_mma(scratch / "large.txt", 4601, 9, 9, 1)
    _, peak = whole_process("solve", "mma", large, "--time-limit", 2)
    yield under(400, "MB", "Peak memory for MMA on 4,601 rows by 72 features", peak)


def idleness(scratch: Path) -> Iterator[Row]:
    job = start("solve", f"{HERE}:Tree", 0, 0, 8, 6, "--json", ranks=3)
    time.sleep(2.5)
    ranks = [process for process in job.children(recursive=True) if not process.children()]
    for process in ranks:
        process.cpu_percent()
    time.sleep(3)
    busiest = max(process.cpu_percent() for process in ranks)
    finish(job)
    yield under(5, "%", "Share of a core that an idle rank uses", busiest)


def stopping(scratch: Path) -> Iterator[Row]:
    mma = ["mma", write_mma(scratch / "endless.txt", 3000, 20, 8, 1)]
    published, ramp_up = [*mma, "--method", "published"], [f"{HERE}:EndlessRampUp", 0]
    cases = (mma, 1), (mma, 4), (published, 4), (ramp_up, 4)
    late = max(solve(*words, "--time-limit", 2, ranks=n)["seconds"] - 2 for words, n in cases)
    yield under(1, "s", "Worst overrun of a time limit, at 1 and 4 ranks and in ramp-up", late)
    for how, event in ("killed", "a rank is killed"), ("raises", "an exception on one rank"):
        job = start("solve", f"{HERE}:Failing", how, scratch / how, "--time-limit", 60, ranks=4)
        job.communicate()
        assert job.returncode != 0
        seconds = time.time() - float((scratch / how).read_text())
        yield under(10, "s", f"End of the job after {event}", seconds)


def checkpoints(scratch: Path) -> Iterator[Row]:
    wide, options = Tree(2, children=1000), {"order": "breadth", "checkpoint": scratch / "million"}
    with timing(SearchCheckpoint, "save") as writing:
        history = pebblpy.solve(wide, node_limit=1001, **options).statistics.history
    assert history[-1].open_nodes == 10**6
    with timing(SearchCheckpoint, "restore") as reading:
        pebblpy.solve(wide, node_limit=1, **options)
    yield under(5, "s", "Writing a checkpoint of a million open nodes", *writing)
    yield under(5, "s", "Reading it", *reading)
    tree = f"{HERE}:Tree", 19, 2, 10_000, "--order", "breadth"  # 2^19 leaves of 10 kB
    _, peak = whole_process("solve", *tree, "--memory-limit", "500MB")
    yield under(500, "MB", "Peak of a 5 GB breadth-first search under that memory limit", peak)


@contextmanager
def timing(owner: type, name: str) -> Iterator[list[float]]:
    """Collects the duration of each run of one of the leader's scripts."""
    script, durations = getattr(owner, name), []

    def timed(*arguments):
        started = time.perf_counter()
        outcome = yield from script(*arguments)
        durations.append(time.perf_counter() - started)
        return outcome

    with patch.object(owner, name, timed):
        yield durations


def main() -> None:
    parts = {f.__name__: f for f in (throughput, start_up, idleness, stopping, checkpoints)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        solve("mma", write_mma(Path(scratch) / "warm.txt", 20, 2, 2, 1))
        rows = (row for name in chosen for row in parts[name](Path(scratch)))
        print_table(["What", "Measured", "Target"], rows)


if __name__ == "__main__":
    main()
