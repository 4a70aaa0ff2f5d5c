"""Gumbel-softmax optimisation (Liu, Gao and Zhang, 2019), and the same without the noise."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Unpack

import dimod

from pebblpy import InputError

from ..batches.categorical import Categorical
from ..batches.logits import Descent, SigmoidLogits, SoftmaxLogits
from ..core.limits import Keywords
from ..core.model import Ising
from ..core.polynomial import Polynomial
from ..core.run import Run
from ..core.sampler import Sampler, Search
from ..core.vectors import LANES

LARGEST_BATCH = 2**16


@dataclass(frozen=True)
class GumbelSampler(Sampler):
    """Descends on the logits of one distribution for each variable, through relaxed samples."""

    name = "gumbel"
    takes_polynomials = True
    devices = ("cpu", "gpu")
    descent: ClassVar[Descent] = Descent(noise=1, first_temperature=20, decay=0.004)

    batch: int = 128
    """How many replicas descend side by side."""
    learning_rate: float = 2.0

    def __post_init__(self) -> None:
        batches = range(LANES, LARGEST_BATCH + 1, LANES)
        if not isinstance(self.batch, Integral) or int(self.batch) not in batches:
            raise InputError(
                f"batch must be a multiple of {LANES} up to {LARGEST_BATCH:,}, not {self.batch!r}"
            )
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"learning_rate must be above 0, not {self.learning_rate!r}")

    def search(self, model: Ising | Polynomial | Categorical, run: Run) -> Search:
        settings = self.descent, self.batch, self.learning_rate, run
        if isinstance(model, Categorical):
            return SoftmaxLogits(model, *settings).search(run)
        return SigmoidLogits(model, *settings).search(run)

    def sample_dqm(
        self, dqm: dimod.DiscreteQuadraticModel, **keywords: Unpack[Keywords]
    ) -> dimod.SampleSet:
        """Like `sample`, for variables with any number of cases."""
        return self._sample(dqm, lambda dqm, _: Categorical.from_dqm(dqm), keywords)


class GradientSampler(GumbelSampler):
    """Plain descent on the mean-field energy, from random starts: no noise and no cooling."""

    name = "gd"
    descent = Descent(noise=0, first_temperature=1, decay=0)

    def __init__(self, batch: int = 128, learning_rate: float = 0.1) -> None:
        super().__init__(batch, learning_rate)
