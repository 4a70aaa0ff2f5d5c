"""Simulate MMA's published method on up to 6,144 ranks, and plot speed-up and tree growth.

The tree and the protocol are real. Time is simulated. Each run takes minutes, so results are
kept in a folder, and a second start, also a simultaneous one, does only what is missing.
"""

import argparse
import gc
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from reporting import Row, print_table, verdict

import pebblpy
from pebblpy.apps.mma import PublishedMMA, random_instance

INSTANCE = (260, 18, 8, 2)
SLOW_NODE, SLICE = 0.3, 0.005
RUNS = [
    (6144, SLOW_NODE, "default"),
    (6144, SLOW_NODE, "unaided"),
    (1024, SLOW_NODE, "unaided"),
    (1024, SLICE, "unaided"),
    (6144, SLOW_NODE, "unaided, no ramp-up"),
    (1024, SLOW_NODE, "unaided, no ramp-up"),
]
"""Ranks, seconds a node, and the variant of the search."""
EFFICIENCY_TARGETS = {(1024, SLOW_NODE): 0.90, (6144, SLOW_NODE): 0.85, (1024, SLICE): 0.75}
GROWTH_TARGET = 0.15


class Unaided(PublishedMMA):
    """The local search finds this optimum at once, after which no order could add a node."""

    def initial_solutions(self) -> tuple[()]:
        return ()


class WithoutRampUp(Unaided):
    def crossover(self, open_nodes: int, speed_up: float) -> bool:
        return True


VARIANTS = {"default": PublishedMMA, "unaided": Unaided, "unaided, no ramp-up": WithoutRampUp}


class Sleepy(PublishedMMA):
    """Nodes that take a slice without using a core, so that 17 ranks fit on a small machine."""

    def bound(self, node) -> float:
        time.sleep(SLICE)
        return super().bound(node)


def print_message_cost() -> None:
    """Under mpiexec: a dedicated hub's whole time awake, for each message in or out."""
    problem = Sleepy(random_instance(*INSTANCE))
    hub = pebblpy.solve(problem, comm=pebblpy.world(), time_limit=5).statistics.ranks[0]
    if pebblpy.launcher_rank() == 0:
        print(hub.messaging / hub.messages)


def measure_message_cost() -> dict:
    mpiexec = Path(sys.executable).with_name("mpiexec")
    command = [mpiexec, "-n", "17", sys.executable, __file__, "--as-ranks"]
    return {"seconds": float(subprocess.check_output(command))}


def serial_search(variant: str) -> dict:
    result = pebblpy.solve(VARIANTS[variant](random_instance(*INSTANCE)))
    return {"nodes": result.nodes, "value": result.value}


def simulated_search(ranks: int, node_seconds: float, variant: str, message: float) -> dict:
    machine = pebblpy.Machine(ranks, node_seconds, message_seconds=message)
    result = pebblpy.simulate(VARIANTS[variant](random_instance(*INSTANCE)), machine)
    return {"nodes": result.nodes, "value": result.value, "seconds": result.seconds}


def kept(path: Path, compute, *arguments) -> dict | None:
    """The result in this file, computed first if need be. None while another process is at it."""
    if not path.exists():
        path.touch()
        try:
            path.write_text(json.dumps(compute(*arguments)))
        except BaseException:
            path.unlink()
            raise
    return json.loads(path.read_text() or "null")


def serial_of(variant: str, serials: dict) -> dict:
    """Ramp-up makes no difference to a serial search."""
    return serials[variant.partition(",")[0]]


def rows(runs: dict, serials: dict) -> Iterator[Row]:
    for (ranks, cost, variant), run in runs.items():
        serial = serial_of(variant, serials)
        assert run["value"] == serial["value"]
        efficiency = serial["nodes"] * cost / run["seconds"] / ranks
        growth = run["nodes"] / serial["nodes"] - 1
        target = None if "no ramp-up" in variant else EFFICIENCY_TARGETS[ranks, cost]
        met = target and efficiency >= target and growth < GROWTH_TARGET
        judged = verdict(f"{target:.0%}", met) if target else ""
        figures = f"{run['seconds']:,.1f}", f"{efficiency:.1%}", judged, f"{growth:+.1%}"
        yield variant, f"{ranks:,}", f"{cost:g} s", *figures


def plot(runs: dict, serials: dict, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    speed_up, growth = figure.subplots(1, 2)
    ticks = sorted({1, *(ranks for ranks, _, _ in runs)})
    speed_up.plot(ticks, ticks, color="0.6", linestyle=":", label="ideal")
    for variant, marker in zip(VARIANTS, "sox", strict=True):
        nodes = serial_of(variant, serials)["nodes"]
        series = {key[0]: run for key, run in runs.items() if key[1:] == (SLOW_NODE, variant)}
        counts, measured = zip(*sorted(series.items()), strict=True)
        style = {"marker": marker, "label": variant, "linestyle": "-" if counts[1:] else ""}
        speed_up.plot(counts, [nodes * SLOW_NODE / run["seconds"] for run in measured], **style)
        growth.plot(counts, [100 * (run["nodes"] / nodes - 1) for run in measured], **style)
    speed_up.set(xlabel="ranks", ylabel="speed-up", xticks=ticks)
    growth.set(xlabel="ranks", ylabel="nodes beyond the serial search (%)", xticks=ticks)
    growth.axhline(100 * GROWTH_TARGET, color="0.6", linestyle=":")
    speed_up.legend(frameon=False)
    figure.suptitle(f"Simulation of the published MMA method, at {SLOW_NODE} s a node")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=Path("build/scaling"))
    parser.add_argument("--plot", type=Path, help="write the figure here; needs matplotlib")
    parser.add_argument("--as-ranks", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_ranks:
        return print_message_cost()
    gc.disable()  # the pools hold no cycles, and searching them for some is slow
    folder = arguments.results
    folder.mkdir(parents=True, exist_ok=True)
    if not (message := kept(folder / "message.json", measure_message_cost)):
        sys.exit("Another start is measuring the cost of a message. Let it finish first.")
    runs = {
        run: kept(folder / "{}-{}-{}.json".format(*run), simulated_search, *run, message["seconds"])
        for run in RUNS
    }
    serials = {
        v: kept(folder / f"serial-{v}.json", serial_search, v) for v in ("default", "unaided")
    }
    if not all([*runs.values(), *serials.values()]):
        sys.exit(f"Other starts are still at work. If not, delete the empty files in {folder}.")
    cost = f"{message['seconds'] * 1e6:.0f} µs"
    trees = " and ".join(f"{serial['nodes']:,} nodes ({v})" for v, serial in serials.items())
    print(f"Simulation of {trees}, with {cost} to send or receive a message.\n")
    header = "Search", "Ranks", "Node", "Seconds", "Efficiency", "Target", "Tree growth"
    print_table(header, rows(runs, serials))
    return plot(runs, serials, arguments.plot) if arguments.plot else None


if __name__ == "__main__":
    main()
