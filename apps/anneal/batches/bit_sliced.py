"""Quasi-greedy search on 3R3X, with a replica in each bit of a vector."""

from typing import Any

import numpy as np

from pebblpy.compiled import kernel

from ..core import xorshift
from ..core.model import Floats, Spins
from ..core.polynomial import Polynomial
from ..core.vectors import LANES, both, differ, either, load, store
from ..core.xorshift import advance, below
from .batch import Batch
from .processor import Array, Processor, own_vectors

DEGREE = 3
WORDS: dict[str, tuple[int, Any]] = {"cpu": (LANES, np.int16), "gpu": (2**14, np.int64)}
"""How many words hold a spin's replicas, and of which type."""
MOST_WORDS = 2**22
"""For all spins together. A large model gets fewer replicas, down to one vector of them."""
NOISE_WINDOWS = 1024
SWEEPS_PER_LOOK = 32
GREEDY_SWEEPS = 4


def is_three_regular(model: Polynomial) -> bool:
    """Whether each spin is in three products of spins, all of one weight."""
    return bool(
        not model.binary
        and (np.bincount(model.variables, minlength=model.size) == DEGREE).all()
        and np.ptp(np.abs(model.coefficients)) == 0
    )


class BitSlicedWalkers(Batch):
    """A set bit is a spin of -1, or a violated term. A read is the best of all replicas."""

    reads = 1
    usual_sweeps = 10_000

    def __init__(
        self, model: Polynomial, weight: float, rng: np.random.Generator, processor: Processor
    ) -> None:
        self._model, self._rng, self._processor = model, rng, processor
        words, self._word = WORDS[processor.device]
        self._words = min(words, max(MOST_WORDS // model.size, LANES))
        self.work = 0.1 * self._words * model.size
        self._terms = processor.put(model.incidence[1].astype(np.int64) * self._words)
        noise = self._sparse_bits(NOISE_WINDOWS + model.size + self._words, weight)
        self._noise, self._silence = processor.put(noise), processor.put(np.zeros_like(noise))

    def _sparse_bits(self, length: int, share: float) -> Array:
        """Words in which each bit position is set equally often, so that all replicas are alike."""
        words = np.zeros(length, self._word)
        for bit in self._word(1) << np.arange(8 * words.itemsize, dtype=self._word):
            words[self._rng.choice(length, round(share * length), replace=False)] |= bit
        return words

    def restart(self) -> None:
        model, limits = self._model, np.iinfo(self._word)
        shape = model.size, self._words
        spins = self._rng.integers(limits.min, limits.max, shape, self._word, endpoint=True)
        violated = np.bitwise_xor.reduceat(spins[model.variables], model.starts[:-1])
        violated[model.coefficients > 0] ^= -1
        self._spins, self._violated = self._processor.put(spins), self._processor.put(violated)
        self._unsolved = self._processor.put(np.full(self._words, -1, self._word))

    def advance(self, stage: Floats) -> None:
        self._sweep(self._noise, len(stage))
        if stage[-1] == 1 and not self.solved:
            self._sweep(self._silence, GREEDY_SWEEPS)

    def _sweep(self, noise: Array, count: int) -> None:
        seed = xorshift.seed(self._rng)
        state = self._spins, self._violated, self._unsolved
        self._processor.call(_walk, self._words, self._terms, noise, seed, count, *state)

    @property
    def solved(self) -> bool:
        return bool((self._processor.fetch(self._unsolved) != -1).any())

    def states(self) -> Spins:
        # With a replica solved, it is enough to know that the others are not.
        violated = self._processor.fetch(self._unsolved if self.solved else self._violated)
        row_bytes = self._words * violated.itemsize
        bits = np.unpackbits(violated.view(np.uint8).reshape(-1, row_bytes), axis=1)
        byte, bit = divmod(int(bits.sum(axis=0, dtype=np.int32).argmin()), 8)
        spins = self._processor.fetch(self._spins).view(np.uint8)[np.newaxis, byte::row_bytes]
        return np.where(spins & (0x80 >> bit), np.int8(-1), np.int8(1))


@kernel(allocates=False, error_model="numpy")
def _walk(
    terms: Array,
    noise: Array,
    seed: int,
    sweeps: int,
    spins: Array,
    violated: Array,
    unsolved: Array,
) -> None:
    """Sweep so many times, or until a replica is solved. Each sweep reads a window of the noise."""
    words = len(unsolved)
    for word in own_vectors(words):
        for sweeps_left in range(sweeps - 1, -1, -1):
            seed = advance(seed)
            window = below(seed, NOISE_WINDOWS) + word
            for spin in range(len(terms) // DEGREE):
                lucky = load(noise, window + spin)
                _visit(terms, spin, word, words, lucky, spins, violated)
            # No spin of a solution ever flips, so an occasional look misses none.
            if sweeps_left % SWEEPS_PER_LOOK == 0 and _note_unsolved(violated, word, unsolved):
                break


@kernel(allocates=False, forceinline=True)
def _visit(
    terms: Array, spin: int, word: int, words: int, lucky: Array, spins: Array, violated: Array
) -> None:
    """Flip a spin that is in two or three violated terms, or is in one and lucky."""
    first = terms[DEGREE * spin] + word
    second = terms[DEGREE * spin + 1] + word
    third = terms[DEGREE * spin + 2] + word
    a, b, c = load(violated, first), load(violated, second), load(violated, third)
    flips = either(both(either(a, b), either(c, lucky)), either(both(a, b), both(c, lucky)))
    store(violated, first, differ(a, flips))
    store(violated, second, differ(b, flips))
    store(violated, third, differ(c, flips))
    own = spin * words + word
    store(spins, own, differ(load(spins, own), flips))


@kernel(allocates=False)
def _note_unsolved(violated: Array, word: int, unsolved: Array) -> bool:
    """Mark the replicas that have a violated term, and return whether any has none."""
    marks = load(violated, word)
    for index in range(word, len(violated), len(unsolved)):
        marks = either(marks, load(violated, index))
    store(unsolved, word, marks)
    solved = False
    for index in range(word, word + LANES):
        solved |= unsolved[index] != -1
    return solved
