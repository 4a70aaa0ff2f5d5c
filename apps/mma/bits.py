"""Small kernels on sets that are held as arrays of 64-bit words."""

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import Words, highest_bit, kernel, lowest_bit, popcount

from .simd import LANES, add_where, store_sums, zero_sums

Indices = NDArray[np.uint32]
"""Unsigned, so that numba does not test each one for counting from the end."""

HASH_FACTOR = 0x2545F4914F6CDD1D

WEIGHT_BITS = 61
"""The weights of all rows come to less than 2 to this power."""

# Only other kernels call these, and leaving out their wrappers shortens the first run.
_UNWRAPPED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
inner = kernel(allocates=False, **_UNWRAPPED)
inlined = kernel(allocates=False, forceinline=True, **_UNWRAPPED)


def words_for(bits: int) -> int:
    return max(1, (bits + 63) // 64)


@inlined
def single_bit(position: int) -> int:
    """Its bit within its word. Run as Python, a plain 1 would take the width of `position`."""
    return int(np.int64(1) << (position & 63))


@inlined
def has(words: Words, bit: int) -> int:
    return int(words[np.uint64(bit >> 6)] >> (bit & 63) & 1)


@inlined
def toggle(words: Words, bit: int) -> None:
    words[np.uint64(bit >> 6)] ^= single_bit(bit)


@inlined
def copy(source: Words, target: Words) -> None:
    for word in range(len(target)):
        target[word] = source[word]


@inlined
def size(words: Words) -> int:
    count = 0
    for word in range(len(words)):
        count += popcount(words[word])
    return count


@inner
def total(weights: Words) -> int:
    weight = 0
    for row in range(len(weights)):
        weight += weights[row]
    return weight


@inlined
def narrows_to(first: Words, second: Words, result: Words) -> bool:
    """Whether the intersection of two sets is exactly `result`."""
    for word in range(len(result)):  # noqa: SIM110, as numba has no generator expressions
        if first[word] & second[word] != result[word]:
            return False
    return True


@inlined
def same(first: Words, second: Words) -> bool:
    return narrows_to(first, first, second)


@inner
def members(words: Words, found: Indices) -> int:
    """List a set's members in order, and return how many there are."""
    count = 0
    for word in range(len(words)):
        bits = words[word]
        while bits:
            found[count] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    return count


@inner
def find_cover(satisfying: Words, monomial: Words, rows: int, cover: Words) -> None:
    """Set `cover` to the rows that satisfy every column of the monomial."""
    cover[:] = -1
    if 64 * len(cover) > rows:
        cover[-1] = (1 << (rows & 63)) - 1
    for word in range(len(monomial)):
        bits = monomial[word]
        while bits:
            satisfied = satisfying[64 * word + lowest_bit(bits)]
            bits &= bits - 1
            for index in range(len(cover)):
                cover[index] &= satisfied[index]


@inner
def weigh_columns(
    table: Words, columns: int, weights: Words, rows: Indices, magnitude: int, totals: Words
) -> None:
    """For each column, the weight of the given rows that violate it, rounded down.

    No such weight may exceed `magnitude` in size. Rounding lets the sums fit in 32 bits.
    """
    shift = highest_bit(magnitude >> 29 | 1)
    for first in range(0, columns, LANES):
        violated = table[1 + (first >> 6)]
        sums = zero_sums()
        for index in range(len(rows)):
            row = rows[index]
            sums = add_where(sums, violated[row] >> (first & 63), weights[row] >> shift)
        store_sums(sums, shift, totals, first)
