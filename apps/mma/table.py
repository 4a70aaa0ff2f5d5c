"""A node's table: its covered rows, each described by the candidates that it violates.

Line 0 holds the weights, and the other lines hold one bit for each candidate, packed without
gaps. Equal rows are merged. Positive rows come first, by increasing number of violations, and
then the others by decreasing number. A child derives its table from its parent's.
"""

import numpy as np

from pebblpy.compiled import Words, lowest_bit, popcount, shift_right

from .bits import HASH_FACTOR, Indices, inlined, inner, single_bit


@inner
def locate(subset: Words, columns: Words, positions: Words) -> None:
    """Renumber the members of a subset by their rank among `columns`, ignoring the others."""
    positions[:] = 0
    before = 0
    for word in range(len(columns)):
        bits = subset[word] & columns[word]
        while bits:
            position = before + popcount(columns[word] & ((1 << lowest_bit(bits)) - 1))
            positions[np.uint64(position >> 6)] |= single_bit(position)
            bits &= bits - 1
        before += popcount(columns[word])


@inner
def covered_rows(table: Words, imposed: Words, rows: Indices) -> int:
    """List the rows that violate no imposed position, and return how many there are."""
    count = table.shape[1]
    for row in range(count):
        rows[row] = row
    for word in range(len(table) - 1):
        mask, violated = imposed[word], table[1 + word]
        if mask:
            kept = np.uint64(0)
            for index in range(count):
                rows[kept] = row = rows[index]
                kept += np.uint64(violated[row] & mask == 0)
            count = np.int64(kept)
    return int(count)


@inner
def extract(source: Words, rows: Indices, kept: Words, target: Words, line: Words) -> None:
    """Copy some rows of a table, with only the kept positions."""
    gather(source[0], rows, target[0])
    target[1] = 0
    filled = 0
    for word in range(len(source) - 1):
        if not kept[word]:
            continue
        gather(source[1 + word], rows, line)
        _close_gaps(line, kept[word])
        low, offset = target[1 + (filled >> 6)], filled & 63
        for row in range(len(line)):
            low[row] |= line[row] << offset
        filled += popcount(kept[word])
        if offset + popcount(kept[word]) >= 64 and 1 + (filled >> 6) < len(target):
            high = target[1 + (filled >> 6)]
            for row in range(len(line)):
                high[row] = shift_right(shift_right(line[row], 1), 63 - offset)


@inlined
def gather(source: Words, rows: Indices, target: Words) -> None:
    for index in range(len(rows)):
        target[index] = source[rows[index]]


@inner
def _close_gaps(line: Words, kept: int) -> None:
    """Move the kept bits of each word to its low end.

    A bit moves by the number of gaps below it, one binary digit of that distance at a time.
    """
    for row in range(len(line)):
        line[row] &= kept
    gaps = ~kept << 1
    for digit in range(6):
        odd = gaps  # becomes the bits with an odd number of gaps below them
        for step in range(6):
            odd ^= odd << (1 << step)
        movers, gaps = odd & kept, gaps & ~odd
        if movers:
            kept = kept & ~movers | shift_right(movers, 1 << digit)
            for row in range(len(line)):
                line[row] = line[row] & ~movers | shift_right(line[row] & movers, 1 << digit)


@inner
def merge_equal(table: Words, distinct: Indices, slots: Indices) -> tuple[int, int]:
    """List the distinct rows that violate something, and give each the weight of its equals.

    Returns their number, and the weight of the rows that stay covered whatever is imposed.
    """
    rows, weights = table.shape[1], table[0]
    bits = 4
    while 1 << bits < 4 * rows:
        bits += 1
    slots[: 1 << bits] = rows  # which marks a slot as free
    count = always_covered = 0
    for row in range(rows):
        digest = violated = 0
        for line in range(1, len(table)):
            violated |= table[line, row]
            digest = (digest ^ table[line, row] ^ shift_right(table[line, row], 32)) * HASH_FACTOR
        if not violated:
            always_covered += weights[row]
            continue
        slot = shift_right(digest, 64 - bits)
        while slots[np.uint64(slot)] != rows and _differ(table, slots[np.uint64(slot)], row):
            slot = (slot + 1) & ((1 << bits) - 1)
        twin = slots[np.uint64(slot)]
        if twin == rows:
            slots[np.uint64(slot)] = distinct[np.uint64(count)] = row
            count += 1
        else:
            weights[twin] += weights[row]
    return count, always_covered


@inlined
def _differ(table: Words, first: int, second: int) -> bool:
    difference = 0
    for line in range(1, len(table)):
        difference |= table[line, first] ^ table[line, second]
    return difference != 0


@inner
def sort_rows(
    table: Words, columns: int, rows: Indices, keys: Indices, starts: Indices, order: Indices
) -> tuple[int, int]:
    """A counting sort. Returns where the positive rows end, and where the negative rows do."""
    weightless = 2 * columns + 2
    _find_keys(table, weightless, keys)
    starts[: weightless + 1] = 0
    for index in range(len(rows)):
        starts[keys[rows[index]]] += 1
    total = 0
    for key in range(weightless + 1):
        starts[key], total = total, total + starts[key]
    ends = np.int64(starts[columns + 1]), np.int64(starts[weightless])
    for index in range(len(rows)):
        row = rows[index]
        key = keys[row]
        place = starts[key]
        order[place], starts[key] = row, place + 1
    return int(ends[0]), int(ends[1])


@inlined
def _find_keys(table: Words, weightless: int, keys: Indices) -> None:
    """For every row, even a merged one, since that vectorises."""
    weights = table[0]
    keys[: len(weights)] = 0
    for line in range(1, len(table)):
        violated = table[line]
        for row in range(len(violated)):
            keys[row] += popcount(violated[row])
    for row in range(len(weights)):
        violations = np.int64(keys[row])
        key = violations if weights[row] > 0 else weightless - 1 - violations
        keys[row] = key if weights[row] else weightless


@inlined
def count_violations(table: Words, row: int) -> int:
    count = 0
    for line in range(1, len(table)):
        count += popcount(table[line, row])
    return count
