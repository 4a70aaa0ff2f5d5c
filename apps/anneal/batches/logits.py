"""A batch of distributions, given by logits, which Adam moves down the energy of their samples.

A sweep draws one relaxed sample, ``softmax((logits + Gumbel noise) / temperature)``.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pebblpy import InputError
from pebblpy.compiled import kernel

from ..core.model import Floats, Ising, Spins
from ..core.polynomial import Polynomial
from ..core.run import Run
from .batch import Batch, check_room
from .categorical import Categorical
from .noise import Noise
from .processor import Array, Processor, own_elements
from .slopes import Singles, slopes_of

MEAN_MEMORY, SQUARE_MEMORY, EPSILON = 0.9, 0.99, 1e-12
"""Adam's constants."""
SQUARINGS = 10
QUENCHED_SHARE = 0.25
"""So many replicas start far apart, with less decay. On a small model the others all end alike."""


class Descent(NamedTuple):
    noise: float
    """1 for Gumbel noise, or 0 for none."""
    first_temperature: float
    """It falls in a straight line to 1."""
    decay: float
    """The first weight decay, which falls to 0. It keeps the logits from settling while hot."""


class _Logits(Batch):
    def __init__(
        self,
        shape: tuple[int, ...],
        draw: Callable[..., Floats],
        descent: Descent,
        rate: float,
        rng: np.random.Generator,
        processor: Processor,
    ) -> None:
        self._shape, self._count, self.reads = shape, math.prod(shape), shape[-1]
        self._descent, self._rate, self._rng, self._processor = descent, rate, rng, processor
        self._noise = Noise(
            lambda size: descent.noise * draw(size=size), self._count, rng, processor
        )
        heats = np.linspace(0, 1 / QUENCHED_SHARE, self.reads, dtype=np.float32).clip(max=1) ** 3
        self._spreads = 1 + 4 * descent.first_temperature * (1 - heats)
        self._decays = processor.put(np.broadcast_to(descent.decay * heats, shape))

    @abstractmethod
    def _gradient(self, coldness: np.float32) -> Array:
        """By the logits, for one sample at the temperature ``1 / coldness``."""

    def restart(self) -> None:
        logits = (self._rng.random(self._shape, np.float32) - 0.5) * self._spreads
        zeros = np.zeros_like(logits)
        self._logits, self._means, self._squares = map(self._processor.put, (logits, zeros, zeros))
        self._steps = 0

    def advance(self, stage: Floats) -> None:
        state = self._logits, self._means, self._squares, self._decays
        for remaining in (1 - stage).tolist():
            temperature = 1 + remaining * (self._descent.first_temperature - 1)
            gradient = self._gradient(np.float32(1 / temperature))
            self._steps += 1
            unbiased = math.sqrt(1 - SQUARE_MEMORY**self._steps) / (1 - MEAN_MEMORY**self._steps)
            rates = np.float32(self._rate * unbiased), np.float32(remaining)
            self._processor.call(_adam, self._count, *state, gradient, *rates)


class SigmoidLogits(_Logits):
    """Two cases need only the difference of their logits, whose noise is logistic."""

    def __init__(
        self, model: Ising | Polynomial, descent: Descent, batch: int, rate: float, run: Run
    ) -> None:
        self._slopes = slopes = slopes_of(model, batch, run)
        super().__init__(slopes.shape, run.rng.logistic, descent, rate, run.rng, slopes.processor)
        self._samples = slopes.zeros()
        self.work = slopes.work + 1.5 * self._count + 10_000

    def _gradient(self, coldness: np.float32) -> Array:
        call = self._processor.call
        call(_relax, self._count, self._logits, self._noise.window(), coldness, self._samples)
        slopes = self._slopes.at(self._samples)
        call(_apply_chain_rule, self._count, self._samples, coldness, slopes)
        return slopes

    def states(self) -> Spins:
        return self._slopes.signs(self._logits)


class SoftmaxLogits(_Logits):
    def __init__(
        self, model: Categorical, descent: Descent, batch: int, rate: float, run: Run
    ) -> None:
        if run.device != "cpu":
            raise InputError("a model with categorical variables runs only on the cpu")
        shape = model.size, int(model.cases.max()), batch
        check_room(*shape)
        super().__init__(shape, run.rng.gumbel, descent, rate, run.rng, Processor())
        self._model = model
        self._cases = model.cases.reshape(-1, 1, 1)
        self._numbers = np.arange(shape[1])[:, np.newaxis]
        self._barriers = np.where(self._numbers < self._cases, 0, -np.inf).astype(np.float32)
        self._scales = self._measure_scales()
        self.work = 8 * self._count + 50_000

    def _measure_scales(self) -> Singles:
        """Factors for the slopes, so that any model orders at a spin glass's temperature."""
        drawn = self._rng.integers(self._cases, size=(self._model.size, 1, self.reads))
        slopes = self._model.gradient((self._numbers == drawn).astype(np.float32))
        spreads = slopes.std(axis=1, dtype=np.float64, where=self._barriers == 0, keepdims=True)
        typical = spreads.mean(axis=2, keepdims=True)
        scales: Floats = self._cases**1.5 / 2 / np.where(typical > 1e-30, typical, 1)
        return scales.astype(np.float32)

    def _gradient(self, coldness: np.float32) -> Array:
        sample = (self._logits + self._noise.window()).reshape(self._shape)
        sample += self._barriers
        sample -= sample.max(axis=1, keepdims=True)
        sample *= coldness
        np.exp(sample, out=sample)
        sample /= sample.sum(axis=1, keepdims=True)
        slopes = self._model.gradient(sample)
        sample *= slopes - np.einsum("vcr,vcr->vr", sample, slopes)[:, np.newaxis]
        sample *= self._scales * coldness
        return sample.ravel()

    def states(self) -> Any:
        return (self._logits.reshape(self._shape) + self._barriers).argmax(axis=1).T


@kernel(allocates=False, fastmath=True, error_model="numpy")
def _relax(logits: Array, noise: Array, coldness: float, samples: Array) -> None:
    for i in own_elements(len(logits)):
        samples[i] = _half_tanh((logits[i] + noise[i]) * coldness)


@kernel(allocates=False, fastmath=True, error_model="numpy", forceinline=True)
def _half_tanh(x: float) -> float:
    """tanh(x / 2), within 0.001. Unlike the library's, it compiles to vector instructions."""
    one = np.float32(1)
    size: Any = min(abs(x), np.float32(15))
    power = one + size * np.float32(1 / 2**SQUARINGS)
    for _ in range(SQUARINGS):
        power *= power
    return math.copysign((power - one) / (power + one), x)


@kernel(allocates=False, fastmath=True)
def _apply_chain_rule(samples: Array, coldness: float, slopes: Array) -> None:
    for i in own_elements(len(samples)):
        slopes[i] *= (np.float32(1) - samples[i] * samples[i]) * coldness


@kernel(allocates=False, error_model="numpy")
def _adam(
    logits: Array,
    means: Array,
    squares: Array,
    decays: Array,
    gradient: Array,
    rate: float,
    remaining: float,
) -> None:
    for i in own_elements(len(logits)):
        slope = gradient[i] + remaining * decays[i] * logits[i]
        mean = slope + np.float32(MEAN_MEMORY) * (means[i] - slope)
        square = slope * slope + np.float32(SQUARE_MEMORY) * (squares[i] - slope * slope)
        means[i], squares[i] = mean, square
        logits[i] -= rate * mean / (math.sqrt(square) + np.float32(EPSILON))
