"""The compiled depth-first loop, and the functions that an expansion step calls.

Inside, as everywhere in the engine, smaller is better: `sign` converts a problem's values.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .jit import kernel

Words = NDArray[np.int64]

STATE = np.dtype(
    [
        ("sign", np.float64),
        ("cutoff", np.float64),
        ("absolute_margin", np.float64),  # a better solution must win by this
        ("relative_margin", np.float64),  # ... and by this share of its rival's value
        ("telling_cost", np.float64),  # a solution below this may move an enumeration's cutoff
        ("bound", np.float64),  # of the node being expanded
        ("depth", np.int64),  # of the node being expanded
        ("stacked", np.int64),
        ("found", np.int64),
        ("enumerating", np.bool_),
        ("overflowed", np.bool_),
        ("must_report", np.bool_),
        ("probing", np.bool_),
    ],
    align=True,
)


class Search(NamedTuple):
    """The loop's memory. A step only hands it to the functions below."""

    state: Any
    nodes: Words
    bounds: NDArray[np.float64]
    depths: Words
    solutions: Words
    values: NDArray[np.float64]


@kernel(allocates=False, forceinline=True)
def cutoff(search: Search) -> float:
    """The value that a solution or a bound must strictly beat, with all tolerances applied."""
    return float(search.state.sign * search.state.cutoff)


@kernel(allocates=False, forceinline=True)
def promising(search: Search, value: float) -> bool:
    """Whether a bound or a solution's value beats the cutoff."""
    if np.isnan(value):
        raise ValueError("the expansion step computed a bound or a value that is NaN")
    return bool(search.state.sign * value < search.state.cutoff)


@kernel(allocates=False, forceinline=True)
def enumerating(search: Search) -> bool:
    """Whether solutions besides the best are wanted, so that dominated ones must be kept."""
    return bool(search.state.enumerating)


@kernel(allocates=False, forceinline=True)
def push(search: Search, bound: float, child: Words) -> None:
    """Copy a child onto the stack if its bound is promising. The last one is searched first."""
    state = search.state
    if not promising(search, bound):
        return
    if state.stacked == len(search.bounds):
        state.overflowed = True
        return
    _copy_to_row(child, search.nodes, state.stacked)
    search.bounds[state.stacked] = max(state.sign * bound, state.bound)
    search.depths[state.stacked] = state.depth + 1
    state.stacked += 1


@kernel(allocates=False, forceinline=True)
def offer(search: Search, value: float, solution: Words) -> None:
    """Copy out a feasible solution if its value is promising. That may move the cutoff."""
    state = search.state
    if not promising(search, value):
        return
    cost = state.sign * value
    if not state.enumerating:
        state.found = 0
        state.cutoff = cost - max(state.absolute_margin, state.relative_margin * abs(cost))
    elif cost < state.telling_cost or 2 * state.found >= len(search.values):
        state.must_report = True
    if state.found == len(search.values):
        state.overflowed = True
        return
    _copy_to_row(solution, search.solutions, state.found)
    search.values[state.found] = value
    state.found += 1


@kernel(allocates=False, forceinline=True)
def _copy_to_row(words: Words, table: Words, row: int) -> None:
    if len(words) < table.shape[1]:
        raise ValueError("the expansion step passed a child or a solution with too few words")
    for word in range(table.shape[1]):
        table[row, word] = words[word]


@kernel(allocates=False)
def _turn_to_last_child(search: Search, slot: int) -> bool:
    """Reverse the children, which lie from `slot` up. Returns whether a probe goes on."""
    nodes, bounds, top = search.nodes, search.bounds, search.state.stacked - 1
    for low in range(slot, (slot + top + 1) // 2):
        high = top - (low - slot)
        bounds[low], bounds[high] = bounds[high], bounds[low]
        for word in range(nodes.shape[1]):
            nodes[low, word], nodes[high, word] = nodes[high, word], nodes[low, word]
    return bool(top > slot and bounds[top] < search.state.cutoff)


@kernel(allocates=False)
def run_slice(
    step: Callable[[Any, Words, Search], None],
    data: Any,
    search: Search,
    node: Words,
    backup: Words,
    budget: int,
) -> int:
    """Expand up to `budget` nodes from the stack, and return how many that was.

    It returns early when a solution may move an enumeration's cutoff, since only the repository
    can tell a duplicate, and when a buffer overflows, with that node back on the stack.
    A probe follows only last children, as `Explorer.follow_spine` says.
    """
    state = search.state
    expanded = 0
    while state.stacked > 0 and expanded < budget:
        state.stacked -= 1
        slot = state.stacked
        state.bound, state.depth = search.bounds[slot], search.depths[slot]
        if state.bound >= state.cutoff:
            continue
        for word in range(len(node)):
            node[word] = backup[word] = search.nodes[slot, word]
        step(data, node, search)
        if state.overflowed:
            _copy_to_row(backup, search.nodes, slot)
            search.bounds[slot], search.depths[slot] = state.bound, state.depth
            state.stacked = slot + 1
            break
        expanded += 1
        if (state.probing and not _turn_to_last_child(search, slot)) or state.must_report:
            break
    return expanded
