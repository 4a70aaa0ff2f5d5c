"""The dominance method's step: bound a node, probe its candidates, and branch.

A node holds the monomials that extend its imposed columns with candidates. A candidate in the
chain of an imposed column takes that column's place, and so adds nothing to the degree.
"""

from typing import Any

import numpy as np

from pebblpy.compiled import Search, Words, cutoff, enumerating, kernel, offer, promising, push

from .bits import (
    WEIGHT_BITS,
    Indices,
    copy,
    has,
    inlined,
    inner,
    members,
    size,
    toggle,
    weigh_columns,
)
from .cancellation import cancel
from .frames import Frame, build_frame
from .repeats import is_repeat
from .workspace import EMPTY_COVER, HINT, MAX_CHILDREN, ROOT, SIGN, Workspace, sets_of

REBOUND_SHARE = 0.85
"""A node is worth bounding again once no more than this share of its candidates is left."""


@kernel(allocates=False, error_model="numpy")
def expand(data: Any, node: Words, search: Search) -> None:
    work = Workspace(*data)
    if node[SIGN] == ROOT or node[SIGN] == EMPTY_COVER:
        _expand_special(work, node, search)
        return
    choices = _survey_chains(work, node)
    if enumerating(search) and _repeats(work, node, work.sets[0]):
        return

    frame = build_frame(work, node, enumerating(search))
    weights, floor = frame.table[0], _floor(work, search)
    residual = work.residual[: frame.weighted]
    copy(weights, residual)
    bound = frame.base + _total(residual[: frame.positives])
    if bound > floor and choices > 1:  # plain sums settle a last choice exactly
        bound -= cancel(frame.table, frame.positives, residual, bound - floor, work.line)
    if bound <= floor:
        return

    live, spared = _probe(work, node, frame, bound - floor, enumerating(search))
    node[HINT] = frame.hint
    children = 0
    while live > REBOUND_SHARE * frame.columns and children < MAX_CHILDREN:
        position = _choose(work, live)
        child = work.children[children]
        copy(node, child)
        child_bound = _impose(work, child, frame, position, live, spared, search)
        work.child_bounds[children] = child_bound * work.unit
        children += size(sets_of(child).candidates) > 0
        live = _forbid(work, node, frame, position, live)

    if live:
        sets_of(node).candidates[:] = 0
        for index in range(live):
            toggle(sets_of(node).candidates, work.column_at[work.live[index]])
        push(search, bound * work.unit, node)
    for index in range(children - 1, -1, -1):
        push(search, work.child_bounds[index], work.children[index])


@inlined
def _expand_special(work: Workspace, node: Words, search: Search) -> None:
    if node[SIGN] == EMPTY_COVER:
        offer(search, 0.0, node)
        return
    offer(search, abs(_total(work.root_table[0])) * work.unit, node)
    if work.limit:
        copy(work.all_columns, sets_of(node).candidates)
        for sign in (EMPTY_COVER, -1, 1):
            node[SIGN] = sign
            push(search, 0.0 if sign == EMPTY_COVER else 2.0**WEIGHT_BITS * work.unit, node)


@inlined
def _floor(work: Workspace, search: Search) -> int:
    """The cutoff in units of weight, less what rounding it may have cost."""
    return max(-1, int(min(max(cutoff(search) / work.unit, -1.0), 2.0 ** (WEIGHT_BITS + 1))) - 1024)


@inner
def _total(weights: Words) -> int:
    total = 0
    for row in range(len(weights)):
        total += weights[row]
    return total


@inlined
def _survey_chains(work: Workspace, node: Words) -> int:
    """List the candidates and their chains, and return how many more a monomial can take.

    It leaves in the first scratch set the imposed columns that no candidate can replace.
    """
    settled = work.sets[0]
    copy(sets_of(node).imposed, settled)
    columns = members(sets_of(node).candidates, work.column_at)
    for position in range(columns):
        work.chain_at[position] = work.chain[work.column_at[position]]
        work.holder[work.chain_at[position]] = -1
    for index in range(members(settled, work.live)):
        work.holder[work.chain[work.live[index]]] = work.live[index]
    if not work.limited:
        return columns
    for position in range(columns):
        holder = work.holder[work.chain_at[position]]
        if holder >= 0 and has(settled, holder):
            toggle(settled, holder)
    return work.limit - size(settled)


@inlined
def _repeats(work: Workspace, node: Words, settled: Words) -> bool:
    witnesses = settled if work.limited else sets_of(node).forbidden
    imposed, rows = sets_of(node).imposed, len(work.rows)
    return is_repeat(work.satisfying, rows, imposed, witnesses, work.limited, work.covers)


