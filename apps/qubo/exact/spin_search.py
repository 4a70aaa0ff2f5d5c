"""One node of the search for the best spins: presolve, a bound, and two children."""

from functools import cache

import numpy as np

from ...anneal.core.descent import descended
from .flows import Roof, cycle_bound
from .listing import MOST_SPINS, list_states
from .semidefinite import Relaxation
from .spins import Integers, SpinGraph, merger
from .visit import Node, Visit, smaller_parts, solve_part

LARGEST_RELAXED = 1024
LARGEST_UNSCOUTED = 256
"""Past this, an enumeration would be slow to find the optimum that presolve may give at once."""
DENSE_DEGREE, STRONG_HUB = 16, 4
"""In a dense graph, roof duality is of use only if the hub is far stronger than the rest."""
FRUITLESS_PROBES = 4
MOST_ROUNDS = 24
ENTRIES_PER_VISIT = 2**21
"""A large relaxation goes on in a further visit, so that the engine can report and save."""
LOOKAHEAD = 3
"""A node branches once so many more rounds like the last would not close it."""
ROUNDINGS = 8


def expand(visit: Visit) -> list[Node]:
    if visit.error and _merge_unbreakable_edges(visit):
        return [visit.node]  # to be rounded more finely
    if visit.scouting and visit.graph.size > MOST_SPINS:
        visit.scout(_presolve)
        return [visit.node]
    _presolve(visit)
    if visit.keeps_all and visit.graph.size > LARGEST_UNSCOUTED and not visit.over:
        visit.scout(_presolve)
    if visit.over:
        return [visit.node]
    if visit.graph.size <= LARGEST_RELAXED and visit.graph.couplings.nnz:
        return _relax_and_branch(visit)
    visit.raise_bound(cycle_bound(visit.graph))
    return _children(visit, *2 * np.argsort(-visit.graph.strengths)[:2])


@cache
def warm_up() -> None:
    triangle = SpinGraph.from_edges(3, [0, 1, 2], [1, 2, 0], np.ones(3, np.int64))
    Roof.of(triangle, 0)
    cycle_bound(triangle)
    Relaxation(triangle, None).tighten()
    descended(triangle.ising, np.ones((1, 3), np.int8))
    list_states(Visit(Node.root(3), triangle, cutoff=0))


def _presolve(visit: Visit) -> None:
    visit.apply((_merge_heavy_edges, list_states, _use_roof, _solve_parts))


def _merge_unbreakable_edges(visit: Visit) -> bool:
    """Those that alone would take the cost to the cutoff. Returns whether there were any."""
    graph: SpinGraph = visit.graph
    tails, _, weights = graph.arcs
    unbreakable = 2 * np.abs(weights) >= visit.cutoff - graph.floor
    _equate(visit, [np.array([2 * tails[unbreakable], graph.targets[unbreakable]])])
    return bool(unbreakable.any())


def _merge_heavy_edges(visit: Visit) -> None:
    """An edge that outweighs a spin's others may have its way. So go all spins of degree 0 to 2."""
    if visit.keeps_all:
        return
    graph: SpinGraph = visit.graph
    tails, _, weights = graph.arcs
    heavy = np.flatnonzero(2 * np.abs(weights) >= graph.strengths[tails])
    # Each spin takes its first such edge, so that the edges taken form no cycle.
    spins, firsts = np.unique(tails[heavy], return_index=True)
    alone = np.flatnonzero(graph.strengths == 0)
    targets = np.append(graph.targets[heavy[firsts]], np.full(len(alone), 2 * graph.hub))
    _equate(visit, [np.array([2 * np.append(spins, alone), targets])])


def _use_roof(visit: Visit) -> None:
    graph: SpinGraph = visit.graph
    dense = graph.couplings.nnz > DENSE_DEGREE * graph.size
    if dense and graph.strengths[graph.hub] < STRONG_HUB * graph.strengths.mean():
        return
    roof = Roof.of(graph, 2 * graph.hub)
    visit.raise_bound(roof.bound)
    if not visit.keeps_all and len(persistent := roof.persistent()) > 1:
        _equate(visit, [_pairs(2 * graph.hub, persistent)])
    elif graph.size <= LARGEST_RELAXED:
        _equate(visit, _probe(visit, roof))


