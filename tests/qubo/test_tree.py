import itertools

import dimod
import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import squareform

from pebblpy import InputError
from pebblpy.apps.anneal.problems.formulation import NoSolutionError
from pebblpy.apps.qubo import SpanningTree, TreeClustering
from scripts.benchmark_formulations import optimal_tree, tree_weights
from tests.qubo.ground import ground_state


def random_graph(seed):
    """Connected, often incomplete, with a hub, and with ties and negative weights in some."""
    rng = np.random.default_rng(seed)
    order = int(rng.integers(2, 6))
    graph = nx.random_labeled_tree(order, seed=seed)
    graph.update(nx.gnp_random_graph(order, rng.uniform(0.2, 1), seed))
    hub = rng.integers(order)
    for u, v, data in graph.edges(data=True):
        weight = rng.integers(-2, 3) if seed % 2 else rng.exponential()
        data["weight"] = weight + 3 * (hub not in (u, v))
    return nx.relabel_nodes(graph, dict(enumerate("abcdef"))), int(rng.integers(2, 4))


def best_by_brute_force(graph, max_degree):
    weights = [np.inf]
    for edges in itertools.combinations(graph.edges, len(graph) - 1):
        ends = [node for edge in edges for node in edge]
        within_degree = all(1 <= ends.count(node) <= max_degree for node in graph)
        if within_degree and nx.is_tree(nx.from_edgelist(edges)):
            weights.append(sum(graph.edges[edge]["weight"] for edge in edges))
    return min(weights)


def test_the_ground_state_is_the_best_tree():
    binding = 0
    for seed in range(200):
        graph, max_degree = random_graph(seed)
        best = best_by_brute_force(graph, max_degree)
        if best == np.inf:
            with pytest.raises((InputError, NoSolutionError)):
                SpanningTree(graph, max_degree).solve()
            continue
        is_large = len(graph.edges) * (max_degree - 1) > 12
        problem = SpanningTree(graph, max_degree, reduce=is_large or seed % 3 == 0)
        sample, energy = ground_state(problem.model())
        tree = problem.decode(sample)
        assert problem.check(tree) and problem.complete
        assert [problem.score(tree), energy] == pytest.approx([best, best], abs=1e-9)
        binding += best > problem.bound + 1e-9
    assert binding > 30


def test_any_sample_is_repaired_or_rejected_and_polishing_does_no_harm():
    rng = np.random.default_rng(0)
    for seed in range(60):
        graph = nx.cycle_graph(10)
        graph.update(nx.gnp_random_graph(10, rng.random(), seed))
        nx.set_edge_attributes(graph, {edge: rng.normal() for edge in graph.edges}, "weight")
        problem = SpanningTree(graph, 2 + seed % 2, reduce=False)
        tree = problem.decode(dict(enumerate(rng.random(1000) < rng.random())))
        if tree is not None:
            polished = problem.polish(tree)
            assert problem.check(tree) and problem.check(polished)
            assert problem.bound - 1e-9 <= problem.score(polished) <= problem.score(tree) + 1e-9
        assert tree is not None or problem.max_degree == 2


def test_check_refuses_what_is_no_such_tree():
    problem = SpanningTree(nx.wheel_graph(5), 3)
    assert problem.check([(0, 1), (0, 2), (0, 3), (3, 4)])
    assert not problem.check([(0, 1), (0, 2), (0, 3), (0, 4)])
    assert not problem.check([(0, 1), (0, 2), (1, 2), (3, 4)])
    assert not problem.check([(0, 1), (0, 2), (1, 3), (3, 4)])
    assert not problem.check([(0, 1), (0, 2), (0, 3), (3, 9)])
    assert not problem.check([(0, 1), (0, 2), (0, 3)])
    with pytest.raises(InputError, match="only a tree that passes"):
        problem.polish([(0, 1), (0, 2)])


@pytest.mark.parametrize("kind", ["uniform", "hubs"])
def test_twenty_nodes_come_near_the_optimum_even_unpolished(kind):
    weights = tree_weights(kind, np.random.default_rng(1))
    problem, best = SpanningTree(weights, 3), optimal_tree(weights, 3)
    answer = problem.solve(seed=0, polish=False)
    assert problem.check(answer.solution)
    assert best - 1e-6 <= answer.value <= 1.05 * best


