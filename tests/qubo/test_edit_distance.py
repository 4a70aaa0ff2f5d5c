import itertools
import operator

import dimod
import networkx as nx
import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from pebblpy import InputError
from pebblpy.apps.qubo import EditDistance, EditDistanceKernel
from tests.qubo.ground import ground_state


def random_graph(rng, most=4, kinds=1):
    graph = nx.gnp_random_graph(rng.integers(most + 1), rng.random(), int(rng.integers(2**31)))
    for data in [*graph.nodes.values(), *graph.edges.values()]:
        data["kind"] = rng.integers(kinds)
    return nx.relabel_nodes(graph, {node: f"n{node}" for node in graph})


def test_the_ground_state_is_the_exact_distance():
    rng = np.random.default_rng(0)
    for trial in range(200):
        first, second = (random_graph(rng, kinds=1 + trial % 3) for _ in range(2))
        best = nx.graph_edit_distance(first, second, operator.eq, operator.eq)
        problem = EditDistance(first, second, "kind", "kind")
        sample, energy = ground_state(problem.model())
        matching = problem.decode(sample)
        assert problem.check(matching)
        assert problem.bound <= problem.score(matching) == energy == best


def test_self_loops_count_as_edges():
    looped, plain = nx.Graph([(0, 0), (0, 1), (1, 2)]), nx.Graph([(0, 1), (1, 1)])
    for problem in EditDistance(looped, plain), EditDistance(plain, looped):
        assert problem.solve().value == ground_state(problem.model())[1] == 2


def test_any_sample_is_repaired_and_polishing_does_no_harm():
    rng = np.random.default_rng(1)
    for _ in range(60):
        problem = EditDistance(random_graph(rng, 9, 2), random_graph(rng, 9, 2), "kind", "kind")
        matching = problem.decode(dict(enumerate(rng.random(81) < rng.random())))
        polished = problem.polish(matching)
        assert problem.check(matching) and problem.check(polished)
        assert problem.score(polished) <= problem.score(matching)


def test_check_refuses_what_is_no_matching():
    problem = EditDistance(nx.path_graph(3), nx.path_graph("ab"))
    assert problem.check({0: "a"}) and problem.score({0: "a"}) == 6
    assert not any(map(problem.check, ({0: "a", 1: "a"}, {0: "c"}, {3: "a"})))


def test_eight_nodes_are_matched_exactly():
    orders = np.array(list(itertools.permutations(range(8))))
    for seed in range(10):
        a, b = (nx.to_numpy_array(nx.gnp_random_graph(8, 0.5, 2 * seed + i)) > 0 for i in (0, 1))
        best = (b[orders[:, :, None], orders[:, None, :]] != a).sum(axis=(1, 2)).min() / 2
        assert EditDistance(a, b).solve(seed=0).value == best


def test_near_copies_are_recognised_by_their_shape_or_their_names():
    graph, grid = nx.gnp_random_graph(40, 0.15, 1), nx.grid_2d_graph(6, 7)
    shuffled = nx.to_numpy_array(graph, np.random.default_rng(0).permutation(40).tolist())
    graph.remove_edges_from(list(graph.edges)[::50])
    removed = shuffled.sum() / 2 - len(graph.edges)
    assert EditDistance(graph, shuffled).solve(num_sweeps=5, seed=0).value == removed
    answer = EditDistance(grid, grid).solve(num_sweeps=5, seed=0)
    assert (answer.value, answer.status, answer.info["guessed"]) == (0, "target", True)
    assert EditDistance(grid, grid).solve(num_sweeps=5, seed=0, polish=False).value > 0


@pytest.mark.parametrize(
    "graph, message",
    [
        (nx.DiGraph([(0, 1)]), "undirected"),
        (nx.MultiGraph([(0, 1)]), "simple"),
        (np.triu(np.ones((2, 2))), "symmetric"),
        (nx.empty_graph(201), "takes 200"),
        (np.add.outer(range(150), range(150)) % 2, "the limit is"),
        (nx.Graph([(0, 1, {"weight": []})]), "labels must be"),
    ],
)
def test_bad_input_is_refused(graph, message):
    with pytest.raises(InputError, match=message):
        EditDistance(graph, graph, edge_label="weight")


@pytest.mark.parametrize("keyword", ["node_label", "edge_label"])
def test_a_misspelt_attribute_is_refused(keyword):
    graphs = nx.path_graph(2), nx.path_graph(3)
    with pytest.raises(InputError, match="has the attribute 'colour'"):
        EditDistance(*graphs, **{keyword: "colour"})
    with pytest.raises(InputError, match="has the attribute 'colour'"):
        EditDistanceKernel(**{keyword: "colour"}).fit(graphs)


def test_the_published_penalty_is_too_weak():
    def lowest(first, second, penalty):
        x = {(v, i): dimod.Binary((v, i)) for v in first for i in second}
        faults = sum((sum(x[v, i] for i in second) - 1) ** 2 for v in first)
        faults += sum((sum(x[v, i] for v in first) - 1) ** 2 for i in second)
        edits = sum(
            x[u, i] * x[v, j]
            for u, v in itertools.combinations(first, 2)
            for i, j in itertools.permutations(second, 2)
            if first.has_edge(u, v) != second.has_edge(i, j)
        )
        return ground_state(penalty * faults + edits)[1]

    graphs = nx.complete_graph(4), nx.empty_graph(4)
    assert lowest(*graphs, 1) < lowest(*graphs, 1.4) < 6
    assert lowest(*graphs, 1.6) == pytest.approx(6)


GRAPHS = [make(n) for n in (4, 5, 6, 7) for make in (nx.path_graph, nx.complete_graph)]
CLASSES = ["path", "clique"] * 4


def test_the_kernel_works_in_svc_as_a_callable_or_precomputed():
    called = SVC(kernel=EditDistanceKernel(), C=10).fit(GRAPHS[2:], CLASSES[2:])
    piped = make_pipeline(EditDistanceKernel(), SVC(kernel="precomputed", C=10))
    piped.fit(GRAPHS[2:], CLASSES[2:])
    assert called.predict(GRAPHS[2:]).tolist() == CLASSES[2:]
    assert called.decision_function(GRAPHS) == pytest.approx(piped.decision_function(GRAPHS))
    assert cross_val_score(piped, GRAPHS, CLASSES, cv=4).mean() >= 0.75


def test_a_sampler_is_asked_once_for_each_pair():
    sampler = dimod.TrackingComposite(dimod.RandomSampler())
    SVC(kernel=EditDistanceKernel(method=sampler)).fit(GRAPHS[:3], CLASSES[:3]).predict(GRAPHS[:3])
    assert len(sampler.inputs) == 3


def test_clipping_makes_an_indefinite_kernel_semidefinite():
    graphs = nx.graph_atlas_g()[1:19]
    raw, clipped = (
        EditDistanceKernel(0.01, clip=clip, method="sa", num_reads=4).fit_transform(graphs)
        for clip in (False, True)
    )
    assert np.array_equal(raw, raw.T) and (raw.diagonal() == 1).all()
    assert np.linalg.eigvalsh(raw)[0] < -1e-6
    assert np.linalg.eigvalsh(clipped) == pytest.approx(np.linalg.eigvalsh(raw).clip(0))