@inlined
def _probe(
    work: Workspace, node: Words, frame: Frame, slack: int, keep_dominated: bool
) -> tuple[int, Indices]:
    """List the candidates that can still help. Return their number and the uncancelled rows."""
    table, residual = frame.table, work.residual[: frame.weighted]
    count = np.uint64(0)
    for row in range(frame.weighted):
        work.rows[count] = row
        count += np.uint64(residual[row] != 0)
    positives = 0
    for row in range(frame.positives):
        positives += residual[row] != 0
    spared = work.rows[:positives]
    uncancelled, unshed = _total(residual[: frame.positives]), _total(residual[frame.positives :])
    weigh_columns(table, frame.columns, residual, spared, uncancelled, work.lost)
    weigh_columns(table, frame.columns, residual, work.rows[positives:count], -unshed, work.shed)

    # A candidate must uncover a negative row, or in an enumeration any row.
    useful = work.sets[0]
    for line in range(1, len(table)):
        violated, union = table[line, 0 if keep_dominated else frame.positives :], 0
        for row in range(len(violated)):
            union |= violated[row]
        useful[line - 1] = union
    live = 0
    for position in range(frame.columns):
        work.live[np.uint64(live)] = position
        live += has(useful, position) & (work.lost[position] < slack)
    if work.limited:
        live = _probe_degree(work, work.limit - size(sets_of(node).imposed), live, slack + unshed)
    return live, spared


@inlined
def _probe_degree(work: Workspace, spare: int, live: int, surplus: int) -> int:
    """Drop the candidates that leave too much negative weight for the few others to shed.

    `surplus` is by how much the node's own monomial beats the cutoff, and is seldom positive.
    """
    by_new_chain = by_held_chains = 0.0
    for index in range(live):
        position = work.live[index]
        if work.holder[work.chain_at[position]] < 0:
            by_new_chain = max(by_new_chain, -work.shed[position])
        elif _ends_chain(work, index, live):
            by_held_chains -= work.shed[position]
    kept = 0
    for index in range(live):
        work.live[kept] = position = work.live[index]
        others = by_held_chains + spare * by_new_chain
        if work.holder[work.chain_at[position]] < 0:
            others -= by_new_chain + work.shed[position]
        kept += others * (1 + 1e-14) + 1024 > work.lost[position] - surplus
    return kept


@inlined
def _ends_chain(work: Workspace, index: int, live: int) -> bool:
    chain = work.chain_at[work.live[index]]
    return bool(index + 1 == live or work.chain_at[work.live[index + 1]] != chain)


@inlined
def _choose(work: Workspace, live: int) -> int:
    """Branch where imposing sheds much negative weight, and forbidding cuts a chain short."""
    best, best_score = 0, -1.0
    chain, cut = -1, 0
    for index in range(live - 1, -1, -1):
        position = work.live[np.uint64(index)]
        cut = cut + 1 if work.chain_at[position] == chain else 1
        chain = work.chain_at[position]
        score = (1.0 - work.shed[position]) ** 4 * cut
        if score > best_score:
            best, best_score = position, score
    return best


@inlined
def _impose(
    work: Workspace,
    child: Words,
    frame: Frame,
    position: int,
    live: int,
    spared: Indices,
    search: Search,
) -> int:
    """Turn a copy of the node into the child that imposes a candidate, and return its bound.

    The cancellation holds for the rows that stay covered, so the child is probed right here.
    """
    imposed, candidates = sets_of(child).imposed, sets_of(child).candidates
    chain = work.chain_at[position]
    if work.holder[chain] >= 0:
        toggle(imposed, work.holder[chain])
    toggle(imposed, work.column_at[position])

    weights, violated, bit = frame.table[0], frame.table[1 + (position >> 6)], 1 << (position & 63)
    value = bound = frame.base
    for row in range(frame.weighted):
        value += 0 if violated[row] & bit else weights[row]
    if value >= 0 and promising(search, value * work.unit):  # noqa: SIM102
        if not (enumerating(search) and _repeats(work, child, imposed)):
            offer(search, value * work.unit, child)

    count = np.uint64(0)
    for index in range(len(spared)):
        work.other_rows[count] = row = spared[index]
        stays = violated[row] & bit == 0
        bound += work.residual[row] * stays
        count += np.uint64(stays)
    rows = work.other_rows[:count]
    weigh_columns(frame.table, frame.columns, work.residual, rows, bound - frame.base, work.lost)

    slack, full = bound - _floor(work, search), work.limited and size(imposed) == work.limit
    candidates[:] = 0
    for index in range(live):
        other = work.live[index]
        if work.chain_at[other] == chain:
            allowed = other > position
        else:
            allowed = not full or work.holder[work.chain_at[other]] >= 0
        column = work.column_at[other]
        candidates[column >> 6] |= np.int64(allowed & (work.lost[other] < slack)) << (column & 63)
    return bound


@inlined
def _forbid(work: Workspace, node: Words, frame: Frame, position: int, live: int) -> int:
    """Drop a candidate and those that imply it, which the child that imposed it still has."""
    toggle(sets_of(node).forbidden, work.column_at[position])
    implying, table = work.sets[0], frame.table
    violated, bit = table[1 + (position >> 6)], 1 << (position & 63)
    for line in range(1, len(table)):
        others, common = table[line], -1
        if work.limited:  # two literals would then stand for one, so go by the chain alone
            common = 0
        else:
            for row in range(len(violated)):
                common &= others[row] if violated[row] & bit else -1
        implying[line - 1] = common
    kept = 0
    for index in range(live):
        work.live[np.uint64(kept)] = other = work.live[index]
        later_in_chain = (work.chain_at[other] == work.chain_at[position]) & (other >= position)
        kept += not (later_in_chain | has(implying, other))
    return kept
