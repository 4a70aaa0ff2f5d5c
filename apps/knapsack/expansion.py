"""The expansion step: choose the outermost flip, which leaves a smaller core free."""

from typing import Any

from pebblpy.compiled import Search, Words, enumerating, kernel, offer, promising, push

from .bounds import HOPELESS, complete, flipped, load_of, priced_bound, tabled, tabled_bound
from .core import NO_ITEM, Core
from .nodes import FIRST, FREE, OWED, TAKEN, VALUE, fits, flip


@kernel(allocates=False)
def step(data: Any, node: Words, search: Search) -> None:
    """Find the innermost flip that is worth trying, and push it above the flips beyond it."""
    core, scratch = Core(*data[0]), data[1]
    load, free = load_of(node), node[FREE]
    first = _settle_centre(core, node, scratch, search) if node[FIRST] == NO_ITEM else node[FIRST]
    for item in range(max(first, node[OWED]), free):
        if not _wanted(core, search, priced_bound(core, load, free, item)):
            return
        after = flipped(core, load, item)
        bound = priced_bound(core, after, item, NO_ITEM)
        if tabled(core, item) == item and _wanted(core, search, bound):
            bound = tabled_bound(core, after, item)
        if _wanted(core, search, bound):
            _branch(core, node, item, bound, search)
            return


@kernel(allocates=False, forceinline=True)
def _settle_centre(core: Core, node: Words, scratch: Words, search: Search) -> int:
    """Deal with the flips that the tables cover. Returns the first item left to branch on."""
    centre = tabled(core, node[FREE])
    best = tabled_bound(core, load_of(node), centre)
    if _wanted(core, search, best):
        for word in range(len(node)):
            scratch[word] = node[word]
        if not enumerating(search):
            complete(core, scratch, centre)
        if fits(core, scratch):
            offer(search, _value(core, scratch[VALUE]), scratch[TAKEN:])
        elif fits(core, node):  # the tables ignore the last digits of long weights
            offer(search, _value(core, node[VALUE]), node[TAKEN:])
    return 0 if _wanted(core, search, best) else centre


@kernel(allocates=False, forceinline=True)
def _branch(core: Core, node: Words, item: int, bound: int, search: Search) -> None:
    if item + 1 < node[FREE]:
        node[FIRST] = item + 1
        beyond = priced_bound(core, load_of(node), node[FREE], item + 1)
        if _wanted(core, search, beyond):
            push(search, _value(core, beyond), node)
    flip(core, node, item)
    node[FREE], node[FIRST] = item, NO_ITEM
    if not enumerating(search):
        # Some optimum never makes a flip while it leaves out a better one.
        node[OWED] = max(node[OWED] if node[OWED] < item else NO_ITEM, core.better_flips[item])
    push(search, _value(core, bound), node)


@kernel(allocates=False, forceinline=True)
def _wanted(core: Core, search: Search, bound: int) -> bool:
    return bound > HOPELESS and promising(search, _value(core, bound))


@kernel(allocates=False, forceinline=True, error_model="numpy")
def _value(core: Core, units: int) -> float:
    """Dividing rounds once, as a solution's value is rounded, where 3 * 0.1 would not be 0.3."""
    numerator, denominator = core.value_unit
    return units * numerator if denominator == 1 else units * numerator / denominator
