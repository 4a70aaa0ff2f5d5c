"""Compiled probes of a formula. Literal 2v is the variable v, and 2v + 1 is its negation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

Integers = NDArray[np.int64]


class Incidence(NamedTuple):
    """The literals of each clause, and the clauses of each literal."""

    clause_starts: Integers
    literals: Integers
    literal_starts: Integers
    clauses: Integers


@kernel(allocates=False)
def _propagate(
    formula: Incidence, trail: Integers, start: int, end: int, is_true: Integers, alive: Integers
) -> int:
    """Follow the literals of ``trail[start:end]``. Gives the new end, or -1 at a conflict."""
    while start < end:
        false = trail[start] ^ 1
        start += 1
        for at in range(formula.literal_starts[false], formula.literal_starts[false + 1]):
            clause = formula.clauses[at]
            alive[clause] -= 1
            if alive[clause] == 0:
                return -1
            if alive[clause] == 1:
                for place in range(
                    formula.clause_starts[clause], formula.clause_starts[clause + 1]
                ):
                    literal = formula.literals[place]
                    if not is_true[literal] and not is_true[literal ^ 1]:
                        is_true[literal], trail[end] = 1, literal
                        end += 1
    return end


@kernel(allocates=False)
def dive(
    formula: Incidence,
    decisions: Integers,
    trail: Integers,
    is_true: Integers,
    alive: Integers,
    assigned: Integers,
) -> int:
    """Make these literals true in turn, with unit propagation, until a conflict.

    `alive` starts as the clauses' lengths. Gives the number of decisions that met no conflict,
    and sets `assigned` to the number of variables that had a value after each.
    """
    depth = end = 0
    for literal in decisions:
        if not is_true[literal] and not is_true[literal ^ 1]:
            is_true[literal], trail[end] = 1, literal
            end = _propagate(formula, trail, end, end + 1, is_true, alive)
            if end < 0:
                break
            assigned[depth] = end
            depth += 1
    return depth


@kernel(allocates=False)
def _least_damage(formula: Incidence, clause: int, support: Integers) -> tuple[int, int, int]:
    """The literal of a false clause that falsifies the fewest others; how many; the work done."""
    best, least, work = 0, len(support) + 1, 0
    for place in range(formula.clause_starts[clause], formula.clause_starts[clause + 1]):
        literal, damage = formula.literals[place], 0
        for at in range(
            formula.literal_starts[literal ^ 1], formula.literal_starts[(literal ^ 1) + 1]
        ):
            damage += support[formula.clauses[at]] == 1
            work += 1
        if damage < least:
            best, least = literal, damage
        work += 1
    return best, least, work


@kernel(allocates=False)
def walk(
    formula: Incidence,
    support: Integers,
    false: Integers,
    count: int,
    places: Integers,
    draws: NDArray[np.float64],
    budget: int,
) -> tuple[int, int, int, float]:
    """WalkSAT, for a step for each row of `draws`, or until it has visited `budget` literals.

    `support` counts each clause's true literals. ``false[:count]`` lists those that have none, and
    `places` says where. Gives the fewest false clauses, the step that reached them, the first step
    that did not improve, and the mean number of false clauses.
    """
    best, best_step, stalled, total, step = count, 0, 0, 0, 0
    while count and step < len(draws) and budget > 0:
        clause = false[int(draws[step, 0] * count)]
        literal, damage, work = _least_damage(formula, clause, support)
        if damage and draws[step, 1] < 0.5:
            start, end = formula.clause_starts[clause], formula.clause_starts[clause + 1]
            literal = formula.literals[start + int(2 * draws[step, 1] * (end - start))]
        for at in range(formula.literal_starts[literal], formula.literal_starts[literal + 1]):
            clause = formula.clauses[at]
            support[clause] += 1
            work += 1
            if support[clause] == 1:
                count -= 1
                false[places[clause]], places[false[count]] = false[count], places[clause]
        for at in range(
            formula.literal_starts[literal ^ 1], formula.literal_starts[(literal ^ 1) + 1]
        ):
            clause = formula.clauses[at]
            support[clause] -= 1
            if support[clause] == 0:
                false[count], places[clause] = clause, count
                count += 1
        step, budget, total = step + 1, budget - work, total + count
        if count < best:
            best, best_step = count, step
        elif not stalled:
            stalled = step
    return best, best_step, stalled, total / max(step, 1)
