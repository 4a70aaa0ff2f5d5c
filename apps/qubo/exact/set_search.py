"""One node of the search for the heaviest independent set."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import Words

from .cliques import Stack, search
from .conflicts import ConflictGraph
from .flows import Roof
from .reductions import LARGEST_DEGREE, Reducer
from .spins import Integers, signs
from .visit import Node, Visit, smaller_parts, solve_part

LARGEST_IN_BITS = 4096
SHORT_SEARCH, LONG_SEARCH = 2**20, 2**24
"""In steps of a few nanoseconds."""
DENSE_DEGREE, DENSE_SHARE = 8, 0.04
"""With such a mean degree, the bitsets' own branching beats branching and reducing."""
BLURRED = 1024
"""While a weight is below so many times the rounding error, the largest ones are decided first."""
NOBODY = np.empty(0, np.int64)


def expand(visit: Visit) -> list[Node]:
    if visit.error and _drop_ruinous(visit):
        return [visit.node]  # to be rounded more finely
    return _enumerate(visit) if visit.keeps_all else _optimise(visit)


@cache
def warm_up() -> None:
    edge = ConflictGraph.from_arcs(np.array([1, 2]), np.array([2, 1]), np.array([0, 1, 1]))
    Roof.of(edge.penalised(), 0).given(np.array([2, 4]))
    _search_bitsets(Visit(Node.root(edge.size), edge, cutoff=0), SHORT_SEARCH)


def _optimise(visit: Visit) -> list[Node]:
    visit.apply((_reduce, _use_lp, _solve_parts))
    graph: ConflictGraph = visit.graph
    if graph.size == 1:
        visit.offer(np.ones((1, 1), np.int8))
    if visit.over:
        return [visit.node]
    if graph.size <= LARGEST_IN_BITS:
        dense = graph.degrees.mean() >= max(DENSE_DEGREE, DENSE_SHARE * graph.size)
        rest = _search_bitsets(visit, LONG_SEARCH if dense else SHORT_SEARCH)
        if dense:
            return [visit.node.merged(graph.fixing(*branch)) for branch in rest]
    return _without_and_with(visit, graph.degrees)


def _enumerate(visit: Visit) -> list[Node]:
    """Reductions give the bound and a solution, but the children come from the whole graph."""
    graph: ConflictGraph = visit.graph
    priorities = graph.degrees
    if (state := visit.scout(_optimise)) is not None:
        priorities = priorities + graph.size * (state > 0)
    if (np.abs(graph.weights[1:]) < BLURRED * visit.error).any():
        priorities = np.abs(graph.weights)
    return _without_and_with(visit, priorities) if graph.size > 1 else []


def _without_and_with(visit: Visit, priorities: Integers) -> list[Node]:
    vertex = np.array([1 + priorities[1:].argmax()])
    branches = (NOBODY, vertex), (vertex, NOBODY)
    return [visit.node.merged(visit.graph.fixing(*branch)) for branch in branches]


def _drop_ruinous(visit: Visit) -> bool:
    """Vertices whose negative weight alone takes the cost to the cutoff. Returns whether any do."""
    graph: ConflictGraph = visit.graph
    ruinous = np.flatnonzero(-graph.weights >= max(visit.cutoff - graph.floor, 1))
    if len(ruinous):
        visit.merge(graph.fixing(NOBODY, ruinous))
    return bool(len(ruinous))


def _reduce(visit: Visit) -> None:
    graph: ConflictGraph = visit.graph
    if ((graph.degrees <= LARGEST_DEGREE) | (graph.weights <= 0))[1:].any():
        into = Reducer(graph).reduce()
        if into.max() // 2 + 1 < graph.size:
            visit.merge(into)


def _use_lp(visit: Visit) -> None:
    """Vertices that are whole in an optimum of the LP relaxation keep their values."""
    graph: ConflictGraph = visit.graph
    unit = int(np.gcd.reduce(graph.weights))
    if not unit or (graph.weights / unit) @ graph.degrees > 2**60:
        return
    spins = ConflictGraph(graph.edges, graph.weights // unit).penalised()
    roof = Roof.of(spins, 0)
    visit.raise_bound(graph.constant - (-roof.bound // 4) * unit)
    if len(whole := roof.persistent()) > 1:
        visit.merge(graph.fixing(whole[whole & 1 == 0] >> 1, whole[whole & 1 == 1] >> 1))


def _solve_parts(visit: Visit) -> None:
    chosen, solved = [], []
    for part in smaller_parts(visit, visit.graph.edges, without=0):
        if (state := solve_part(visit, np.append(0, part), expand)) is None:
            break
        chosen.append(part[state[1:] > 0])
        solved.append(part)
    if solved:
        visit.merge(visit.graph.fixing(np.concatenate(chosen), np.concatenate(solved)))


def _search_bitsets(visit: Visit, budget: int) -> list[tuple[Integers, Integers]]:
    """Returns what is left to search, as vertices to choose and vertices to drop."""
    graph: ConflictGraph = visit.graph
    edges = graph.edges.toarray()
    vertices = _busiest_last(edges)
    count = len(vertices)
    rows = _packed(edges[np.ix_(vertices, vertices)])
    stack = Stack.for_vertices(count, _packed(np.ones(count, bool)))
    best, work = np.full(count, -1), np.empty((4, count), np.int64)
    enough = max(graph.constant - visit.cutoff, 0)
    most, enough, depth = search(rows, graph.weights[vertices], stack, enough, budget, best, work)

    visit.raise_bound(graph.constant - most)
    visit.offer(signs(~np.isin(np.arange(graph.size), [0, *vertices[best[best >= 0]]]))[None])
    rest = []
    path = vertices[stack.order[np.arange(depth), stack.left[: max(depth, 0)]]]
    for level in range(depth, -1, -1):
        if (left := stack.left[level]) and stack.covers[level, left - 1] > enough:
            free = np.unpackbits(stack.free[level].view(np.uint8), count=count, bitorder="little")
            rest.append((path[:level], vertices[free == 0]))
    if not rest:
        visit.close()
    return rest


def _busiest_last(edges: NDArray[np.bool_]) -> Integers:
    """The vertices but 0, where each has the most neighbours among those up to it."""
    degrees, order = edges.sum(axis=1), np.empty(len(edges) - 1, np.int64)
    degrees[0] = -1
    for place in reversed(range(len(order))):
        vertex = order[place] = degrees.argmax()
        degrees -= edges[vertex]
        degrees[vertex] = -1
    return order


def _packed(bits: NDArray[np.bool_]) -> Words:
    padding = [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 64)]
    return np.packbits(np.pad(bits, padding), axis=-1, bitorder="little").view(np.int64)
