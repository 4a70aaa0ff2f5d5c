"""AutoSampler beside dwave-samplers and OpenJij on one core, and against best known values."""

import argparse
import csv
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from statistics import fmean, geometric_mean
from typing import Any, NamedTuple

import dimod
import networkx as nx
from reporting import DATA, print_table, timed, verdict

from pebblpy.apps import anneal
from pebblpy.cores import limit_library_threads

BUDGETS = (1, 10)
OUR_LIMITS = (*(2.0**-halvings for halvings in range(9, -1, -1)), 2, 5, 10)
SK_SIZES = (256, 512, 1024)
CALIBRATION_UPDATES = 4_000_000
PEER_SWEEPS_PER_SPIN = 100
"""With time for more, a peer makes several reads."""
TO_BE_REACHED = {"G1", "G6", "G11", "G18", "G22", "G27", "G43", "G48"}


class Case(NamedTuple):
    family: str
    name: str
    problem: anneal.Formulation[Any]
    best_known: float | None = None


def public_cases(*families: str) -> Iterator[Case]:
    with (DATA / "qubo" / "best_known.csv").open() as file:
        for row in csv.DictReader(file):
            family, _, name = row["file"].partition("/")
            if family in families:
                problem = anneal.read_formulation(row["problem"], DATA / "qubo" / row["file"])
                name = name.removesuffix(".txt").removesuffix(".sparse")
                yield Case(family, name, problem, float(row["value"]))