def _probe(visit: Visit, roof: Roof) -> list[Integers]:
    """Try both values of the strongest spins, and keep what holds either way."""
    true, equal, fruitless = roof.sources[0], [], 0
    for spin in np.argsort(-roof.graph.strengths, kind="stable")[1:]:
        if visit.over or fruitless == FRUITLESS_PROBES:
            break
        low, high = sorted((roof.given(2 * spin + side) for side in (0, 1)), key=lambda r: r.flow)
        visit.raise_bound(low.bound)
        fruitless += 1
        if high.bound >= visit.cutoff:
            roof, fruitless = low, 0
        elif not visit.keeps_all:
            always = np.intersect1d(low.forced, high.forced)
            followers = np.intersect1d(low.forced, high.forced ^ 1)
            if len(always) > len(roof.forced) or len(followers) > 1:
                equal += [_pairs(true, always), _pairs(low.sources[-1], followers)]
                fruitless = 0
    return [*equal, _pairs(true, roof.sources)]


def _solve_parts(visit: Visit) -> None:
    graph: SpinGraph = visit.graph
    equal = []
    for part in smaller_parts(visit, graph.couplings, without=graph.hub):
        if (state := solve_part(visit, np.append(graph.hub, part), expand)) is None:
            break
        equal.append(_pairs(2 * graph.hub, 2 * part + (state[1:] != state[0])))
    _equate(visit, equal)


def _pairs(literal: int, others: Integers) -> Integers:
    return np.array([np.full(len(others), literal), others])


def _equate(visit: Visit, pairs: list[Integers]) -> None:
    if any((first != second).any() for first, second in pairs):
        visit.merge(merger(visit.graph.size, *np.hstack(pairs)))


def _relax_and_branch(visit: Visit) -> list[Node]:
    size = visit.graph.size
    relaxation = Relaxation(visit.graph, visit.node.start)
    unfinished = _tighten(visit, relaxation)
    visit.node = visit.node._replace(start=relaxation.start)
    if visit.over or unfinished:
        return [visit.node]
    _equate(visit, [relaxation.forced_pairs(visit.cutoff)])
    if visit.graph.size < 0.9 * size:
        return [visit.node]
    return _children(visit, *_most_doubtful_pair(visit))


def _tighten(visit: Visit, relaxation: Relaxation) -> bool:
    """Returns whether more rounds are worth another visit."""
    graph: SpinGraph = visit.graph
    before = None
    for _ in range(ENTRIES_PER_VISIT // graph.size**2):
        if visit.over:
            return False
        relaxation.tighten()
        visit.raise_bound(relaxation.bound)
        visit.offer(descended(graph.ising, relaxation.rounded(ROUNDINGS)))
        if relaxation.rounds >= MOST_ROUNDS:
            return False
        now = relaxation.estimate
        if before is not None:
            forecast = now + LOOKAHEAD * max(now - before, 0)
            if graph.round_up(forecast) < visit.cutoff:
                return False
        before = now
    return True


def _most_doubtful_pair(visit: Visit) -> tuple[int, int]:
    """Two spins that each sway many others, yet are far from parallel. The literals lean alike."""
    assert visit.node.start
    vectors = visit.node.start.vectors.astype(np.float32)
    products = vectors @ vectors.T
    sways = products**2 @ visit.graph.strengths
    scores = (1.01 - np.abs(products)) * sways * sways[:, None]
    np.fill_diagonal(scores, -1)
    first, second = divmod(int(scores.argmax()), len(scores))
    return 2 * first, 2 * second + int(products[first, second] < 0)


def _children(visit: Visit, first: int, second: int) -> list[Node]:
    merges = (merger(visit.graph.size, first, second ^ side) for side in (0, 1))
    return [visit.node.merged(into) for into in merges if into is not None]
