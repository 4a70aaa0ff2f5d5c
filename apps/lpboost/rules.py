"""From weighted conjunctions of literals to a model that reads well."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from .columns import Bits, Values, is_ordered
from .conditions import Condition
from .cuts import Threshold, fineness, round_between
from .dataset import Dataset
from .examples import Votes
from .features import Features
from .model import Model, Rule
from .thresholds import digits, short_threshold

NEGLIGIBLE_WEIGHT = 1e-12

Conditions = tuple[Condition, ...]


def build_model(votes: list[Votes], features: Features, data: Dataset, scale: float) -> Model:
    intercepts = dict.fromkeys(data.classes, 0.0)
    rules = []
    for voted, class_votes in enumerate(votes):
        for conditions, cover, points in _merged(class_votes, features, data):
            # With two classes, a vote against one reads better as a vote for the other.
            is_against = points < 0 and len(votes) == 2
            label, weight = (1 - voted, -points) if is_against else (voted, points)
            if not conditions:
                intercepts[data.classes[label]] += weight
                continue
            covered = data.sample_weights @ cover
            coverage = float(covered / data.sample_weights.sum())
            precision = float(data.sample_weights @ (cover & (data.labels == label)) / covered)
            rules.append(Rule(data.classes[label], weight, conditions, coverage, precision))
    rules.sort(key=lambda rule: (data.classes.index(rule.label), -abs(rule.weight)))
    schema = data.schema.needed_by([each for rule in rules for each in rule.conditions])
    return Model(data.target, intercepts, tuple(rules), schema.kinds, scale, schema)


def _merged(
    votes: Votes, features: Features, data: Dataset
) -> list[tuple[Conditions, Bits, float]]:
    """One entry for each set of training rows that some rules cover."""
    merged: dict[bytes, tuple[Conditions, Bits, float]] = {}
    for literals, weight in votes.items():
        conditions = tuple(features.conditions(literals))
        cover = _cover(conditions, data)
        key = np.packbits(cover).tobytes()
        first, _, total = merged.get(key) or (_simplified(conditions, cover, data), cover, 0.0)
        merged[key] = first, cover, round(total + weight, 15)
    return [each for each in merged.values() if abs(each[2]) > NEGLIGIBLE_WEIGHT and each[1].any()]


def _simplified(conditions: Conditions, cover: Bits, data: Dataset) -> Conditions:
    """Conditions with the same training rows, of which none can be dropped or put more simply."""
    for simpler in _simplifications(conditions, data):
        if np.array_equal(_cover(simpler, data), cover):
            return _simplified(simpler, cover, data)
    return conditions


def _simplifications(conditions: Conditions, data: Dataset) -> Iterator[Conditions]:
    sides = [(conditions[:index], conditions[index + 1 :]) for index in range(len(conditions))]
    yield from (before + after for before, after in sides)
    for condition, (before, after) in zip(conditions, sides, strict=True):
        if condition.or_missing and condition.value != ():
            yield *before, replace(condition, or_missing=False), *after
        if not isinstance(threshold := condition.value, tuple):
            shorter = _shorter(threshold, data.columns[condition.column], before + after, data)
            if shorter is not None:
                yield *before, replace(condition, value=shorter), *after


def _shorter(
    threshold: Threshold, column: Values, others: Conditions, data: Dataset
) -> Threshold | None:
    """A threshold that is simpler to write, and divides the rows that `others` cover alike."""
    if isinstance(threshold, float) and digits(threshold) > 1:
        values = np.asarray(column)[_cover(others, data)]
        low = np.where(values <= threshold, values, -np.inf).max(initial=-np.inf)
        high = np.where(values > threshold, values, np.inf).min(initial=np.inf)
        if np.isfinite(high - low):
            shorter = short_threshold(float(low), float(high))
            return shorter if digits(shorter) < digits(threshold) else None
    if isinstance(threshold, pd.Timestamp | pd.Timedelta) and is_ordered(column):
        seen = column[_cover(others, data)].remove_unused_categories().categories
        if 0 < (at := int((seen <= threshold).sum())) < len(seen):
            rounder = round_between(seen[at - 1], seen[at])
            return rounder if fineness(rounder) < fineness(threshold) else None
    return None


def _cover(conditions: Conditions, data: Dataset) -> Bits:
    holding = (condition.holds(data.columns) for condition in conditions)
    return reduce(np.logical_and, holding, np.ones(len(data), dtype=bool))
