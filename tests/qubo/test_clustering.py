import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from pebblpy import InputError
from pebblpy.apps.qubo import (
    Clustering,
    KMeansClustering,
    QuboClusterer,
    SpanningTree,
    TreeClusterer,
)
from tests.qubo.ground import ground_state


def small_problems(count):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        size = rng.integers(1, 7)
        clusters = rng.integers(1, min(size, 3) + 1)
        if seed % 2:  # with ties, and points that coincide
            yield Clustering(rng.integers(3, size=(size, 2)), clusters)
        else:  # of any scale, and no metric
            scale = 10.0 ** rng.integers(-5, 6)
            distances = squareform(rng.exponential(scale, size * (size - 1) // 2))
            yield Clustering(distances, clusters, "precomputed")


def test_the_ground_state_is_the_best_clustering():
    for problem in small_problems(200):
        size = len(problem.distances)
        every = np.array(list(itertools.product(range(problem.clusters), repeat=size)))
        together = every[:, :, None] == every[:, None, :]
        best = (together * problem.distances).sum(axis=(1, 2)).min() / 2
        sample, energy = ground_state(problem.model())
        labels = problem.decode(sample)
        assert sum(sample.values()) == size
        assert problem.check(labels)
        assert problem.score(labels) == pytest.approx(best)
        assert energy == pytest.approx(best, abs=1e-12 * (problem.distances.sum() or 1))


def test_any_sample_is_repaired_and_polishing_does_no_harm():
    rng = np.random.default_rng(0)
    with_centres = [KMeansClustering(rng.integers(3, size=(9, 2)), k) for k in range(1, 10)]
    for problem in [*small_problems(40), *with_centres]:
        count = len(problem.distances) * problem.clusters
        labels = problem.decode(dict(enumerate(rng.random(count) < rng.random())))
        polished = problem.polish(labels)
        assert problem.check(labels) and problem.check(polished)
        assert problem.score(polished) <= problem.score(labels) * (1 + 1e-12)


def test_check_refuses_wrong_labels():
    problem = Clustering([[0], [1], [2]], 2)
    assert not any(map(problem.check, ([0, 0, 0], [0, 1], [0, 1, 2], [0, -1, 1])))
    with pytest.raises(InputError, match="only labels that pass"):
        problem.polish([0, 1, 7])


UNEQUAL = make_blobs([120, 6, 6, 6], centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)[0]


@pytest.mark.parametrize("points, k", [(load_iris().data, 3), (load_wine().data, 3), (UNEQUAL, 4)])
def test_the_clusterer_matches_k_means(points, k):
    ours = QuboClusterer(k).fit(points)
    assert ours.inertia_ <= 1.02 * KMeans(k, n_init=10, random_state=0).fit(points).inertia_
    assert np.array_equal(ours.predict(points), ours.labels_)


def test_a_grid_search_needs_no_scorer():
    search = GridSearchCV(QuboClusterer(), {"n_clusters": [1, 2]}, cv=2).fit([[0], [9], [1], [8]])
    assert search.best_params_ == {"n_clusters": 2} and search.best_score_ == -2


def test_the_pair_sum_favours_equal_sizes():
    by_centres = QuboClusterer(4).fit(UNEQUAL)
    by_pairs = QuboClusterer(4, objective="pairs").fit(UNEQUAL)
    assert by_pairs.pair_sum_ < by_centres.pair_sum_ and by_pairs.inertia_ > by_centres.inertia_
    assert np.bincount(by_pairs.labels_).max() < np.bincount(by_centres.labels_).max()
    assert by_pairs.pair_sum_ == pytest.approx(Clustering(UNEQUAL, 4).score(by_pairs.labels_))


def test_the_tree_separates_moons_from_points_or_distances():
    points, moons = make_moons(60, noise=0.04, random_state=0)
    labels = TreeClusterer().fit_predict(points)
    assert adjusted_rand_score(moons, labels) == 1
    distances = squareform(pdist(points))
    assert np.array_equal(TreeClusterer(metric="precomputed").fit_predict(distances), labels)


@pytest.mark.parametrize("clusterer", [QuboClusterer(), TreeClusterer()])
def test_scikit_learn_accepts_the_estimator(clusterer, monkeypatch):
    for kind in Clustering, SpanningTree:
        monkeypatch.setattr(kind, "effort", {"num_reads": 2, "num_sweeps": 30})
    results = check_estimator(clusterer, on_skip=None)
    assert {result["status"] for result in results} <= {"passed", "skipped"}


@pytest.mark.parametrize(
    "arguments, message",
    [
        (([[0], [1]], 3), "number of clusters"),
        (([[0], [1]], 1.5), "number of clusters"),
        (([0, 1], 2), "rows and columns"),
        (([["a"], ["b"]], 2), "table of numbers"),
        (([[0], [np.nan]], 2), "finite"),
        (([[0], [1e200]], 2), "distances must be from"),
        (([[0, 1], [2, 0]], 2, "precomputed"), "symmetric"),
        (([[0, -1], [-1, 0]], 2, "precomputed"), "distances must be from"),
        (([[1, 1], [0, 0]], 2, "cosine"), "between points 0 and 1 is nan"),
        ((csr_array([[0], [1]]), 2), "must be dense"),
        (([[0], [1]], 2, "nearness"), "metric"),
        ((np.zeros((100_000, 1)), 2), "the limit is 10,000,000"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Clustering(*arguments)


def test_predictions_are_right_far_from_the_origin():
    seconds = 1.7e9 + np.array([[0.0], [0.1], [3.0], [3.1]])
    clusterer = QuboClusterer(2).fit(seconds)
    assert clusterer.predict(seconds).tolist() == clusterer.labels_.tolist() == [0, 0, 1, 1]