class Peer:
    """A peer's annealer, given all of the budget for sweeps: its set-up is not counted."""

    def __init__(self, sampler: dimod.Sampler, bqm: dimod.BQM) -> None:
        self._sample, self._size = partial(sampler.sample, bqm), bqm.num_variables
        sweeps = CALIBRATION_UPDATES // self._size
        info = self._sample(num_sweeps=sweeps).info
        timing = info.get("timing")
        seconds = timing["sampling_ns"] / 1e9 if timing else info["execution_time"] / 1e6
        self._rate = sweeps / seconds

    def energy(self, budget: float, seed: int) -> float:
        sweeps = int(self._rate * budget)
        reads = sweeps // (PEER_SWEEPS_PER_SPIN * self._size) + 1
        found = self._sample(num_sweeps=sweeps // reads, num_reads=reads, seed=seed + 1)
        return float(found.first.energy)


class Race(NamedTuple):
    peer: str
    peer_energy: float
    seconds: float
    """The shortest time limit, among ours, with a mean that is as good."""


def races(case: Case, seeds: range) -> Iterator[Race]:
    """One for each budget. Only the peer that leads in the first runs in the second."""
    import openjij
    from dwave.samplers import SimulatedAnnealingSampler

    bqm = case.problem.model()
    floor = case.problem.energy_at(case.best_known) if case.best_known else -float("inf")
    peers = {
        "D-Wave": Peer(SimulatedAnnealingSampler(), bqm),
        "OpenJij": Peer(openjij.SASampler(), bqm),
    }

    @cache
    def ours(limit: float) -> float:
        """The mean energy, if the calls kept to the limit, which their set-up can overrun."""
        found = [anneal.AutoSampler().sample(bqm, time_limit=limit, seed=seed) for seed in seeds]
        on_time = fmean(each.info["seconds"] for each in found) < 1.1 * limit
        return fmean(each.first.energy for each in found) if on_time else float("inf")

    energy, leader = float("inf"), ""
    for budget in BUDGETS:
        for name in [leader] if leader else peers:
            if energy > floor:  # past that, neither more time nor the other peer can do better
                mean = fmean(peers[name].energy(budget, seed) for seed in seeds)
                energy, leader = min((energy, leader), (mean, name))
        yield Race(leader, energy, _first_as_good(ours, energy, budget))


def _first_as_good(ours: Callable[[float], float], energy: float, budget: float) -> float:
    enough = energy + 1e-9 * abs(energy)
    good = (limit for limit in OUR_LIMITS if limit <= budget and ours(limit) <= enough)
    return next(good, float("inf"))


def against_peers(seeds: range) -> None:
    glasses = [Case("SK", f"N = {n}", anneal.sherrington_kirkpatrick(n, 2027)) for n in SK_SIZES]
    families = {"Gset": public_cases("gset"), "Biq Mac": public_cases("biqmac"), "SK": glasses}

    def rows() -> Iterator[list[Any]]:
        for family, cases in families.items():
            results = []
            for case in cases:
                results.append(list(races(case, seeds)))
                print(case.name, results[-1], file=sys.stderr)
            for budget, column in zip(BUDGETS, zip(*results, strict=True), strict=True):
                ratios = [budget / min(race.seconds, 2 * budget) for race in column]
                worse = sum(race.seconds > budget for race in column)
                mean = geometric_mean(ratios)
                met = verdict("2x and none worse", mean >= 2 and not worse)
                yield [
                    family,
                    len(column),
                    f"{budget} s",
                    f"{mean:.0f}x",
                    f"{min(ratios):.1f}x",
                    worse,
                    met,
                ]

    header = [
        "Family",
        "Instances",
        "Peer's time",
        "Speed-up",
        "Least",
        "Worse at equal time",
        "Target",
    ]
    print_table(header, rows())


def against_best_known(seeds: range) -> None:
    def solve(case: Case) -> anneal.Answer[Any]:
        limit = 60 if case.name in TO_BE_REACHED or case.family != "gset" else 10
        return case.problem.solve(
            time_limit=limit, workers=2, target=case.best_known, seed=seeds[0]
        )

    def rows() -> Iterator[list[Any]]:
        answers = [solve(case) for case in public_cases("biqmac")]
        reached = sum(answer.status == "target" for answer in answers)
        slowest = f"{max(answer.seconds for answer in answers):.2f} at most"
        yield [
            "Biq Mac",
            "",
            f"{reached} of {len(answers)}",
            slowest,
            verdict("all", reached == len(answers)),
        ]
        for case in public_cases("gset"):
            answer, best = solve(case), case.best_known or 0
            share = 1 if case.name in TO_BE_REACHED else 0.997
            met = verdict("equal" if share == 1 else "within 0.3%", answer.value >= share * best)
            yield [case.name, f"{best:.0f}", f"{answer.value:.0f}", f"{answer.seconds:.2f}", met]

    print_table(["Instance", "Best known", "Found", "Seconds", "Target"], rows())


def on_graphs(seeds: range) -> None:
    def leiden(problem: anneal.Modularity) -> float:
        import igraph
        import leidenalg

        graph = igraph.Graph.from_networkx(problem.graph.to_networkx())
        find = partial(leidenalg.find_partition, graph, leidenalg.ModularityVertexPartition)
        return max(find(n_iterations=-1, seed=seed).modularity for seed in range(20))

    def rows() -> Iterator[list[Any]]:
        karate = Case("graphs", "karate", anneal.Modularity(nx.karate_club_graph(), None), 0.419790)
        for _, name, problem, best in [*public_cases("graphs"), karate]:
            assert best
            answer = problem.solve(time_limit=15, target=best - 5e-7, seed=seeds[0])
            if isinstance(problem, anneal.Modularity):
                seconds, value = timed(leiden, problem)
                goal = verdict(
                    f"Leiden's {value:.6f} ({seconds:.2f} s)", answer.value > value - 1e-9
                )
            else:
                goal = verdict("the optimum", answer.value == best)
            yield [name, f"{best:g}", f"{answer.value:g}", f"{answer.seconds:.2f}", goal]

    print_table(["Graph", "Best known", "Found", "Seconds", "Target"], rows())


PARTS = {"peers": against_peers, "best": against_best_known, "graphs": on_graphs}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    limit_library_threads()
    PARTS[arguments.part](range(arguments.seeds))
