"""Finds the candidates that can still lead to a wanted monomial, and lists them as `live`.

`lost` is the uncancelled positive weight that a candidate would uncover, and `shed` is the
negative weight, as a negative number. Both are rounded down, which errs towards keeping it.
"""

import numpy as np

from pebblpy.compiled import Words

from .bits import Indices, copy, has, inlined, members, size, toggle, total, weigh_columns
from .frames import Frame
from .workspace import Workspace, sets_of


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
) -> tuple[int, Indices]:
    """Returns the number of live candidates, and the positive rows that have weight left."""
    table, residual = frame.table, work.residual[: frame.weighted]
    count, positives = np.uint64(0), 0
    for row in range(frame.weighted):
        work.rows[count] = row
        count += np.uint64(residual[row] != 0)
        positives += residual[row] > 0
    positive, negative = total(residual[: frame.positives]), total(residual[frame.positives :])
    weigh_columns(table, frame.columns, residual, work.rows[:positives], positive, work.lost)
    weigh_columns(table, frame.columns, residual, work.rows[positives:count], -negative, work.shed)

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
        spare = work.limit - size(sets_of(node).imposed)
        live = _probe_degree(work, spare, live, slack + negative)
    return live, work.rows[:positives]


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
    uncancelled: Indices,
    floor: int,
) -> int:
    """Set the candidates of the child that has imposed one, and return its bound.

    The parent's cancellation holds for the rows that stay covered, so this needs no new table.
    """
    violated, bit = frame.table[1 + (position >> 6)], 1 << (position & 63)
    count, positive = np.uint64(0), 0
    for index in range(len(uncancelled)):
        work.other_rows[count] = row = uncancelled[index]
        stays = violated[row] & bit == 0
        positive += work.residual[row] * stays
        count += np.uint64(stays)
    rows, bound = work.other_rows[:count], frame.base + positive
    weigh_columns(frame.table, frame.columns, work.residual, rows, positive, work.lost)

    imposed, candidates, _ = sets_of(child)
    full = work.limited and size(imposed) == work.limit
    candidates[:] = 0
    for index in range(live):
        other = work.live[index]
        if work.chain_at[other] == work.chain_at[position]:
            allowed = other > position
        else:
            allowed = not full or work.holder[work.chain_at[other]] >= 0
        column, useful = work.column_at[other], bound - work.lost[other] > floor
        candidates[column >> 6] |= np.int64(allowed & useful) << (column & 63)
    return bound
