"""Knapsack as a compiled problem."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np

from pebblpy import InputError, context
from pebblpy.checks import numbers_below
from pebblpy.compiled import CompiledProblem, Words

from .core import build_core
from .expansion import step
from .instance import Instance
from .nodes import TAKEN, base_node, taken_items
from .scaling import scale
from .start import start_nodes

TABLE_STATES = 2**21
MOST_STARTS = 1000

Packing = tuple[int, ...]
"""The items that are taken, in rising order and counted from 0."""


class Knapsack(CompiledProblem[Packing]):
    """Find the most valuable items that fit. Each of the `table_states` takes 16 bytes."""

    sense = "maximize"
    step = staticmethod(step)
    node_format = 1

    def __init__(self, instance: Instance, table_states: int = TABLE_STATES) -> None:
        self.instance = instance
        items = scale(instance)
        order, self._core = build_core(items, max(table_states, 0))
        self._items = np.array(instance.usable, np.int64)[order]
        self._base = base_node(self._core, items.capacity)
        self.solution_words = len(self._base) - TAKEN
        self.tolerance = self._value_error = items.value_error

    def root(self) -> Words:
        return self._base

    def workspace(self) -> tuple[Any, ...]:
        return tuple(self._core), self._base.copy()

    def decode(self, value: float, words: Words) -> tuple[float, Packing]:
        return self._solution(words)

    def initial_solutions(self) -> Iterator[tuple[float, Packing]]:
        search = context()
        for node in islice(start_nodes(self._core, self._base), MOST_STARTS):
            value, packing = self._solution(node[TAKEN:])
            if not search.promising(value):
                return
            yield value, packing
            if not search.seconds_left:
                return

    def checked_solution(self, value: float, solution: Any) -> tuple[float, Packing]:
        """Takes any collection of item numbers."""
        instance = self.instance
        packing = tuple(sorted(numbers_below(len(instance.weights), solution, "item")))
        for item, following in pairwise(packing):
            if item == following:
                raise InputError(f"item {item} is taken twice. List the items' numbers, from 0")
        if (excess := instance.weight_of(packing) - instance.capacity) > 0:
            raise InputError(f"the items weigh {float(excess):g} more than the capacity")
        return instance.value_of(packing), packing

    def most_rounding_error(self, value: float) -> float:
        return self._value_error

    def fingerprint(self) -> Any:
        """With the order and the base solution, since nodes are written in terms of those."""
        instance = self.instance
        return instance.capacity, instance.weights, instance.values, self._items, self._base

    def warm_up(self) -> None:
        tiny = Knapsack(Instance(3, weights=[2, 3], values=[3, 4]), table_states=0)
        list(start_nodes(tiny._core, tiny._base))

    def _solution(self, bits: Words) -> tuple[float, Packing]:
        packing = tuple(np.sort(self._items[taken_items(bits)]).tolist())
        return self.instance.value_of(packing), packing
