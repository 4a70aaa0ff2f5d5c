"""Weighted samples of open nodes, thinned so that the few large subtrees are not lost."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from operator import itemgetter
from random import Random
from typing import Any, NamedTuple

BANDS = 8
"""The range of the bounds is cut into so many equal parts."""


class Pick(NamedTuple):
    """An open node that stands for `weight` nodes like it."""

    bound: float
    depth: int
    node: Any
    weight: float = 1.0
    place: int = 0
    """How many nodes left its spine before it."""


def thin(picks: list[Pick], width: int, random: Random) -> list[Pick]:
    """At most `width` of the picks, weighted so that any sum over them is right on average.

    As in Chen's stratified sampling, each kind of node gets an equal part of the sample, however
    rare it is. What tells a subtree's size differs between problems, so there are three
    classifications: by the bound, by the depth, and by the place within a band of bounds. A
    fourth part goes by the sizes that a full binary tree would have, which a deep one needs.
    """
    if len(picks) <= width:
        return picks
    picks = sorted(picks, key=itemgetter(0, 1))
    bands, weights = _bands(picks), [pick.weight for pick in picks]
    shares = zip(
        _equal_shares(weights, [(band, 0) for band in bands]),
        _equal_shares(weights, [(0, pick.depth) for pick in picks]),
        _equal_shares(weights, [(b, pick.place) for b, pick in zip(bands, picks, strict=True)]),
        _binary_tree_shares(picks),
        strict=True,
    )
    # Better bounds tend to have more below them.
    claims = [sum(four) * (BANDS - band) for four, band in zip(shares, bands, strict=True)]
    certain = _certain_from(claims, width)
    # One draw serves all, which spreads the sample evenly over the sorted bounds.
    kept, position = [], random.random()
    for pick, claim in zip(picks, claims, strict=True):
        chance = claim / certain if claim < certain else 1.0
        position += chance
        if position >= 1:
            position -= 1
            kept.append(pick._replace(weight=pick.weight / chance))
    return kept


def _bands(picks: list[Pick]) -> list[int]:
    """For picks in the order of their bounds."""
    best = next((pick.bound for pick in picks if pick.bound > -math.inf), math.inf)
    if not (span := picks[-1].bound - best) > 0:
        return [0] * len(picks)
    parts = BANDS - 1e-6  # the worst bound belongs to the last band
    return [int((pick.bound - best) / span * parts) if pick.bound > best else 0 for pick in picks]


def _equal_shares(weights: list[float], kinds: Sequence[tuple[int, Hashable]]) -> list[float]:
    """Divide 1 equally among the groups, then among each group's kinds, and then by weight."""
    totals: dict[tuple[int, Hashable], float] = defaultdict(float)
    for kind, weight in zip(kinds, weights, strict=True):
        totals[kind] += weight
    kinds_in = Counter(group for group, _ in totals)
    whole = {kind: total * kinds_in[kind[0]] * len(kinds_in) for kind, total in totals.items()}
    return [weight / whole[kind] for kind, weight in zip(kinds, weights, strict=True)]


def _binary_tree_shares(picks: list[Pick]) -> list[float]:
    shallowest = min(pick.depth for pick in picks)
    sizes = [pick.weight * 0.5 ** (pick.depth - shallowest) for pick in picks]
    total = sum(sizes)
    return [size / total for size in sizes]


def _certain_from(claims: list[float], width: int) -> float:
    """The claim that is sure of a place, if the chances of all are to add up to `width`."""
    ascending = sorted(claims)
    rest = sum(ascending)
    while width > 1 and ascending[-1] * width > rest:
        ascending.pop()
        width, rest = width - 1, sum(ascending)
    return rest / width
