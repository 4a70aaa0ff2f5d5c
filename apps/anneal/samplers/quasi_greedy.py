"""Quasi-greedy search (Bernaschi, Bisson, Fatica, Marinari, Martin-Mayor, Parisi and
Ricci-Tersenghi, 2021): go downhill at once, and uphill now and then."""

import math
from dataclasses import dataclass

import numpy as np

from pebblpy import InputError
from pebblpy.compiled import kernel

from ..batches.batch import Batch
from ..batches.bit_sliced import DEGREE, BitSlicedWalkers, is_three_regular
from ..batches.noise import Noise
from ..batches.processor import Array, own_elements, processor_for
from ..batches.slopes import Slopes, slopes_of
from ..core.model import Floats, Ising, Spins
from ..core.polynomial import Polynomial
from ..core.run import Run
from ..core.sampler import Sampler, Search
from ..core.vectors import LANES


@dataclass(frozen=True)
class QuasiGreedySampler(Sampler):
    """Made for 3R3X, given as a polynomial of spins. It is a weak method for other models."""

    name = "qg"
    takes_polynomials = True
    devices = ("cpu", "gpu")

    weight: float = 0.08
    """The chance to flip a spin that is in one violated term of three."""

    def __post_init__(self) -> None:
        if not 0 < self.weight < 1:
            raise InputError(f"weight must be between 0 and 1, not {self.weight!r}")

    def search(self, model: Ising | Polynomial, run: Run) -> Search:
        if isinstance(model, Polynomial) and is_three_regular(model):
            processor = processor_for(run.device)
            return BitSlicedWalkers(model, self.weight, run.rng, processor).search(run)
        return _Walkers(slopes_of(model, LANES, run), self.weight, run.rng).search(run)


class _Walkers(Batch):
    """For any model. The chance of a flip falls exponentially with its relative cost.

    All spins decide at once, so only a dwindling share of them may move.
    """

    reads = LANES

    def __init__(self, slopes: Slopes, weight: float, rng: np.random.Generator) -> None:
        self._slopes, self._rng = slopes, rng
        self._count = math.prod(slopes.shape)
        self.work = slopes.work + self._count + 5000
        self._noise = Noise(rng.standard_exponential, self._count, rng, slopes.processor)
        # In 3R3X, a spin with one violated term has a slope of 1 / √3.
        self._coldness = -math.log(weight) * math.sqrt(DEGREE)

    def restart(self) -> None:
        spins = self._rng.choice(np.array([-1, 1], np.float32), self._count)
        self._spins = self._slopes.processor.put(spins)

    def advance(self, stage: Floats) -> None:
        for progress in stage.tolist():
            reluctance = -math.log(0.5 - 0.45 * progress)
            coldness = self._coldness / max(1 - progress, 1e-6)
            self._slopes.processor.call(
                _flip,
                self._count,
                self._spins,
                self._slopes.at(self._spins),
                self._noise.window(),
                np.float32(coldness),
                np.float32(reluctance),
            )

    def states(self) -> Spins:
        return self._slopes.signs(self._spins)


@kernel(allocates=False, fastmath=True)
def _flip(spins: Array, slopes: Array, noise: Array, coldness: float, reluctance: float) -> None:
    for i in own_elements(len(spins)):
        cost = max(-spins[i] * slopes[i], np.float32(0))
        spins[i] = -spins[i] if noise[i] > reluctance + coldness * cost else spins[i]
