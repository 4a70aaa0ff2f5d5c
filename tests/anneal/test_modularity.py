"""Modularity against networkx and brute force."""

import dimod
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pebblpy import InputError
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.anneal.problems.modularity import Modularity
from tests.support import shared

KARATE = 0.4197896


@st.composite
def multigraphs(draw, most_nodes):
    graph = nx.empty_graph("uvwxyz"[: draw(st.integers(1, most_nodes))], nx.MultiGraph)
    ends = st.sampled_from(list(graph))
    edges = st.lists(st.tuples(ends, ends, st.integers(1, 4)), min_size=1, max_size=10)
    graph.add_weighted_edges_from(draw(edges))
    return graph


def partitions(nodes):
    if not nodes:
        yield []
        return
    for rest in partitions(nodes[1:]):
        yield [[nodes[0]], *rest]
        for i, group in enumerate(rest):
            yield [*rest[:i], [nodes[0], *group], *rest[i + 1 :]]


def best_modularity(graph, resolution, most_communities):
    allowed = (each for each in partitions(list(graph)) if len(each) <= most_communities)
    return max(nx.community.modularity(graph, each, resolution=resolution) for each in allowed)


@settings(max_examples=25)
@given(multigraphs(6), st.sampled_from([0, 0.5, 1, 2]))
def test_auto_finds_the_best_partition_and_its_communities_are_connected(graph, resolution):
    answer = Modularity(graph, resolution=resolution).solve(num_sweeps=60, seed=0)
    recomputed = nx.community.modularity(graph, answer.solution, resolution=resolution)
    assert answer.value == pytest.approx(recomputed)
    assert answer.value == pytest.approx(best_modularity(graph, resolution, len(graph)))
    assert all(nx.is_connected(graph.subgraph(each)) for each in answer.solution)


@settings(max_examples=40)
@given(multigraphs(4), st.sampled_from([0.5, 1, 3]), st.integers(1, 3))
def test_the_one_hot_ground_state_is_the_best_partition(graph, resolution, communities):
    problem = Modularity(graph, resolution=resolution, communities=communities)
    ground = dimod.ExactSolver().sample(problem.model()).first
    best = best_modularity(graph, resolution, communities)
    assert -ground.energy == pytest.approx(best)
    assert problem.score(problem.decode(ground.sample)) == pytest.approx(best)


@pytest.mark.parametrize("method", ["auto", "gumbel", "sa"])
def test_each_form_solves_the_karate_club(method):
    problem = Modularity(nx.karate_club_graph(), weight=None, communities=4)
    answer = problem.solve(method, target=KARATE, num_reads=512, seed=0)
    assert (answer.status, len(answer.solution)) == ("target", 4)


def test_a_seed_repeats_on_two_workers():
    problem = Modularity(nx.gnm_random_graph(200, 600, seed=0))
    first, second = (problem.solve(num_sweeps=10, seed=5, workers=2) for _ in range(2))
    assert first.solution == second.solution


def test_no_time_still_gives_a_partition():
    problem = Modularity(nx.karate_club_graph())
    assert problem.check(problem.solve(time_limit=0).solution)


@pytest.mark.parametrize(
    ("name", "leiden"), [("jazz", 0.445143), ("celegans_metabolic", 0.451848), ("email", 0.581803)]
)
def test_auto_matches_the_best_of_twenty_leiden_runs(name, leiden):
    problem = read_formulation("modularity", shared(f"data/qubo/graphs/{name}.txt"))
    assert problem.solve(target=leiden, num_sweeps=1000, seed=0).value >= leiden


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Modularity(nx.empty_graph(3)), "positive weight"),
        (lambda: Modularity(nx.Graph([(0, 1, {"weight": -1}), (1, 2, {"weight": 3})])), "negative"),
        (lambda: Modularity(nx.path_graph(3), resolution=np.nan), "resolution"),
        (lambda: Modularity(nx.path_graph(3000)).solve("sa"), "auto has no such limit"),
    ],
)
def test_bad_input_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
