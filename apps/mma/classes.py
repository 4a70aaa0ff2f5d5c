"""The published method's kernel: equivalence-class bounds for three-way strong branching."""

import numpy as np

from pebblpy.compiled import Words, kernel

from .bits import has, inner
from .simd import shift_right

FREE, IN, COMPLEMENTED, EXCLUDED = range(4)
NO_SPLIT = 1 << 62

Finding = tuple[int, int, int, int, int, int, int, int, int]
"""Three bounds sorted downwards, the feature, its three children's bounds, and the values of the
first two. The least finding is the best."""


@kernel(error_model="numpy")
def best_split(
    features: Words, weights: Words, states: bytes, first: int, stop: int, step: int, last: bool
) -> Finding:
    """Examine a range of the free features. With `last`, only one more literal is allowed."""
    patterns, net, digests, slots = _classes(features, weights, states)
    positive = negative = 0
    for weight in net:
        positive += max(weight, 0)
        negative += max(-weight, 0)

    best = (NO_SPLIT, 0, 0, 0, 0, 0, 0, 0, 0)
    piece = -1
    for feature in range(len(states)):
        piece += states[feature] == FREE
        if states[feature] != FREE or not first <= piece < stop or (piece - first) % step:
            continue
        ones, positive_in, negative_in = _weigh_ones(patterns, net, feature)
        if ones == 0 or ones == len(net):  # it would give no new cover
            continue
        positive_out, negative_out = positive - positive_in, negative - negative_in
        value_in, value_out = abs(positive_in - negative_in), abs(positive_out - negative_out)
        inside = value_in if last else max(positive_in, negative_in)
        outside = value_out if last else max(positive_out, negative_out)
        excluded = max(positive, negative) - _cancelled(patterns, net, digests, slots, feature)
        high, low = max(inside, outside, excluded), min(inside, outside, excluded)
        middle = inside + outside + excluded - high - low
        finding = (high, middle, low, feature, inside, outside, excluded, value_in, value_out)
        if finding < best:
            best = finding
    return best


@kernel(error_model="numpy")
def _classes(features: Words, weights: Words, states: bytes) -> tuple[Words, Words, Words, Words]:
    """Group the covered rows by their free features, which gives one pattern for each class.

    Returns the patterns, their net weights and digests, and a hash table of their indices.
    """
    rows, words = features.shape
    masks = np.zeros((4, words), np.int64)
    for feature in range(len(states)):
        masks[states[feature], feature >> 6] |= 1 << (feature & 63)
    patterns = np.empty((rows, words), np.int64)
    net, digests = np.empty(rows, np.int64), np.empty(rows, np.int64)
    count = 0
    for row in range(rows):
        violated = digest = 0
        for word in range(words):
            bits = features[row, word]
            violated |= ~bits & masks[IN, word] | bits & masks[COMPLEMENTED, word]
            patterns[count, word] = bits & masks[FREE, word]
            digest ^= _digest(bits & masks[FREE, word], word)
        net[count], digests[count] = weights[row], digest
        count += violated == 0

    capacity = 16
    while capacity < 8 * count:
        capacity *= 2
    slots = np.zeros(capacity, np.int64)
    classes = 0
    for row in range(count):
        slot = _find(patterns, digests, slots, row, digests[row], np.int64(-1))
        if slots[slot]:
            net[slots[slot] - 1] += net[row]
            continue
        for word in range(words):
            patterns[classes, word] = patterns[row, word]
        net[classes], digests[classes] = net[row], digests[row]
        slots[slot] = classes = classes + 1
    return patterns[:classes], net[:classes], digests[:classes], slots


@inner
def _weigh_ones(patterns: Words, net: Words, feature: int) -> tuple[int, int, int]:
    """How many classes have the feature, and their positive and negative weight."""
    ones = positive = negative = 0
    for row in range(len(net)):
        one = has(patterns[row], feature)
        ones += one
        positive += max(net[row], 0) & -one
        negative += max(-net[row], 0) & -one
    return ones, positive, negative


@inner
def _cancelled(patterns: Words, net: Words, digests: Words, slots: Words, feature: int) -> int:
    """The weight that cancels when the classes that differ only in this feature merge."""
    change, cancelled = _digest(1 << (feature & 63), feature >> 6), 0
    for row in range(len(net)):
        if net[row] > 0:
            twin = slots[_find(patterns, digests, slots, row, digests[row] ^ change, feature)]
            if twin:
                cancelled += max(0, min(net[row], -net[twin - 1]))
    return cancelled


@kernel(allocates=False, forceinline=True)
def _digest(bits: int, word: int) -> int:
    """Linear over exclusive or, so that flipping a feature changes every digest alike."""
    for _ in range(2):
        turn = 1 + word % 63
        bits = bits << turn | shift_right(bits, 64 - turn)
        bits ^= bits << 13
        bits ^= shift_right(bits, 7)
    return bits


@kernel(allocates=False, forceinline=True)
def _find(patterns: Words, digests: Words, slots: Words, row: int, digest: int, flip: int) -> int:
    """The slot of the class with a row's pattern, flipped at one feature, or else a free slot."""
    slot = shift_right(digest * 0x2545F4914F6CDD1D, 32) & (len(slots) - 1)
    while slots[slot]:
        other = slots[slot] - 1
        if digests[other] == digest:
            difference = 0
            for word in range(patterns.shape[1]):
                flipped = np.int64(word == flip >> 6) << (flip & 63)
                difference |= patterns[row, word] ^ patterns[other, word] ^ flipped
            if not difference:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)
