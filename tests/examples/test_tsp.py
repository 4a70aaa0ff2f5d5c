"""The TSP example against dynamic programming, and its reader against TSPLIB's definitions."""

import itertools
import math

import numpy as np
import pytest
import tsp

import pebblpy


def shortest_tour(distances):
    """Bellman's recursion over the sets of cities that a path from the last city has visited."""
    size = len(distances) - 1
    distances = distances.astype(np.int32)
    lengths = np.full((size, 1 << size), 10**9, np.int32)
    lengths[range(size), 1 << np.arange(size)] = distances[size, :size]
    counts = np.bitwise_count(np.arange(1 << size))
    for count in range(1, size):
        sets = np.flatnonzero(counts == count)
        layer = lengths[:, sets]
        for end in range(size):
            without = sets >> end & 1 == 0
            reached = (layer + distances[:size, end, None]).min(axis=0)
            lengths[end, sets[without] | 1 << end] = reached[without]
    return (lengths[:, -1] + distances[size, :size]).min()


def length(distances, tour):
    return sum(distances[a - 1, b - 1] for a, b in itertools.pairwise([*tour, tour[0]]))


def random_matrix(size, seed, top=1000):
    upper = np.triu(np.random.default_rng(seed).integers(0, top, (size, size)), 1)
    return upper + upper.T


def written(path, size, metric, body, more=""):
    section = "EDGE_WEIGHT_SECTION" if metric == "EXPLICIT" else "NODE_COORD_SECTION"
    header = f"NAME : test\nTYPE : TSP\nDIMENSION : {size}\nEDGE_WEIGHT_TYPE : {metric}\n{more}"
    path.write_text(f"{header}{section}\n{body}\nEOF\n")
    return path


@pytest.mark.parametrize("metric", ["EUC_2D", "EXPLICIT"])
def test_it_proves_the_optimum_of_20_cities(metric, tmp_path):
    points = np.random.default_rng(13).integers(0, 1000, (20, 2))
    body = "\n".join(f"{city} {x} {y}" for city, (x, y) in enumerate(points, 1))
    if metric == "EXPLICIT":
        body = " ".join(map(str, random_matrix(20, 9).ravel()))
    more = "EDGE_WEIGHT_FORMAT: FULL_MATRIX\n" * (metric == "EXPLICIT")
    problem = tsp.load(written(tmp_path / "t.tsp", 20, metric, body, more))
    result = pebblpy.solve(problem)
    assert result.nodes > 1
    assert (result.status, result.value) == ("optimal", shortest_tour(problem.distances))
    assert sorted(result.solution) == list(range(1, 21))
    assert length(problem.distances, result.solution) == result.value


@pytest.mark.parametrize(("size", "top", "unit"), [(3, 9, 1), (5, 1, 1), (6, 3, -1), (7, 99, 0.3)])
def test_a_list_has_every_tour_once(size, top, unit):
    distances = unit * random_matrix(size, size, top)
    tours = [(1, *rest) for rest in itertools.permutations(range(2, size + 1)) if rest < rest[::-1]]
    listed = pebblpy.solve(tsp.Salesman(distances), best=40).solutions
    expected = sorted(length(distances, tour) for tour in tours)[:40]
    assert [value for value, _ in listed] == pytest.approx(expected)
    assert [length(distances, tour) for _, tour in listed] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "second", "expected"),
    [
        ("EUC_2D", "1.5 2", 3),  # a half is rounded up
        ("CEIL_2D", "3 4.1", 6),
        ("MAN_2D", "3 -4", 7),
        ("MAX_2D", "3 -4", 4),
        ("EUC_3D", "2 3 6", 7),
        ("ATT", "10 0", 4),
        ("GEO", "-1.30 0", math.floor(6378.388 * math.radians(1.5) + 1)),
    ],
)
def test_each_metric(metric, second, expected, tmp_path):
    origin = "0 0 0" if "3D" in metric else "0 0"
    path = written(tmp_path / "t.tsp", 3, metric, f"2 {second}\n1 {origin}\n3 {origin}")
    assert tsp.load(path).distances[[0, 1], [1, 2]].tolist() == [expected] * 2


@pytest.mark.parametrize(
    ("layouts", "body"),
    [
        ("UPPER_ROW LOWER_COL", "1 2 3\n4 5\n6"),
        ("LOWER_ROW UPPER_COL", "1\n2 4\n3 5 6"),
        ("UPPER_DIAG_ROW LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_each_matrix_format(layouts, body, tmp_path):
    for layout in layouts.split():
        path = written(tmp_path / "t.tsp", 4, "EXPLICIT", body, f"edge_weight_format: {layout}\n")
        expected = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
        assert tsp.load(path).distances.tolist() == expected


@pytest.mark.parametrize(
    ("size", "metric", "body", "more", "cause"),
    [
        (3, "XRAY1", "", "", "EDGE_WEIGHT_TYPE is XRAY1; this reads EUC_2D"),
        (3, "EUC_2D", "", "TYPE: ATSP\n", "TYPE is ATSP"),
        (10**9, "EUC_2D", "", "", "DIMENSION must be given, and from 3 to 2,000"),
        (3, "EUC_2D", "1 0 0\n2 0 1", "", "has 6 numbers, and 3 cities need 9"),
        (3, "EUC_2D", "1 0 0\n2 0 nan\n3 1 1", "", "line 7: expected numbers"),
        (3, "EUC_2D", "1 0 0\n2 0 1\n2 1 1", "", "must number the cities from 1 to 3"),
        (3, "EUC_2D", "", "FIXED_EDGES_SECTION\n1 2\n-1\n", "FIXED_EDGES_SECTION is not"),
        (3, "EUC_2D", "", "EDGE_DATA_SECTION\n1 2\n-1\n", "EDGE_DATA_SECTION is not"),
        (3, "EUC_2D", "", "EDGE_WEIGHT_SECTION\n1 2 3\n", "EDGE_WEIGHT_SECTION is not"),
        (3, "EUC_2D", "", "EDGE_WEIGHT_TYPE: GEO\n", "line 5: .* but was EUC_2D above"),
        (3, "EXPLICIT", "1 2 3", "", "EDGE_WEIGHT_FORMAT is missing"),
        (3, "EXPLICIT", "0 1 2 1 0 3 2 4 0", "EDGE_WEIGHT_FORMAT: FULL_MATRIX\n", "not symmetric"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(size, metric, body, more, cause, tmp_path):
    with pytest.raises(pebblpy.InputError, match=f"t.tsp: .*{cause}"):
        tsp.load(written(tmp_path / "t.tsp", size, metric, body, more))
