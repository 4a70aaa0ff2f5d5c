"""An expansion as plain data, which can be compared with one from any process."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from .. import codec
from .expansion import Expander, Expansion
from .walk import shortened

NOISE = 1e-9
"""A sum that is taken in another order may differ by this share."""


class Listing(NamedTuple):
    contents: list[bytes]
    shown: Any


class Outcome(NamedTuple):
    bound: float | None
    values: list[float]
    solutions: Listing
    identities: Listing
    children: Listing

    @classmethod
    def of(
        cls, expander: Expander, expansion: Expansion, show: Callable[[Any], Any] = list
    ) -> "Outcome":
        def listing(compared: list[Any], shown: list[Any]) -> Listing:
            return Listing([*map(codec.content, compared)], show(shown))

        found, nodes = expansion.solutions, [child.node for child in expansion.children]
        return cls(
            expansion.bound,
            sorted(value for value, _ in found),
            listing([solution for _, solution in found], [*map(tuple, found)]),
            listing(expansion.identities, expansion.identities),
            listing([*map(expander.pack, nodes)], nodes),
        )

    def difference(self, other: "Outcome", arrange: Callable[[Any], Any] = list) -> str:
        """The first thing that differs, but for identities, in words. Empty if nothing does."""
        if not _close(self.bound, other.bound):
            return f"its bound {contrast(self.bound, other.bound)}"
        for name in "solutions", "children":
            ours, theirs = getattr(self, name), getattr(other, name)
            if arrange(ours.contents) != arrange(theirs.contents):
                return f"its list of {name} {contrast(ours.shown, theirs.shown)}"
        if not all(map(_close, self.values, other.values)):
            return f"its list of values {contrast(self.values, other.values)}"
        return ""


def contrast(first: Any, second: Any) -> str:
    return f"changes from {shortened(first)} to {shortened(second)}"


def _close(first: float | None, second: float | None) -> bool:
    if first == second or first is None or second is None:
        return first == second
    return math.isclose(first, second, rel_tol=NOISE, abs_tol=NOISE**2)
