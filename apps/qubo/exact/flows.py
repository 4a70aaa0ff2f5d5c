"""Bounds from frustrated cycles, each of which costs at least twice its lightest edge."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pebblpy import context

from .paths import UNSEEN, block, find_levels, pack_cycles
from .spins import Integers, SpinGraph

REACHES = (16, 64, 256, 1024, 4096)
ARCS_PER_CALL = 2**20
MOST_ARCS_PER_REACH = 2**26


class Roof(NamedTuple):
    """Roof duality: the best packing of the cycles that pass through spins with given values."""

    graph: SpinGraph
    sources: Integers
    """The literals that are taken to be true."""
    room: Integers
    """What the flow has left of each arc, from its tail and from its tail's negative."""
    flow: int
    forced: Integers
    """Literals that are true in every best state, with the sources among them."""

    @classmethod
    def of(cls, graph: SpinGraph, literal: int) -> "Roof":
        room = np.repeat(np.abs(graph.couplings.data), 2).reshape(-1, 2)
        nothing = np.empty(0, np.int64)
        return cls(graph, nothing, room, 0, nothing).given(literal)

    @property
    def bound(self) -> int:
        return self.graph.round_up(self.graph.floor + self.flow)

    def persistent(self) -> Integers:
        """As many literals as can be true at no cost to the bound. Some best state has them all."""
        graph, literals = self.graph, np.arange(2 * self.graph.size)
        arcs, sides = np.nonzero(self.room)
        ends = 2 * graph.arcs[0][arcs] + sides, graph.targets[arcs] ^ sides
        implications = sparse.csr_array((np.ones(len(arcs)), ends), shape=(len(literals),) * 2)
        # SciPy numbers a component after those that it implies. `given` checks the outcome.
        labels = connected_components(implications, connection="strong")[1]
        harmless = labels < labels[literals ^ 1]
        harmless[self.forced] = harmless[self.forced ^ 1] = False
        if not len(self.forced) or not harmless.any():
            return self.forced
        widened = self.given(literals[harmless])
        return widened.forced if widened.flow == self.flow else self.forced

    def given(self, literals: int | Integers) -> "Roof":
        """With more true literals. Out of time, it has a weaker bound and forces nothing."""
        graph, room, flow = self.graph, self.room.copy(), self.flow
        sources = np.append(self.sources, literals)
        levels, scratch = np.empty((2, 2 * graph.size), np.int64)
        while find_levels(graph.starts, graph.targets, room, sources, levels, scratch):
            if not context().seconds_left:
                return Roof(graph, sources, room, flow, sources[:0])
            cursors = np.repeat(graph.starts[:-1], 2)
            for source in sources:
                flow += block(
                    graph.starts, graph.targets, graph.twins, room, source, levels, cursors, scratch
                )
        return Roof(graph, sources, room, flow, np.flatnonzero(levels != UNSEEN))


def cycle_bound(graph: SpinGraph) -> int:
    """A greedy packing of cycles anywhere in the graph, short ones first."""
    room, work = np.abs(graph.couplings.data), np.full((5, graph.size), UNSEEN)
    packed = 0
    for reach in REACHES:
        roots = np.arange(min(graph.size, MOST_ARCS_PER_REACH // reach))
        for some in np.array_split(roots, 1 + len(roots) * reach // ARCS_PER_CALL):
            if context().seconds_left:
                packed += pack_cycles(
                    graph.starts, graph.targets, graph.twins, room, some, reach, work
                )
    return graph.round_up(graph.floor + 2 * packed)
