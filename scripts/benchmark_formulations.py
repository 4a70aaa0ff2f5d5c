"""Measure clustering, edit distance and degree-bounded trees against independent references.

Each is run three ways: annealed, annealed and polished (the default), and polished from as many
random samples as the annealer has reads.
"""

import argparse
import time
from itertools import chain

import networkx as nx
import numpy as np
from reporting import print_table
from scipy import optimize, sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine
from sklearn.preprocessing import scale

from pebblpy.apps.qubo import EditDistance, KMeansClustering, SpanningTree

COLUMNS = ("Measure", "Target", "Default", "Unpolished", "Random, polished", "One random, polished")


def four_ways(problem, seed):
    """The values in the order of the last four columns."""
    rng = np.random.default_rng(seed)
    starts = [random_start(problem, rng) for _ in range(problem.effort["num_reads"])]
    polished = [problem.score(problem.polish(start)) for start in starts]
    annealed = [problem.solve(seed=seed, polish=polish).value for polish in (True, False)]
    return np.array([*annealed, min(polished), polished[0]])


def random_start(problem, rng):
    if isinstance(problem, KMeansClustering):
        return rng.permutation(len(problem.points)) % problem.clusters
    if isinstance(problem, EditDistance):
        images = rng.permutation(problem.second.nodes).tolist()
        return dict(zip(problem.first.nodes, images, strict=True))
    order = rng.permutation(problem.nodes).tolist()
    return list(nx.utils.pairwise(order))


def clustering():
    wine = load_wine().data
    for name, points in ("iris", load_iris().data), ("wine", wine), ("scaled wine", scale(wine)):
        reference = KMeans(3, n_init=10, random_state=0).fit(points).inertia_
        excess = four_ways(KMeansClustering(points, 3), 0) / reference - 1
        yield f"k-means objective over scikit-learn's, {name}", "2%", *map("{:.2%}".format, excess)


def edit_distance(count):
    exact, ours, theirs = [], [], []
    for seed in range(count):
        graphs = [nx.gnp_random_graph(8, (0.3, 0.5, 0.7)[seed % 3], 2 * seed + i) for i in (0, 1)]
        values = four_ways(EditDistance(*graphs), seed)
        started = time.process_time()
        EditDistance(*graphs).solve(seed=seed)
        ours.append(time.process_time() - started)
        exact.append(values == nx.graph_edit_distance(*graphs))
        theirs.append(time.process_time() - started - ours[-1])
    shares = map("{:.0%}".format, np.mean(exact, axis=0))
    yield f"edit distance equals networkx's, {count} pairs of 8 nodes", "95%", *shares
    yield "times faster than networkx, in total", "10", f"{sum(theirs) / sum(ours):.0f}"

    values = []
    for seed in range(10):
        graphs = [nx.gnp_random_graph(20, 0.2, 2 * seed + i) for i in (0, 1)]
        values.append(four_ways(EditDistance(*graphs), seed))
    means = map("{:.1f}".format, np.mean(values, axis=0))
    yield "mean edit distance, 10 pairs of 20 nodes", "", *means


def tree_weights(kind, rng, order=20):
    if kind == "plane":
        return squareform(pdist(rng.random((order, 2))))
    weights = squareform(rng.integers(1, 101, order * (order - 1) // 2)).astype(float)
    if kind == "hubs":  # a few nodes are near all others, so that the degree binds
        remoteness = np.where(rng.permutation(order) < 3, 0, 60)
        weights += np.add.outer(remoteness, remoteness)
    return weights


def optimal_tree(weights, max_degree):
    """By HiGHS: arcs away from node 0, which sends a unit of flow to each other node."""
    order = len(weights)
    tails, heads = np.nonzero(~np.eye(order, dtype=bool))
    arcs, others = len(tails), np.arange(order) > 0
    leaving, entering = (sparse.eye_array(order).tocsc()[:, ends] for ends in (tails, heads))
    same = sparse.eye_array(arcs)
    matrix = sparse.block_array(
        [
            [entering, None],
            [entering + leaving, None],
            [None, entering - leaving],
            [(1 - order) * same, same],
        ]
    )
    demand = np.where(others, 1, 1 - order)
    lower = np.concatenate([others, np.zeros(order), demand, np.full(arcs, -np.inf)])
    upper = np.concatenate([others, np.full(order, max_degree), demand, np.zeros(arcs)])
    return optimize.milp(
        np.concatenate([weights[tails, heads], np.zeros(arcs)]),
        constraints=optimize.LinearConstraint(matrix, lower, upper),
        integrality=np.arange(2 * arcs) < arcs,
        options={"mip_rel_gap": 0},
    ).fun


def trees(count):
    for kind in "plane", "uniform", "hubs":
        excess, feasible, unrepaired = [], [], []
        for seed in range(count):
            weights = tree_weights(kind, np.random.default_rng(seed))
            problem = SpanningTree(weights, 3)
            excess.append(four_ways(problem, seed) / optimal_tree(weights, 3) - 1)
            feasible.append(problem.check(problem.solve(seed=seed).solution))
            unrepaired.append(needs_no_repair(problem, seed))
        name = f"{count} trees of 20 nodes, degree 3, {kind} weights"
        worst = map("{:.2%}".format, np.max(excess, axis=0).round(9) + 0)
        yield f"{name}: worst excess over the optimum", "5%", *worst
        shares = f"{np.mean(feasible):.0%}", f"{np.mean(unrepaired):.0%} of reads, unrepaired"
        yield f"{name}: feasible", "100%", *shares


def needs_no_repair(problem, seed):
    """The share of reads whose energy holds no penalty."""
    found = problem.sampler_for("auto").sample(problem.model(), seed=seed, **problem.effort)
    values = [problem.score(problem.decode(read)) for read in found.samples(sorted_by=None)]
    return np.isclose(values, found.record.energy).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=40, help="pairs of 8-node graphs")
    parser.add_argument("--trees", type=int, default=10, help="trees of each kind")
    arguments = parser.parse_args()
    print_table(
        COLUMNS, chain(clustering(), edit_distance(arguments.pairs), trees(arguments.trees))
    )


if __name__ == "__main__":
    main()
