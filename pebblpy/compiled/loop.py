"""The compiled depth-first loop, and the functions that an expansion step calls.

Inside, as everywhere in the engine, smaller is better: `sign` converts a problem's values.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import ProblemError
from ..ties import default_tolerance
from .jit import kernel

Words = NDArray[np.int64]

STATE = np.dtype(
    [
        ("sign", np.float64),
        ("cutoff", np.float64),
        ("sharp_cutoff", np.float64),  # without the default tolerance
        ("forgone", np.float64),  # the least bound or cost that has been discarded
        ("tolerance", np.float64),  # the problem's own, or negative if it has none
        ("telling_cost", np.float64),  # a solution below this may move an enumeration's cutoff
        ("bound", np.float64),  # of the node being expanded
        ("depth", np.int64),  # of the node being expanded
        ("stacked", np.int64),
        ("found", np.int64),
        ("enumerating", np.bool_),
        ("within_gap", np.bool_),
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


_default_tolerance = kernel(allocates=False, forceinline=True)(default_tolerance)


@kernel(allocates=False, forceinline=True)
def cutoff(search: Search) -> float:
    """The value that a solution or a bound must strictly beat.

    The step may discard all that does not, so the result's bound is then no tighter than this.
    """
    state = search.state
    state.forgone = min(state.forgone, state.sharp_cutoff)
    return float(state.sign * state.sharp_cutoff)


@kernel(allocates=False, forceinline=True)
def promising(search: Search, value: float) -> bool:
    """Whether a bound or a solution's value beats the cutoff."""
    state = search.state
    cost = state.sign * value
    if cost < state.cutoff:
        return True
    if not cost >= state.forgone:
        if np.isnan(cost):
            raise ValueError("the expansion step computed a bound or a value that is NaN")
        state.forgone = cost
    return False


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
        state.cutoff = state.sharp_cutoff = cost - max(state.tolerance, 0.0)
        if state.tolerance < 0:
            state.cutoff -= _default_tolerance(cost)
        state.must_report = state.within_gap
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
        if words[word] % 1 != 0:  # for integers, this compiles to nothing
            raise ProblemError(
                "the expansion step passed a child or a solution with a fraction. Words are "
                "64-bit integers: pass floats as floats.view(np.int64)"
            )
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

    It returns early when a solution may move the cutoff of an enumeration or a gap, which the
    repository works out, and when a buffer overflows, with that node back on the stack.
    A probe follows only last children, as `Explorer.follow_spine` says.
    """
    state = search.state
    expanded = 0
    while state.stacked > 0 and expanded < budget:
        state.stacked -= 1
        slot = state.stacked
        state.bound, state.depth = search.bounds[slot], search.depths[slot]
        if state.bound >= state.cutoff:
            state.forgone = min(state.forgone, state.bound)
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