def test_a_large_graph_keeps_its_most_promising_edges():
    problem = SpanningTree(tree_weights("hubs", np.random.default_rng(0), 40), 2)
    assert not problem.complete
    assert problem.check(problem.solve(num_sweeps=20, seed=0).solution)


def test_the_lightest_parallel_edge_counts_and_a_weight_may_be_zero():
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from([(0, 1, 5), (1, 0, 2), (1, 2, 0), (2, 2, -9)])
    assert SpanningTree(graph, 2).solve().value == 2
    assert SpanningTree([[0]], 1).solve().solution == []


def test_clusters_are_the_parts_without_the_heaviest_edges():
    problem = TreeClustering([[0], [10], [1], [30], [11], [1]], 3)
    assert problem.labels(problem.solve().solution).tolist() == [0, 1, 0, 2, 1, 0]


@pytest.mark.parametrize(
    "graph, max_degree, message",
    [
        (nx.empty_graph(3), 2, "not connected"),
        (nx.star_graph(4), 3, "node 0 has 4 or more edges"),
        (nx.path_graph(3), 1, "2 or more"),
        (nx.path_graph(3, nx.DiGraph), 2, "undirected"),
        (nx.Graph(), 2, "from 1 to 2,000 nodes"),
        (nx.empty_graph(2001), 2, "from 1 to 2,000 nodes"),
        (squareform([1, np.nan, 1]), 2, "without NaN"),
        (squareform([1, -np.inf, 1]), 2, "must be from"),
    ],
)
def test_bad_input_is_refused(graph, max_degree, message):
    with pytest.raises(InputError, match=message):
        SpanningTree(graph, max_degree)


def published_model(graph, max_degree, penalty, guard_second):
    """By positions in an order, with node 0 first. Position 2 has the root as its parent."""
    nodes, later = list(graph)[1:], range(3, len(graph) + 1)
    x = {(v, i): dimod.Binary(("x", v, i)) for v in nodes for i in (2, *later)}
    y = {(p, i): dimod.Binary(("y", p, i)) for p in graph for i in later}
    faults = sum((sum(x[v, i] for i in (2, *later)) - 1) ** 2 for v in nodes)
    faults += sum((sum(x[v, i] for v in nodes) - 1) ** 2 for i in (2, *later))
    faults += sum((sum(y[p, i] for p in graph) - 1) ** 2 for i in later)
    faults += sum(y[p, i] * x[p, j] for p in nodes for i in later for j in later if j >= i)
    for p in graph:
        slack = sum(dimod.Binary(("z", p, j)) for j in range(max_degree - 1))
        faults += (sum(y[p, i] for i in later) - slack) ** 2
    links = [(0, v, x[v, 2]) for v in nodes if guard_second or graph.has_edge(0, v)]
    links += [(p, v, x[v, i] * y[p, i]) for p in graph for v in nodes for i in later]
    return penalty * faults + sum(
        graph.get_edge_data(p, v, {"weight": penalty})["weight"] * link for p, v, link in links
    )


def test_the_published_model_needs_both_corrections():
    def lowest(graph, penalty, guard_second=True):
        return ground_state(published_model(graph, 2, penalty, guard_second))[1]

    path = nx.Graph((u, u + 1, {"weight": 1}) for u in range(3))
    assert lowest(path, 3.1, guard_second=False) < 3
    assert lowest(path, 3.1) == pytest.approx(3)

    two_heavy = nx.Graph()
    two_heavy.add_weighted_edges_from([(0, 1, 0), (2, 3, 0), (3, 4, 0), (1, 3, 1), (2, 4, 1)])
    assert lowest(two_heavy, 1.1) < 2
    assert lowest(two_heavy, 4.1) == pytest.approx(2)


def test_large_weights_neither_cancel_nor_pass_for_the_target():
    path = nx.Graph([(u, u + 1, {"weight": weight}) for u, weight in enumerate([1e18, 1, -1e18])])
    tree = SpanningTree(path, 2)
    assert tree.bound == tree.score(list(path.edges)) == 1
    assert tree.reaches(1e14, 1e14) and not tree.reaches(1e14 + 1, 1e14)
