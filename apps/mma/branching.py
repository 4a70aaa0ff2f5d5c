"""Chooses a candidate, and either imposes it or forbids it."""

import numpy as np

from pebblpy.compiled import Words

from .bits import has, inlined, single_bit, toggle
from .frames import Frame
from .workspace import Workspace, sets_of


@inlined
def rate_candidates(work: Workspace, columns: int, slack: int) -> None:
    """Prefer those that uncover much weight of both signs, or under a limit, of the negative."""
    for position in range(columns):
        shed, lost = 1.0 - work.shed[position], work.lost[position] + slack / 2
        work.merit[position] = shed * (shed if work.limited else lost)


@inlined
def choose(work: Workspace, live: int) -> int:
    """The position of the best candidate, with a bonus for cutting a long piece off its chain."""
    best, best_score = 0, -1.0
    chain, cut = -1, 0
    for index in range(live - 1, -1, -1):
        position = work.live[np.uint64(index)]
        cut = cut + 1 if work.chain_at[position] == chain else 1
        chain = work.chain_at[position]
        score = work.merit[position] ** 2 * cut
        if score > best_score:
            best, best_score = position, score
    return best


@inlined
def impose(work: Workspace, child: Words, frame: Frame, position: int) -> int:
    """Add a candidate to a copy of the node, and return the value of its monomial."""
    imposed, holder = sets_of(child).imposed, work.holder[work.chain_at[position]]
    if holder >= 0:
        toggle(imposed, holder)
    toggle(imposed, work.column_at[position])
    weights, violated, bit = frame.table[0], frame.table[1 + (position >> 6)], single_bit(position)
    value = frame.base
    for row in range(frame.weighted):
        value += 0 if violated[row] & bit else weights[row]
    return value


@inlined
def forbid(work: Workspace, node: Words, frame: Frame, position: int, live: int) -> int:
    """Drop a candidate and those that imply it, and return how many are still live.

    The child that imposed it has their covers. Under a degree limit that is true only of those
    in its chain, since any other would count as a second literal there.
    """
    toggle(sets_of(node).forbidden, work.column_at[position])
    implying, table = work.sets[0], frame.table
    violated, bit = table[1 + (position >> 6)], single_bit(position)
    for line in range(1, len(table)):
        others, common = table[line], 0 if work.limited else -1
        for row in range(len(violated) if common else 0):
            common &= others[row] if violated[row] & bit else -1
        implying[line - 1] = common
    kept = 0
    for index in range(live):
        work.live[np.uint64(kept)] = other = work.live[index]
        later_in_chain = (work.chain_at[other] == work.chain_at[position]) & (other >= position)
        kept += not (later_in_chain | has(implying, other))
    return kept
