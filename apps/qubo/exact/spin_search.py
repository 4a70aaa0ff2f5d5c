"""One node of the search for the best spins: presolve, a bound, and two children."""

from functools import cache

import numpy as np

from ...anneal.descent import descended
from ...anneal.model import Spins
from .flows import Roof, cycle_bound
from .semidefinite import Relaxation
from .spins import Integers, SpinGraph, merger, signs
from .visit import Node, Visit, smaller_parts, solve_part

LISTED = 12
"""With so few spins, every state is tried."""
LARGEST_RELAXED = 1024
FRUITLESS_PROBES = 4
MOST_ROUNDS, ENTRIES_PER_VISIT = 24, 2**21
LOOKAHEAD = 3
ROUNDINGS = 8
BR = 0


def expand(visit: Visit) -> list[Node]:
    visit.apply((_list_states, _merge_heavy_edges, _use_roof, _solve_parts))
    if not visit.over:
        large = visit.graph.size > LARGEST_RELAXED
        children = _pack_and_branch(visit) if large else _relax_and_branch(visit)
        return [] if visit.closed else children
    return [] if visit.closed else [visit.node]


def _list_states(visit: Visit) -> None:
    if visit.graph.size <= LISTED:
        visit.offer(_all_states(visit.graph.size))
        visit.close()


@cache
def _all_states(size: int) -> Spins:
    """Without their mirror images."""
    return signs(np.arange(2 ** (size - 1))[:, None] >> np.arange(size))


def _merge_heavy_edges(visit: Visit) -> None:
    """An edge that outweighs a spin's others may have its way. So go all spins of degree 0 to 2."""
    if visit.enumerating:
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
    roof = Roof.of(graph, 2 * graph.hub)
    visit.raise_bound(roof.bound)
    if not visit.enumerating and len(persistent := roof.persistent()) > 1:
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
        if high.bound >= visit.cutoff:
            learnt = [_pairs(true, low.sources[-1:])]
            roof = low
        elif visit.enumerating:
            learnt = []
        else:
            always = _pairs(true, np.intersect1d(low.forced, high.forced))
            learnt = [always, _pairs(low.sources[-1], np.intersect1d(low.forced, high.forced ^ 1))]
        known = np.append(high.sources, high.sources ^ 1) if roof is not low else []
        fruitful = any(np.isin(pairs[1], known, invert=True).any() for pairs in learnt)
        fruitless = 0 if fruitful else fruitless + 1
        equal += learnt
    return equal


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


def _pack_and_branch(visit: Visit) -> list[Node]:
    graph: SpinGraph = visit.graph
    visit.raise_bound(cycle_bound(graph))
    return _children(
        visit, 2 * graph.hub, graph.targets[graph.starts[graph.hub]] if graph.strengths.any() else 2
    )


def _relax_and_branch(visit: Visit) -> list[Node]:
    graph: SpinGraph = visit.graph
    if not graph.couplings.nnz:
        return _pack_and_branch(visit)
    relaxation = Relaxation(graph, visit.node.start)
    rounds = min(MOST_ROUNDS, ENTRIES_PER_VISIT // graph.size**2)
    before, hopeful = None, True
    for number in range(rounds):
        if visit.over or not hopeful:
            break
        relaxation.tighten()
        visit.raise_bound(relaxation.bound)
        if number & (number + 1) == 0 and not visit.closed:
            visit.offer(descended(graph.ising, relaxation.rounded(ROUNDINGS)))
        estimate = relaxation.estimate
        if before is not None:
            forecast = estimate + LOOKAHEAD * max(estimate - before, 0)
            hopeful = graph.round_up(forecast) >= visit.cutoff
        before = estimate
    visit.node = visit.node._replace(start=relaxation.start)
    if visit.over or (hopeful and rounds < MOST_ROUNDS and graph.size > 600):
        return [visit.node]
    _equate(visit, [relaxation.forced_pairs(visit.cutoff)])
    if visit.closed or visit.graph.size < 0.9 * graph.size:
        return [visit.node]
    return _children(visit, *_most_doubtful_pair(visit))


def _most_doubtful_pair(visit: Visit) -> tuple[int, int]:
    """Two strong spins whose vectors are far from parallel, as literals that tend to agree."""
    assert visit.node.start
    vectors = visit.node.start.vectors.astype(np.float32)
    products, strengths = vectors @ vectors.T, visit.graph.strengths.astype(np.float64)
    doubts = 1.01 - np.abs(products)
    if BR == 0:
        scores = doubts * strengths * strengths[:, None]
    if BR == 1:
        scores = doubts
    if BR == 2:
        w = np.abs(products) ** 2 @ strengths
        scores = doubts * w * w[:, None]
    if BR == 3:
        w = np.abs(products) ** 4 @ strengths
        scores = doubts * w * w[:, None]
    if BR == 4:
        w = np.abs(products) ** 2 @ strengths
        scores = doubts**2 * w * w[:, None]
    np.fill_diagonal(scores, -1)
    first, second = divmod(int(scores.argmax()), len(scores))
    return 2 * first, 2 * second + int(products[first, second] < 0)


def _children(visit: Visit, first: int, second: int) -> list[Node]:
    merges = (merger(visit.graph.size, first, second ^ side) for side in (0, 1))
    return [visit.node.merged(into) for into in merges if into is not None]
