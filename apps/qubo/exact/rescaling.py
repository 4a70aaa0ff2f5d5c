"""Chooses how a node's coefficients are rounded, so that rounding never decides the answer.

Rules that keep just one optimum keep one of the rounded graph. So they are used only once the
rounding error is negligible beside every value that the node could improve the incumbent to.
Until then states are dropped by their bounds alone. Merges cancel or fix large coefficients,
and what is left of the exact graph can then be rounded more finely.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...anneal.problems.exact_numbers import Numbers
from .conflicts import ConflictGraph
from .precision import Precision
from .scale import Scale, rounded, shortened, unrounded
from .spins import Literals, SpinTerms
from .visit import BEYOND, Node

Terms = SpinTerms | ConflictGraph
STALE_START = 16
"""A relaxation's prices are of no use in a unit that is so many times finer."""


class Rough(NamedTuple):
    """A node whose rounding may matter."""

    node: Node
    least: Fraction
    """A bound on its values, with lower being better."""
    unit: Fraction
    """Of its parent's scale."""
    is_root: bool = False


class Rescaled(NamedTuple):
    """A node that keeps the rounding of an ancestor. A bare `Node` keeps that of the instance."""

    node: Node
    ancestor: Literals


AnyNode = Node | Rough | Rescaled


class Rounding(NamedTuple):
    """A node's graph in whole numbers."""

    node: Node
    graph: Any
    scale: Scale
    cutoff: int
    """The least cost that the search does not want."""
    ancestor: Literals | None = None
    least: Fraction | None = None
    """That of a `Rough` node. It is None if the rounding error is negligible."""

    @property
    def error(self) -> int:
        """What the search has to allow for."""
        return 0 if self.least is None else self.scale.error

    def child(self, node: Node, bound: int) -> AnyNode:
        if self.least is not None:
            return Rough(node, max(self.least, self.scale.least_value(bound)), self.scale.unit)
        return node if self.ancestor is None else Rescaled(node, self.ancestor)


class Rescaler:
    """`terms_of` builds the instance from whole coefficients, with costs `2**bits` times finer."""

    def __init__(
        self, coefficients: Numbers, terms_of: Callable[[Numbers], Terms], bits: int
    ) -> None:
        self._coefficients, self._terms_of, self._bits = coefficients, terms_of, bits
        scale, whole = rounded(coefficients)
        self.scale, self.graph = scale.finer(bits), terms_of(whole).graph()
        self.precision = Precision.of(coefficients, self.scale)

    def root(self) -> AnyNode:
        node = Node.root(self.graph.size)
        if not self.scale.error:
            return node
        return Rough(node, self.scale.least_value(self.graph.floor), self.scale.unit, is_root=True)

    def round(self, given: AnyNode, wanted: Callable[[Fraction], bool]) -> Rounding:
        """`wanted` says whether a value beats the cutoff."""
        if isinstance(given, Node):
            graph = self.graph.merged(given.into)
            return Rounding(given, graph, self.scale, _cutoff(self.scale, wanted))
        if isinstance(given, Rough):
            return self._round_rough(given, wanted)
        node, ancestor = given
        scale, graph = self._rounded_anew(ancestor)
        onward = np.empty(graph.size, np.int32)
        onward[ancestor >> 1] = node.into ^ (ancestor & 1)
        return Rounding(node, graph.merged(onward), scale, _cutoff(scale, wanted), ancestor)

    def _round_rough(self, rough: Rough, wanted: Callable[[Fraction], bool]) -> Rounding:
        node, least, unit, _ = rough
        cutoff = _cutoff(self.scale, wanted)
        if self._is_fine(self.scale, self.scale.least_value(cutoff)):
            scale, graph, ancestor = self.scale, self.graph.merged(node.into), None
        else:
            (scale, graph), ancestor = self._rounded_anew(node.into), node.into
            cutoff = _cutoff(scale, wanted)
        if not unit / STALE_START < scale.unit < unit * STALE_START:
            node = node._replace(start=None)
        least = max(least, scale.least_value(graph.floor))
        nearest_to_zero = max(least, -scale.least_value(cutoff) - scale.tolerance, Fraction(0))
        settled = self._is_fine(scale, nearest_to_zero)
        return Rounding(node, graph, scale, cutoff, ancestor, None if settled else least)

    def _is_fine(self, scale: Scale, value: Fraction) -> bool:
        return bool(scale.tolerance <= self.precision.tolerance_at(value))

    @cached_property
    def _exact(self) -> tuple[Fraction, Terms]:
        scale, whole = unrounded(self._coefficients)
        return scale.finer(self._bits).unit, self._terms_of(whole)

    def _rounded_anew(self, into: Literals) -> tuple[Scale, Any]:
        unit, exact = self._exact
        left = exact.merged(into)
        scale, weights = shortened(left.weights, left.constant, unit)
        return scale, replace(left, weights=weights, constant=0).graph()


def _cutoff(scale: Scale, wanted: Callable[[Fraction], bool]) -> int:
    costs = range(-BEYOND, BEYOND)
    return bisect_left(costs, True, key=lambda cost: not wanted(scale.least_value(cost))) - BEYOND
