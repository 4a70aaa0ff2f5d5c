"""Nodes a second on the tutorial's knapsack, beside pybnb with the same bound and order.

Each figure is the best of three runs. pybnb runs without its log and without tracking the bound,
which are its fastest settings. On 2 ranks one of its ranks is the dispatcher.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pybnb
from reporting import ROOT, Row, print_table, verdict

import pebblpy

sys.path.insert(0, str(ROOT / "examples"))
from knapsack import Knapsack
from knapsack_compiled import CompiledKnapsack

ITEMS, SEED = 120, 0
RUNS = 3
NODES = {"pybnb": 30_000, "plain": 300_000, "compiled": 20_000_000}
"""Where each run stops: after about a second, and long before the search would end."""
QUEUES = {"depth": "lifo", "best": "bound"}
CLOCKS = {"wall": time.perf_counter, "process": time.process_time}


class PybnbKnapsack(pybnb.Problem):
    def __init__(self, size, seed, order):
        plain = Knapsack(size, seed)
        self.items, self.state = plain.items, plain.root()
        self.last_first = order == "depth"

    def sense(self):
        return pybnb.maximize

    def objective(self):
        return self.state[2]

    def bound(self):
        decided, room, value, _ = self.state
        for weight, worth in self.items[decided:]:
            if weight > room:
                return value + worth * room // weight
            room, value = room - weight, value + worth
        return value

    def save_state(self, node):
        node.state = self.state

    def load_state(self, node):
        self.state = node.state

    def branch(self):
        item, room, value, taken = self.state
        if item == len(self.items):
            return
        weight, worth = self.items[item]
        states = [(item + 1, room, value, taken)]
        if weight <= room:
            states.append((item + 1, room - weight, value + worth, (*taken, item)))
        for state in states if self.last_first else reversed(states):
            child = pybnb.Node()
            child.state = state
            yield child


def search(form: str, order: str, size: int, node_limit: int | None = None) -> tuple[float, int]:
    """The best value, and the number of nodes."""
    comm = pebblpy.world()
    if form == "pybnb":
        settings = {"queue_strategy": QUEUES[order], "log": None, "track_bound": False}
        problem = PybnbKnapsack(size, SEED, order)
        theirs = pybnb.Solver(comm=comm).solve(problem, node_limit=node_limit, **settings)
        return theirs.objective, theirs.nodes
    problem = (Knapsack if form == "plain" else CompiledKnapsack)(size, SEED)
    ours = pebblpy.solve(problem, order=order, node_limit=node_limit, comm=comm)
    return ours.value, ours.nodes


def rate(form: str, order: str, clock: str) -> float:
    """Nodes a second. Process time is that of the busiest rank."""
    search(form, order, 5)
    comm, rates = pebblpy.world(), []
    for _ in range(RUNS):
        started = CLOCKS[clock]()
        _, nodes = search(form, order, ITEMS, NODES[form])
        seconds = CLOCKS[clock]() - started
        rates.append(nodes / (max(comm.allgather(seconds)) if comm else seconds))
    return max(rates)


def rate_on(ranks: int, form: str, order: str, clock: str) -> float:
    if ranks == 1:
        return rate(form, order, clock)
    launcher = [Path(sys.executable).with_name("mpiexec"), "-n", str(ranks)]
    command = [*launcher, sys.executable, __file__, "--clock", clock, "--rate", form, order]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def compared(clock: str) -> Iterator[Row]:
    whole = {form: search(form, "depth", 25) for form in NODES}
    assert len(set(whole.values())) == 1, f"the three forms search different trees: {whole}"
    for order, ranks in ("depth", 1), ("best", 1), ("depth", 2):
        theirs = rate_on(ranks, "pybnb", order, clock)
        targets = {"plain": 2, "compiled": 100} if order == "depth" else {"plain": 2}
        for form, target in targets.items():
            ours = rate_on(ranks, form, order, clock)
            figures = f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:,.1f}x"
            yield form, order, ranks, *figures, verdict(f"{target}x", ours >= target * theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="process suits a busy host")
    parser.add_argument("--rate", nargs=2, metavar=("FORM", "ORDER"), help="print just this rate")
    arguments = parser.parse_args()
    if not arguments.rate:
        header = "Form", "Order", "Ranks", "Nodes a second", "pybnb", "Ratio", "Target"
        print_table(header, compared(arguments.clock))
        return
    measured = rate(*arguments.rate, arguments.clock)
    if pebblpy.launcher_rank() == 0:
        print(measured)


if __name__ == "__main__":
    main()
