"""The method "exact" of the formulations, which says how its search ended."""

import signal

import dimod
import networkx as nx
import pytest

import pebblpy
from pebblpy.apps.anneal import IndependentSet, MaxCut, Modularity, Qubo
from pebblpy.apps.anneal.tts.contest import contest
from pebblpy.apps.anneal.tts.studies import Instance
from pebblpy.apps.hardness import estimate, problem_features
from pebblpy.apps.qubo import (
    Clustering,
    EditDistance,
    KMeansClustering,
    QuboClusterer,
    SpanningTree,
)
from pebblpy.apps.qubo.exact import exact_problem
from pebblpy.apps.qubo.exact.problem import ExactProblem

POINTS = [[0.1], [1.2], [9.3], [9.9]]
SPINS = Qubo(dimod.generators.ran_r(1, 40, seed=0))


@pytest.mark.parametrize(
    ("formulation", "value", "status"),
    [
        (MaxCut(nx.petersen_graph()), 12, "optimal"),
        (IndependentSet(nx.hypercube_graph(7)), 64, "optimal"),
        (Qubo(dimod.BinaryPolynomial({"abc": 2, "a": -1}, "SPIN")), -3, "optimal"),
        (Clustering(POINTS, 2), 1.57, "optimal"),
        (SpanningTree(nx.wheel_graph(4), 2), 3, "optimal"),
        (EditDistance(nx.path_graph(4), nx.star_graph(3)), 2, "optimal"),
        (Modularity(nx.path_graph(4)), 1 / 6, "optimal"),
        # The ground states of these models prove nothing.
        (KMeansClustering(POINTS, 2), 0.785, "finished"),
        (Modularity(nx.path_graph(4), communities=2), 1 / 6, "finished"),
    ],
)
def test_optimal_is_said_where_it_is_proved(formulation, value, status):
    answer = formulation.solve("exact")
    assert (answer.value, answer.status) == (pytest.approx(value), status)


@pytest.mark.parametrize("formulation", [Qubo(dimod.BQM("SPIN")), MaxCut(nx.path_graph(3))])
def test_there_is_no_time_limit_unless_one_is_given(formulation, monkeypatch):
    limits, solve = [], pebblpy.solve
    monkeypatch.setattr(
        pebblpy, "solve", lambda *a, **k: limits.append(k.get("time_limit")) or solve(*a, **k)
    )
    formulation.solve("exact")
    assert limits == [None]


def test_a_time_limit_is_the_status():
    assert SPINS.solve("exact", time_limit=0).status == "time_limit"
    assert QuboClusterer(method="exact", time_limit=0).fit(POINTS).status_ == "time_limit"


def test_ctrl_c_is_not_lost(monkeypatch):
    def interrupt(problem, root=ExactProblem.root):
        signal.raise_signal(signal.SIGINT)
        return root(problem)

    monkeypatch.setattr(ExactProblem, "root", interrupt)
    assert SPINS.solve("exact").status == "interrupted"
    assert EditDistance(nx.path_graph(4), nx.star_graph(3)).solve("exact").status == "interrupted"
    with pytest.raises(KeyboardInterrupt):
        QuboClusterer(method="exact").fit(POINTS)
    for job in (estimate, problem_features):
        with pytest.raises(KeyboardInterrupt):
            job(exact_problem(SPINS, None))
    with pytest.raises(KeyboardInterrupt):
        contest([Instance("spins", 40, SPINS, None)], ["exact"], 60)
