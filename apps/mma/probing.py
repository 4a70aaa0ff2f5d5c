"""Finds the candidates that can still lead to a wanted monomial, and lists them as `live`.

`lost` is the uncancelled positive weight that a candidate would uncover, and `shed` is the
negative weight, as a negative number. Both are rounded down, which errs towards keeping it.
"""

from typing import NamedTuple

import numpy as np

from pebblpy.compiled import Words, lowest_bit

from .bits import (
    Indices,
    copy,
    has,
    inlined,
    members,
    single_bit,
    size,
    toggle,
    total,
    weigh_columns,
)
from .frames import Frame
from .workspace import Workspace, sets_of


class Uncancelled(NamedTuple):
    """The rows that have weight left."""

    positives: Indices
    negatives: Indices


@inlined
def survey_chains(work: Workspace, node: Words, settled: Words) -> int:
    """Note the candidates' columns and chains, and return how many of them a monomial can take.

    Under a degree limit, `settled` becomes the imposed columns that no candidate can replace.
    """
    imposed, candidates, _ = sets_of(node)
    columns = members(candidates, work.column_at)
    for position in range(columns):
        work.chain_at[position] = work.chain[work.column_at[position]]
        work.holder[work.chain_at[position]] = -1
    for index in range(members(imposed, work.live)):
        work.holder[work.chain[work.live[index]]] = work.live[index]
    if not work.limited:
        return columns
    copy(imposed, settled)
    for position in range(columns):
        holder = work.holder[work.chain_at[position]]
        if holder >= 0 and has(settled, holder):
            toggle(settled, holder)
    return work.limit - size(settled)


@inlined
def probe(
    work: Workspace, node: Words, frame: Frame, slack: int, keep_dominated: bool
) -> tuple[int, Uncancelled]:
    """Returns the number of live candidates, and the rows that their weights come from."""
    table, residual = frame.table, work.residual[: frame.weighted]
    count, positives = np.uint64(0), 0
    for row in range(frame.weighted):
        work.rows[count] = row
        count += np.uint64(residual[row] != 0)
        positives += residual[row] > 0
    rows = Uncancelled(work.rows[:positives], work.rows[positives:count])
    positive, negative = total(residual[: frame.positives]), total(residual[frame.positives :])
    weigh_columns(table, frame.columns, residual, rows.positives, positive, work.lost)
    weigh_columns(table, frame.columns, residual, rows.negatives, -negative, work.shed)

    # A candidate must uncover a negative row, or in an enumeration any row.
    useful = work.sets[0, : len(table) - 1]
    for line in range(1, len(table)):
        violated, union = table[line, 0 if keep_dominated else frame.positives :], 0
        for row in range(len(violated)):
            union |= violated[row]
        useful[line - 1] = union
    _narrow(table, residual, rows.negatives, work.lost, useful, slack)
    live = members(useful, work.live)
    if work.limited:
        spare = work.limit - size(sets_of(node).imposed)
        live = _probe_degree(work, spare, live, slack + negative)
    return live, rows


@inlined
def _narrow(
    table: Words, residual: Words, negatives: Indices, lost: Words, live: Words, slack: int
) -> int:
    """Drop from a set of positions those that lose the slack, and return what is left of it.

    A negative row that violates none of the rest stays covered, which takes more of the slack.
    """
    _drop_losers(lost, live, slack)
    while size(live):
        left = slack
        for index in range(len(negatives)):
            row, violated = negatives[index], 0
            for word in range(len(live)):
                violated |= table[1 + word, row] & live[word]
            left += residual[row] * (violated == 0)
        if not _drop_losers(lost, live, left):
            return left
    return 0


@inlined
def _drop_losers(lost: Words, live: Words, slack: int) -> bool:
    dropped = 0
    for word in range(len(live)):
        bits, losers = live[word], 0
        while bits:
            losers |= bits & -bits if lost[np.uint64(64 * word + lowest_bit(bits))] >= slack else 0
            bits &= bits - 1
        live[word] ^= losers
        dropped |= losers
    return dropped != 0


@inlined
def _probe_degree(work: Workspace, spare: int, live: int, surplus: int) -> int:
    """Drop the candidates that leave too much negative weight for the few others to shed.

    `surplus` is by how much the node's own monomial beats the cutoff, and is seldom positive.
    """
    by_new_chain = by_held_chains = 0.0
    previous_chain = -1
    for index in range(live - 1, -1, -1):
        position = work.live[index]
        chain = work.chain_at[position]
        if work.holder[chain] < 0:
            by_new_chain = max(by_new_chain, -work.shed[position])
        elif chain != previous_chain:  # a chain's last column sheds the most
            by_held_chains -= work.shed[position]
        previous_chain = chain
    kept = 0
    for index in range(live):
        work.live[kept] = position = work.live[index]
        is_new = work.holder[work.chain_at[position]] < 0
        most = by_held_chains + (spare - is_new) * by_new_chain - is_new * work.shed[position]
        kept += most * (1 + 1e-14) >= work.lost[position] - surplus  # padded against rounding
    return kept


@inlined
def probe_child(
    work: Workspace,
    child: Words,
    frame: Frame,
    position: int,
    live: int,
    uncancelled: Uncancelled,
    floor: int,
) -> int:
    """Set the candidates of the child that has imposed one, and return its bound.

    The parent's cancellation holds for the rows that stay covered, so this needs no new table.
    """
    table, residual, staying = frame.table, work.residual, work.other_rows
    count, positive = _stay_covered(table, residual, uncancelled.positives, position, staying)
    weigh_columns(table, frame.columns, residual, staying[:count], positive, work.lost)

    imposed, candidates, _ = sets_of(child)
    full = work.limited and size(imposed) == work.limit
    allowed = work.sets[1, : len(table) - 1]
    allowed[:] = 0
    for index in range(live):
        other = work.live[index]
        if work.chain_at[other] == work.chain_at[position]:
            may_join = other > position
        else:
            may_join = not full or work.holder[work.chain_at[other]] >= 0
        allowed[other >> 6] |= np.int64(may_join) << (other & 63)
    count = _stay_covered(table, residual, uncancelled.negatives, position, staying)[0]
    slack = frame.base + positive - floor
    slack = _narrow(table, residual, staying[:count], work.lost, allowed, slack)

    candidates[:] = 0
    for index in range(live):
        other = work.live[index]
        column = work.column_at[other]
        candidates[column >> 6] |= np.int64(has(allowed, other)) << (column & 63)
    return floor + slack


@inlined
def _stay_covered(
    table: Words, residual: Words, rows: Indices, position: int, staying: Indices
) -> tuple[int, int]:
    """List the rows that do not violate a position. Returns their number and their weight."""
    violated, bit = table[1 + (position >> 6)], single_bit(position)
    count, weight = np.uint64(0), 0
    for index in range(len(rows)):
        staying[count] = row = rows[index]
        stays = violated[row] & bit == 0
        weight += residual[row] * stays
        count += np.uint64(stays)
    return int(np.int64(count)), weight
