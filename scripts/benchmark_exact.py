"""Time the proofs for QUBO, max-cut and independent set beside HiGHS, each on one core.

HiGHS gets the standard linearisation. Neither side's time includes reading the file. An instance
that is not proved counts as the cap.
"""

import argparse
import csv
import re
import statistics
from collections.abc import Iterator
from typing import Any

import dimod
import highspy
import networkx as nx
import numpy as np
from reporting import DATA, print_table, timed, verdict
from scipy import sparse

import pebblpy
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.anneal.problems.formulation import Formulation
from pebblpy.apps.anneal.problems.independent_set import IndependentSet
from pebblpy.apps.anneal.problems.unconstrained import MaxCut, Qubo
from pebblpy.apps.qubo.exact import exact_problem

SECONDS_ALLOWED = {r"graphs/(cora|citeseer|pubmed)|bqp(50|100)-|gka\d+[abc]": 10, "g05_60": 120}
LEAST_SPEED_UP = 2


def solve(formulation: Formulation[Any], cap: float, heuristic: str | None = "auto") -> Any:
    """The result, and the seconds with those of building the problem."""
    seconds, result = timed(
        lambda: pebblpy.solve(exact_problem(formulation, heuristic), time_limit=cap)
    )
    return result, seconds


def linearised(formulation: Formulation[Any]) -> tuple[Any, ...]:
    """Costs, an offset, and rows with their upper limits. The first variables are the bits."""
    if isinstance(formulation, IndependentSet):
        bits = sparse.eye_array(formulation.graph.size, format="csr")
        tails, heads = sparse.triu(formulation.conflicts).nonzero()
        return -formulation.weights, 0, bits[tails] + bits[heads], np.ones(len(tails))
    bqm = formulation.model().change_vartype("BINARY", inplace=False)
    linear, (tails, heads, biases), offset = bqm.to_numpy_vectors()
    every = sparse.eye_array(len(linear) + len(biases), format="csr")
    x, y, product = every[tails], every[heads], every[len(linear) :]
    rows = sparse.vstack([product - x, product - y, x + y - product], format="csr")
    return np.append(linear, biases), offset, rows, np.repeat([0.0, 0.0, 1.0], len(biases))


def time_highs(formulation: Formulation[Any], cap: float, optimum: float) -> float:
    costs, offset, rows, limits = linearised(formulation)
    highs, count, bits = highspy.Highs(), len(costs), formulation.model().num_variables
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": cap}
    for name, value in options.items():
        highs.setOptionValue(name, value)
    highs.addVars(count, np.zeros(count), np.ones(count))
    highs.changeColsCost(count, np.arange(count), costs)
    highs.changeColsIntegrality(bits, np.arange(bits), np.ones(bits, np.uint8))
    lowest = np.full(len(limits), -np.inf)
    highs.addRows(len(limits), lowest, limits, rows.nnz, rows.indptr, rows.indices, rows.data)
    seconds, _ = timed(highs.run)
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return cap
    assert round(abs(highs.getObjectiveValue() + offset)) == abs(optimum)
    return min(seconds, cap)


def random_qubo(size: int, density: float, diagonal: range, others: range) -> Qubo:
    rng = np.random.default_rng(size)
    upper = np.triu(rng.choice(others, (size, size)) * (rng.random((size, size)) < density), 1)
    return Qubo(dimod.BQM(2.0 * upper + np.diag(rng.choice(diagonal, size)), "BINARY"))


def generated() -> Iterator[tuple[str, Formulation[Any]]]:
    hundred, fifty = range(-100, 101), range(-50, 51)
    yield "like gka7a", random_qubo(30, 0.5, hundred, hundred)
    yield "like gka8a", random_qubo(100, 0.0625, hundred, hundred)
    yield "like gka10b", random_qubo(125, 1, range(-63, 1), range(101))
    yield "like gka7c", random_qubo(100, 0.1, hundred, fifty)
    yield "like gka10d", random_qubo(100, 1, range(-75, 76), fifty)
    yield "like g05_100", MaxCut(nx.gnp_random_graph(100, 0.5, seed=0))
    torus, rng = nx.grid_graph((15, 15), periodic=True), np.random.default_rng(0)
    nx.set_edge_attributes(torus, {edge: rng.normal() for edge in torus.edges}, "weight")
    yield "cut of a Gaussian 15 x 15 torus", MaxCut(torus)
    for size, density in (150, 0.1), (300, 0.5), (1000, 0.0035):
        yield f"set in G({size}, {density})", IndependentSet(nx.gnp_random_graph(size, density, 0))


def beside_highs(instances: list[tuple[Any, ...]], cap: float) -> Iterator[list[str]]:
    ratios = []
    for name, formulation, known in instances:
        for pattern, allowed in SECONDS_ALLOWED.items():
            if re.search(pattern, name):
                result, seconds = solve(formulation, cap)
                proved = (result.status, result.value) == ("optimal", known)
                peer = time_highs(formulation, cap, known)
                ratios.append(peer / (seconds if proved else cap))
                met = verdict(f"{allowed} s", proved and seconds < allowed)
                yield [name, f"{seconds:.3f}", f"{peer:.3f}" if peer < cap else "capped", met]
    speed_up = statistics.geometric_mean(ratios)
    met = verdict(f"{LEAST_SPEED_UP}x", speed_up >= LEAST_SPEED_UP)
    yield ["Speed-up, geometric mean", f"{speed_up:.1f}x", "", met]


def with_and_without_annealer(name: str, formulation: Any, known: Any, cap: float) -> list[Any]:
    result, seconds = solve(formulation, cap)
    alone = solve(formulation, cap, None)[0].nodes if result.status == "optimal" else ""
    values = f"{result.value:.7g}", known, f"{result.bound:.7g}", f"{seconds:.2f}"
    return [name, *values, result.nodes, alone]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=120.0, help="seconds, beside HiGHS")
    parser.add_argument("--limit", type=float, default=10.0, help="seconds, in the second table")
    options = parser.parse_args()

    rows = csv.DictReader((DATA / "qubo" / "best_known.csv").read_text().splitlines())
    instances = [
        (
            row["file"],
            read_formulation(row["problem"], DATA / "qubo" / row["file"]),
            int(row["value"]),
        )
        for row in rows
        if row["problem"] == "mis" or row["file"].startswith("biqmac")
    ]
    for kind in MaxCut, IndependentSet:  # loads the kernels, the annealer's too
        solve(kind(nx.gnp_random_graph(600, 0.1, 0)), 0.5)
    print_table(["Instance", "Seconds", "HiGHS", "Target"], beside_highs(instances, options.cap))
    others = [each for each in instances if not re.search("|".join(SECONDS_ALLOWED), each[0])]
    others += [(*each, "") for each in generated()]
    header = ["Instance", "Value", "Best known", "Bound", "Seconds", "Nodes", "With no annealer"]
    print_table(header, (with_and_without_annealer(*each, options.limit) for each in others))


if __name__ == "__main__":
    main()
