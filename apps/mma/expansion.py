"""The dominance method's step: bound a node, probe its candidates, and branch.

A node holds the monomials that extend its imposed columns with candidates. A candidate in the
chain of an imposed column takes that column's place, and so adds nothing to the degree.
"""

from typing import Any

from pebblpy.compiled import Search, Words, cutoff, enumerating, kernel, offer, promising, push

from .bits import WEIGHT_BITS, copy, inlined, size, toggle, total
from .branching import choose, forbid, impose, rate_candidates
from .cancellation import cancel
from .frames import build_frame
from .probing import probe, probe_child, survey_chains
from .repeats import is_repeat
from .workspace import EMPTY_COVER, HINT, MAX_CHILDREN, ROOT, SIGN, Workspace, sets_of

REBOUND_SHARE, LIMITED_REBOUND_SHARE = 0.75, 0.85
"""A node is worth bounding again once no more than this share of its candidates is left."""


@kernel(allocates=False, error_model="numpy")
def expand(data: Any, node: Words, search: Search) -> None:
    work = Workspace(*data)
    if node[SIGN] == ROOT or node[SIGN] == EMPTY_COVER:
        _expand_special(work, node, search)
        return
    settled = work.sets[0]
    choices = survey_chains(work, node, settled)
    if enumerating(search) and _repeats(work, node, settled):
        return

    frame = build_frame(work, node, enumerating(search))
    residual, floor = work.residual[: frame.weighted], _floor(work, search)
    copy(frame.table[0], residual)
    bound = frame.base + total(residual[: frame.positives])
    if bound > floor and choices > 1:  # for a last choice, probing is exact without cancelling
        bound -= cancel(frame.table, frame.positives, residual, bound - floor, work.line)
    if bound <= floor:
        return

    live, uncancelled = probe(work, node, frame, bound - floor, enumerating(search))
    rate_candidates(work, frame.columns, bound - floor)
    node[HINT] = frame.hint
    children = 0
    for _ in range(MAX_CHILDREN):
        if live <= (LIMITED_REBOUND_SHARE if work.limited else REBOUND_SHARE) * frame.columns:
            break
        position, child = choose(work, live), work.children[children]
        copy(node, child)
        _offer_monomial(work, child, impose(work, child, frame, position), search)
        floor = _floor(work, search)
        child_bound = probe_child(work, child, frame, position, live, uncancelled, floor)
        work.child_bounds[children] = child_bound * work.unit
        children += size(sets_of(child).candidates) > 0
        live = forbid(work, node, frame, position, live)

    _push_remainder(work, node, live, bound, search)
    for index in range(children - 1, -1, -1):
        push(search, work.child_bounds[index], work.children[index])


@inlined
def _expand_special(work: Workspace, node: Words, search: Search) -> None:
    if node[SIGN] == EMPTY_COVER:
        offer(search, 0.0, node)
        return
    offer(search, abs(total(work.root_table[0])) * work.unit, node)
    if work.limit:
        copy(work.all_columns, sets_of(node).candidates)
        for sign in (EMPTY_COVER, -1, 1):
            node[SIGN] = sign
            bound = 0 if sign == EMPTY_COVER else _weight_of_class(work, sign)
            push(search, bound * work.unit, node)


@inlined
def _weight_of_class(work: Workspace, sign: int) -> int:
    weight = 0
    for signed in work.root_table[0]:
        weight += max(sign * signed, 0)
    return weight


@inlined
def _floor(work: Workspace, search: Search) -> int:
    """The cutoff in units of weight, less what rounding it may have cost.

    Negative values are never wanted, since the other sign's search has them.
    """
    units = min(max(cutoff(search) / work.unit, 0.0), 2.0 ** (WEIGHT_BITS + 1))
    return max(-1, int(units) - 1024)


@inlined
def _repeats(work: Workspace, node: Words, settled: Words) -> bool:
    sets, rows = sets_of(node), len(work.rows)
    witnesses = settled if work.limited else sets.forbidden
    return is_repeat(work.satisfying, rows, sets.imposed, witnesses, work.limited, work.covers)


@inlined
def _offer_monomial(work: Workspace, node: Words, value: int, search: Search) -> None:
    wanted = value >= 0 and promising(search, value * work.unit)
    if wanted and not (enumerating(search) and _repeats(work, node, sets_of(node).imposed)):
        offer(search, value * work.unit, node)


@inlined
def _push_remainder(work: Workspace, node: Words, live: int, bound: int, search: Search) -> None:
    if live:
        candidates = sets_of(node).candidates
        candidates[:] = 0
        for index in range(live):
            toggle(candidates, work.column_at[work.live[index]])
        push(search, bound * work.unit, node)
