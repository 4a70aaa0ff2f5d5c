"""From weighted monomials to a model that reads well."""

from collections.abc import Iterable

import numpy as np

from ..mma import Monomial
from .examples import Examples
from .model import Condition, Model, Rule

NEGLIGIBLE_WEIGHT = 1e-12


def build_model(
    votes: Iterable[tuple[Monomial, float]],
    examples: Examples,
    conditions: list[Condition],
    classes: list[str],
    target: str,
) -> Model:
    """A weight above 0 speaks for the second class. Feature `f` is ``conditions[f]``."""
    merged: dict[bytes, tuple[Monomial, float]] = {}
    for monomial, weight in votes:
        cover = examples.covers(monomial).tobytes()
        first, total = merged.get(cover, (monomial, 0.0))
        merged[cover] = first, total + float(weight)

    intercepts = dict.fromkeys(classes, 0.0)
    rules = []
    for monomial, weight in sorted(merged.values(), key=lambda vote: -abs(vote[1])):
        if abs(weight) < NEGLIGIBLE_WEIGHT:
            continue
        label = classes[weight > 0]
        literals = sorted(essential(monomial, examples).literals)
        if literals:
            tests = (~conditions[lit // 2] if lit % 2 else conditions[lit // 2] for lit in literals)
            rules.append(Rule(label, abs(weight), tuple(tests)))
        else:
            intercepts[label] = abs(weight)
    return Model(target, intercepts, tuple(rules))


def essential(monomial: Monomial, examples: Examples) -> Monomial:
    """The monomial without the literals that make no difference to what it covers."""
    covered = np.count_nonzero(examples.covers(monomial))
    for literal in monomial.literals:
        shorter = Monomial(tuple(other for other in monomial.literals if other != literal))
        if np.count_nonzero(examples.covers(shorter)) == covered:
            monomial = shorter
    return monomial
