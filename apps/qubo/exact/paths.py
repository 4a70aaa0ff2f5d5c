"""Kernels that find frustrated cycles: those in which not every edge can have its way.

An arc's *target* is the literal that it wants to equal its tail. Its *twin* is the same edge in
the other direction.
"""

from pebblpy.compiled import kernel

from .spins import Integers

UNSEEN = -1


@kernel(allocates=False)
def find_levels(
    starts: Integers,
    targets: Integers,
    room: Integers,
    sources: Integers,
    levels: Integers,
    queue: Integers,
) -> bool:
    """Label literals with their distance from the sources. True if a source's negative is met."""
    for literal in range(len(levels)):
        levels[literal] = UNSEEN
    for index in range(len(sources)):
        queue[index], levels[sources[index]] = sources[index], 0
    done, queued, met = 0, len(sources), False
    while done < queued:
        literal = queue[done]
        done += 1
        if levels[literal ^ 1] == 0:
            met = True
            continue
        for arc in range(starts[literal >> 1], starts[(literal >> 1) + 1]):
            target = targets[arc] ^ (literal & 1)
            if levels[target] == UNSEEN and room[arc, literal & 1]:
                queue[queued], levels[target] = target, levels[literal] + 1
                queued += 1
    return met


@kernel(allocates=False)
def block(
    starts: Integers,
    targets: Integers,
    twins: Integers,
    room: Integers,
    source: int,
    levels: Integers,
    cursors: Integers,
    path: Integers,
) -> int:
    """Dinic's blocking flow from one source to the sources' negatives. Returns its size."""
    total = depth = 0
    path[0] = source
    while depth >= 0:
        literal = path[depth]
        if levels[literal ^ 1] == 0:
            amount = room[cursors[source], source & 1]
            for step in range(depth):
                amount = min(amount, room[cursors[path[step]], path[step] & 1])
            for step in range(depth):
                room[cursors[path[step]], path[step] & 1] -= amount
                room[twins[cursors[path[step]]], path[step + 1] & 1] += amount
            total, depth = total + amount, 0
            continue
        arc, end, side = cursors[literal], starts[(literal >> 1) + 1], literal & 1
        while arc < end and not (room[arc, side] and levels[targets[arc] ^ side] == depth + 1):
            arc += 1
        cursors[literal] = arc
        if arc < end:
            depth += 1
            path[depth] = targets[arc] ^ side
        else:
            depth -= 1
            if depth >= 0:
                cursors[path[depth]] += 1
    return total


@kernel(allocates=False)
def pack_cycles(
    starts: Integers,
    targets: Integers,
    twins: Integers,
    room: Integers,
    roots: Integers,
    reach: int,
    work: Integers,
) -> int:
    """Take frustrated cycles out of `room`, within `reach` arcs of each root. Returns their weight.

    The rows of `work` are scratch space, and the first must be `UNSEEN` throughout.
    """
    depths, sides, parents, queue = work[0], work[1], work[2], work[3]
    total = 0
    for root in roots:
        amount = 1
        while amount:
            queue[0], depths[root], sides[root] = root, 0, 0
            done, queued, arcs, amount = 0, 1, 0, 0
            while done < queued and arcs < reach and not amount:
                spin = queue[done]
                done += 1
                for arc in range(starts[spin], min(starts[spin + 1], starts[spin] + reach)):
                    head, side = targets[arc] >> 1, (targets[arc] & 1) ^ sides[spin]
                    arcs += 1
                    if room[arc] and depths[head] == UNSEEN:
                        depths[head], sides[head] = depths[spin] + 1, side
                        queue[queued], parents[head] = head, twins[arc]
                        queued += 1
                    elif room[arc] and sides[head] != side:
                        amount = _take_cycle(targets, twins, room, arc, work)
                        break
            for index in range(queued):
                depths[queue[index]] = UNSEEN
            total += amount
    return total


@kernel(allocates=False)
def _take_cycle(
    targets: Integers, twins: Integers, room: Integers, closing: int, work: Integers
) -> int:
    """Take as much as there is room for of the cycle that an arc closes in the search tree."""
    depths, parents, cycle = work[0], work[2], work[4]
    one, other = targets[closing] >> 1, targets[twins[closing]] >> 1
    cycle[0], length, amount = closing, 1, room[closing]
    while one != other:
        if depths[one] < depths[other]:
            one, other = other, one
        arc = cycle[length] = parents[one]
        one, length, amount = targets[arc] >> 1, length + 1, min(amount, room[arc])
    for index in range(length):
        room[cycle[index]] -= amount
        room[twins[cycle[index]]] -= amount
    return int(amount)
