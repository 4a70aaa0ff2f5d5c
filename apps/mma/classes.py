"""The published method's kernel: equivalence-class bounds for three-way strong branching."""

from typing import NamedTuple

import numpy as np

from pebblpy.compiled import Words, kernel, shift_right

from .bits import HASH_FACTOR, has, inlined, inner, single_bit, toggle

FREE, IN, COMPLEMENTED, EXCLUDED = range(4)
NO_SPLIT = 1 << 62

Finding = tuple[int, int, int, int, int, int, int, int, int]
"""Three bounds sorted downwards, the feature, its three children's bounds, and the values of the
first two. The least finding is the best."""


class Classes(NamedTuple):
    """The covered rows, grouped by their free features."""

    patterns: Words
    """A line for each word of features, and a column for each class."""
    net: Words
    digests: Words
    slots: Words
    """A hash table of the classes, counted from 1."""


@kernel(error_model="numpy")
def best_split(
    features: Words, weights: Words, states: bytes, first: int, stop: int, step: int, last: bool
) -> Finding:
    """Examine a range of the free features. With `last`, only one more literal is allowed."""
    classes = _merge_equal(*_covered_rows(features, weights, states))
    positive, negative, positives, sieve = _split_by_sign(classes)

    best = (NO_SPLIT, 0, 0, 0, 0, 0, 0, 0, 0)
    piece = -1
    for feature in range(len(states)):
        piece += states[feature] == FREE
        if states[feature] != FREE or not first <= piece < stop or (piece - first) % step:
            continue
        ones, positive_in, negative_in = _weigh_ones(classes, feature)
        if ones == 0 or ones == len(classes.net):  # it would give no new cover
            continue
        positive_out, negative_out = positive - positive_in, negative - negative_in
        value_in, value_out = abs(positive_in - negative_in), abs(positive_out - negative_out)
        inside = value_in if last else max(positive_in, negative_in)
        outside = value_out if last else max(positive_out, negative_out)
        if max(inside, outside) > best[0]:
            continue
        excluded = max(positive, negative) - _cancelled(classes, positives, sieve, feature)
        high, low = max(inside, outside, excluded), min(inside, outside, excluded)
        middle = inside + outside + excluded - high - low
        finding = (high, middle, low, feature, inside, outside, excluded, value_in, value_out)
        if finding < best:
            best = finding
    return best


@kernel(error_model="numpy")
def _covered_rows(features: Words, weights: Words, states: bytes) -> tuple[Words, Words, Words]:
    """Their patterns of free features, their weights and their digests."""
    rows, words = features.shape
    masks = np.zeros((4, words), np.int64)
    for feature in range(len(states)):
        toggle(masks[states[feature]], feature)
    patterns = np.empty((words, rows), np.int64)
    net, digests = np.empty(rows, np.int64), np.empty(rows, np.int64)
    count = 0
    for row in range(rows):
        violated = digest = 0
        for word in range(words):
            bits = features[row, word]
            violated |= ~bits & masks[IN, word] | bits & masks[COMPLEMENTED, word]
            patterns[word, count] = bits & masks[FREE, word]
            digest ^= _digest(bits & masks[FREE, word], word)
        net[count], digests[count] = weights[row], digest
        count += violated == 0
    return patterns, net[:count], digests[:count]


@kernel(error_model="numpy")
def _merge_equal(patterns: Words, net: Words, digests: Words) -> Classes:
    capacity = 16
    while capacity < 4 * len(net):
        capacity *= 2
    slots = np.zeros(capacity, np.int64)
    rows, count = Classes(patterns, net, digests, slots), 0
    for row in range(len(net)):
        slot = _find(rows, row, digests[row], -1)
        if slots[slot]:
            net[slots[slot] - 1] += net[row]
            continue
        for word in range(len(patterns)):
            patterns[word, count] = patterns[word, row]
        net[count], digests[count] = net[row], digests[row]
        slots[slot] = count = count + 1
    return Classes(patterns, net[:count], digests[:count], slots)


@kernel(error_model="numpy")
def _split_by_sign(classes: Classes) -> tuple[int, int, Words, Words]:
    """The two total weights, the positive classes, and a bit for each negative class's digest."""
    positives = np.empty(len(classes.net), np.int64)
    sieve = np.zeros(len(classes.slots) // 8, np.int64)
    positive = negative = count = 0
    for index, weight in enumerate(classes.net):
        positive, negative = positive + max(weight, 0), negative + max(-weight, 0)
        positives[count] = index
        count += weight > 0
        bit = _spread(classes.digests[index], 64 * len(sieve))
        sieve[bit >> 6] |= np.int64(weight < 0) << (bit & 63)
    return positive, negative, positives[:count], sieve


@inlined
def _weigh_ones(classes: Classes, feature: int) -> tuple[int, int, int]:
    """How many classes have the feature, and their positive and negative weight."""
    patterns, bit = classes.patterns[feature >> 6], single_bit(feature)
    ones = positive = net = 0
    for index in range(len(classes.net)):
        weight = classes.net[index] if patterns[index] & bit else 0
        ones += patterns[index] & bit != 0
        positive, net = positive + max(weight, 0), net + weight
    return ones, positive, positive - net


@inner
def _cancelled(classes: Classes, positives: Words, sieve: Words, feature: int) -> int:
    """The weight that cancels when the classes that differ only in this feature merge."""
    change, cancelled = _digest(single_bit(feature), feature >> 6), 0
    for index in positives:
        digest = classes.digests[np.uint64(index)] ^ change
        if has(sieve, _spread(digest, 64 * len(sieve))):  # few classes have a twin
            twin = classes.slots[_find(classes, index, digest, feature)]
            if twin:
                cancelled += max(0, min(classes.net[index], -classes.net[twin - 1]))
    return cancelled


@inlined
def _digest(bits: int, word: int) -> int:
    """Linear over exclusive or, so that flipping a feature changes every digest alike."""
    turn = np.int64(1 + word % 63)
    for _ in range(2):
        bits = bits << turn | shift_right(bits, 64 - turn)
        bits ^= bits << 13
        bits ^= shift_right(bits, 7)
    return bits


@inlined
def _spread(digest: int, power_of_two: int) -> int:
    return int(shift_right(digest * HASH_FACTOR, 30) & (power_of_two - 1))


@inlined
def _find(classes: Classes, index: int, digest: int, flip: int) -> int:
    """The slot of the class with this one's pattern, flipped at a feature, or else a free slot."""
    patterns, slots = classes.patterns, classes.slots
    slot = _spread(digest, len(slots))
    while slots[slot]:
        other = slots[slot] - 1
        if classes.digests[other] == digest:
            difference = 0
            for word in range(len(patterns)):
                flipped = np.int64(word == flip >> 6) << (flip & 63)
                difference |= patterns[word, index] ^ patterns[word, other] ^ flipped
            if not difference:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return slot
