"""NUMBA_DISABLE_JIT=1, which users set to debug a kernel of their own."""

import sys

from tests.support import run

EVERY_KERNEL = """
import os
os.environ["NUMBA_DISABLE_JIT"] = "1"
import dimod, networkx as nx
from pebblpy.apps import anneal, hardness, qubo

short = {"num_reads": 1, "num_sweeps": 30, "seed": 0}
cut = anneal.MaxCut(nx.cycle_graph(5))
for method in ("sa", "pt", "rf", "sb", "qg", "gumbel", "gd", "eo", "ga"):
    assert cut.solve(method, **short).value == 4, method
assert anneal.MaxCut(nx.complete_graph(6)).solve(**short).value == 9
for method in ("auto", "sa", "gumbel"):
    assert anneal.planted_3r3x(8, seed=0).solve(method, **short).value <= 1, method
bits = anneal.Qubo(dimod.BinaryPolynomial({"abc": -2, "ab": 1, "c": 0.5}, "BINARY"))
for method in ("sa", "pt", "qg"):
    assert bits.solve(method, **short).value <= 0, method
for method in ("auto", "gumbel"):
    assert len(anneal.Modularity(nx.barbell_graph(3, 0)).solve(method, **short).solution) == 2
assert anneal.IndependentSet(nx.paley_graph(17)).solve("exact").value == 3
assert anneal.MaxCut(nx.complete_graph(25)).solve("exact", time_limit=0.2).value == 156
assert qubo.KMeansClustering([[0], [1], [9]], 2).solve(**short).value == 0.5
assert qubo.SpanningTree(nx.wheel_graph(5), 2).solve(**short).value == 4
assert qubo.EditDistance(nx.path_graph(3), nx.cycle_graph(3)).solve(**short).value == 1
print(hardness.sat_features(hardness.random_formula(8, 3, 0))["clauses"])
"""


def test_the_samplers_and_formulations_run_as_python():
    finished = run(sys.executable, "-W", "error::RuntimeWarning", "-c", EVERY_KERNEL)
    assert float(finished.stdout or "nan") == 24, finished.stderr
