"""The logistic master problem: the weights and the choice of one class's rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .columns import Bits, Floats
from .examples import Examples, Votes, weighted_sum
from .exchange import exchange_rules
from .features import Literals
from .kernels import compiled
from .penalty import Penalty

Singles = NDArray[np.float32]

LONGEST_STEP = 4.0
NEWTON_STEPS = 3
SETTLED = 0.05
"""A Newton step that moves no weight further than this is the last."""
MOVES = (40, 6, 1)
"""Fewer moves are tried where many at once go beyond what the quadratic model foresees."""
BLOCK = 4096


class Point(NamedTuple):
    """Weights for some rules, and the loss and its derivatives there."""

    rules: list[Literals]
    lengths: Floats
    covers: Bits
    weights: Floats
    scores: Floats
    residuals: Floats
    curvatures: Floats
    objective: float

    @property
    def votes(self) -> Votes:
        return dict(zip(self.rules, self.weights.tolist(), strict=True))


@dataclass(frozen=True)
class Logistic:
    """One class against the rest, whose scores are held fixed."""

    examples: Examples
    members: Bits
    rivals: Floats
    """For each example, the log of the summed odds of the other classes."""
    penalty: Penalty
    most_rules: int

    def start(self, votes: Votes) -> Point:
        rules, weights = list(votes), np.array(list(votes.values()))
        lengths, covers = self.examples.lengths(rules), self.examples.covers(rules)
        return self._settled(self._at(rules, lengths, covers, weights))

    def most_promising(self, point: Point, rules: Sequence[Literals], count: int) -> list[Literals]:
        """The few of many rules that would gain most on their own."""
        if len(rules) <= count:
            return list(rules)
        lengths, covers = self.examples.lengths(rules), self.examples.covers(rules)
        excess = np.abs(_covered_sums(covers, point.residuals)) - self.penalty.slope(lengths)
        merit = excess / np.sqrt(_covered_sums(covers, point.curvatures) + self.penalty.ridge)
        return [rules[index] for index in np.argsort(-merit, kind="stable")[:count]]

    def improve(self, point: Point, candidates: Iterable[Literals]) -> Point:
        """Take in those candidates that lower the objective, in place of others if need be."""
        present = set(point.rules)
        # A lone literal says the same as its complement, and the ridge would reward saying both.
        distinct = dict.fromkeys(r if len(r) != 1 else (r[0] & ~1,) for r in candidates)
        new = [rule for rule in distinct if rule not in present]
        rules = point.rules + new
        wide = point._replace(
            rules=rules,
            lengths=self.examples.lengths(rules),
            covers=np.concatenate([point.covers, self.examples.covers(new)]),
            weights=np.append(point.weights, np.zeros(len(new))),
        )
        quadratic = self._quadratic(wide)
        for moves in MOVES:
            weights = self._solve(wide, quadratic, moves)
            if ((weights != 0) == (wide.weights != 0)).all():
                break
            trial = self._settled(self._at(rules, wide.lengths, wide.covers, weights))
            if trial.objective < point.objective:
                return trial
        return point

    def _settled(self, point: Point) -> Point:
        """Newton's method on the weights, halving a step until it lowers the objective."""
        for _ in range(NEWTON_STEPS):
            step = self._solve(point, self._quadratic(point), moves=0) - point.weights
            while True:
                trial = self._at(point.rules, point.lengths, point.covers, point.weights + step)
                small = np.abs(step).max() < SETTLED
                if trial.objective < point.objective:
                    break
                if small:
                    return point
                step /= 2
            point = trial
            if small:
                break
        return point

    def _solve(self, point: Point, quadratic: tuple[Floats, Floats], moves: int) -> Floats:
        costs = self.penalty.slope(point.lengths), self.penalty.fee * point.lengths
        weights = exchange_rules(*quadratic, point.weights, *costs, self.most_rules, moves)
        limit = np.abs(point.weights) + LONGEST_STEP
        return np.minimum(np.maximum(weights, -limit), limit)

    def _quadratic(self, point: Point) -> tuple[Floats, Floats]:
        """The Hessian, with the ridge, and the right-hand side of Newton's equations."""
        hessian = _gram(point.covers, point.curvatures)
        diagonal = hessian.reshape(-1)[:: len(hessian) + 1]
        diagonal += 1e-6 * diagonal + 1e-6  # more than the rounding of single precision
        pulls = hessian @ point.weights + _covered_sums(point.covers, point.residuals)
        diagonal[1:] += self.penalty.ridge
        return hessian, pulls

    def _at(self, rules: list[Literals], lengths: Floats, covers: Bits, weights: Floats) -> Point:
        """The point with these weights, without the rules that have none."""
        if not weights[1:].all():
            kept = np.append(True, weights[1:] != 0)
            rules = list(compress(rules, kept))
            lengths, covers, weights = lengths[kept], covers[kept], weights[kept]
        scores, counts = weighted_sum(covers, weights), self.examples.weights
        log_odds = scores - self.rivals
        lesser_odds = np.exp(-np.abs(log_odds))
        residuals, curvatures = np.empty((2, len(scores)))
        loss = counts @ np.log1p(lesser_odds)
        loss += _differentiate(log_odds, lesser_odds, self.members, counts, residuals, curvatures)

        penalty = self.penalty
        loss += penalty.slope(lengths) @ np.abs(weights) + penalty.fee * lengths.sum()
        loss += penalty.ridge * (weights[1:] @ weights[1:]) / 2
        return Point(rules, lengths, covers, weights, scores, residuals, curvatures, float(loss))


def _gram(covers: Bits, curvatures: Floats) -> Floats:
    """``covers * curvatures @ covers.T``, from blocks that fit in the cache."""
    gram = np.zeros((len(covers), len(covers)))
    roots = np.sqrt(curvatures).astype(np.float32)
    for start in range(0, len(roots), BLOCK):
        block = np.empty((len(covers), min(BLOCK, len(roots) - start)), np.float32)
        _fill_block(covers, roots, start, block)
        gram += block @ block.T
    return gram


def _covered_sums(covers: Bits, values: Floats) -> Floats:
    sums = np.zeros(len(covers))
    _add_covered_sums(covers, values, sums)
    return sums


@compiled
def _fill_block(covers: Bits, roots: Singles, start: int, block: Singles) -> None:
    for rule in range(len(covers)):
        cover, scale, line = covers[rule, start:], roots[start:], block[rule]
        for row in range(len(line)):
            line[row] = scale[row] * np.float32(cover[row])


@compiled
def _add_covered_sums(covers: Bits, values: Floats, sums: Floats) -> None:
    for rule in range(len(covers)):
        cover, total = covers[rule], 0.0
        for row in range(len(values)):
            total += values[row] * cover[row]
        sums[rule] += total


@compiled
def _differentiate(
    log_odds: Floats,
    lesser_odds: Floats,
    members: Bits,
    counts: Floats,
    residuals: Floats,
    curvatures: Floats,
) -> float:
    """Fill in the derivatives, and return the part of the loss that is linear in the errors."""
    loss = 0.0
    for row in range(len(counts)):
        likelier = 1 / (1 + lesser_odds[row])
        rarer = lesser_odds[row] * likelier
        wrong = (log_odds[row] > 0) != members[row]
        miss = counts[row] * (likelier if wrong else rarer)
        residuals[row] = miss if members[row] else -miss
        curvatures[row] = counts[row] * (likelier * rarer + 1e-6)
        loss += counts[row] * abs(log_odds[row]) * wrong
    return loss
