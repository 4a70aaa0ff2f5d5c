"""Simulated bifurcation, in the ballistic and discrete forms of Goto and others (2021).

Each spin is a particle between walls at ±1, with ``x'' = -(1 - p) x - C (h + J x)``, as p goes
from 0 to 1. The discrete form has the signs of x in the last term.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pebblpy.checks import check_choice
from pebblpy.compiled import kernel

from ..batches.batch import Batch
from ..batches.processor import Array, own_elements
from ..batches.slopes import QuadraticSlopes
from ..core.model import Floats, Ising, Spins
from ..core.run import Run
from ..core.sampler import Sampler, Search
from ..core.vectors import LANES

Variant = Literal["mixed", "discrete", "ballistic"]

DISCRETE_SHARES = {"mixed": 0.75, "discrete": 1.0, "ballistic": 0.0}
REPLICAS = {"cpu": LANES, "gpu": 4 * LANES}
COUPLING = 0.5
"""C, for rows of length 1. A spin glass then begins to bifurcate right at the start."""
STABLE_PHASE = 1.4
"""The angle that the fastest oscillation may turn in one step. From √2 on, it can leap between
the walls for ever."""
POWER_ITERATIONS = 8


@dataclass(frozen=True)
class BifurcationSampler(Sampler):
    """By default, a batch has replicas of both variants.

    Discrete ones find lower energies on sparse graphs. Ballistic ones settle in fewer steps, and
    do not swing in unison where many spins all repel each other, as under a penalty.
    """

    name = "sb"
    devices = ("cpu", "gpu")

    variant: Variant = "mixed"

    def __post_init__(self) -> None:
        check_choice("variant", self.variant, DISCRETE_SHARES)

    @classmethod
    def from_text(cls, variant: Variant) -> "BifurcationSampler":
        return cls(variant)

    def search(self, model: Ising, run: Run) -> Search:
        slopes = QuadraticSlopes(model, REPLICAS[run.device], run)
        return _Particles(slopes, DISCRETE_SHARES[self.variant], run.rng).search(run)


class _Particles(Batch):
    def __init__(self, slopes: QuadraticSlopes, share: float, rng: np.random.Generator) -> None:
        self._slopes, self._rng = slopes, rng
        self.reads = slopes.shape[1]
        discrete = np.arange(self.reads) < share * self.reads
        self._discrete = slopes.processor.put(np.broadcast_to(discrete, slopes.shape))
        self.work = slopes.work + 0.5 * math.prod(slopes.shape) + 3000
        fastest = math.sqrt(1 + COUPLING * _spectral_radius(slopes.matrix, rng))
        self._step = STABLE_PHASE / fastest

    def restart(self) -> None:
        shape, put = self._slopes.shape, self._slopes.processor.put
        self._momenta = put(self._rng.uniform(-0.1, 0.1, shape).astype(np.float32))
        self._positions, self._felt = self._slopes.zeros(), self._slopes.zeros()

    def advance(self, stage: Floats) -> None:
        state = self._positions, self._momenta, self._felt
        settings = np.float32(self._step), np.float32(COUPLING), self._discrete
        for spring in (1 - stage).astype(np.float32):
            slopes = self._slopes.at(self._felt)
            self._slopes.processor.call(_move, len(slopes), *state, slopes, spring, *settings)

    def states(self) -> Spins:
        return self._slopes.signs(self._positions)


def _spectral_radius(matrix: Array, rng: np.random.Generator) -> float:
    # Starting off centre finds the large mode of couplings that have one sign.
    vector = rng.normal(1, 1, matrix.shape[0]).astype(np.float32)
    length = 0.0
    for _ in range(POWER_ITERATIONS):
        vector = matrix @ (vector / (length or 1))
        length = float(np.linalg.norm(vector))
    return length


@kernel(allocates=False, fastmath=True)
def _move(
    positions: Array,
    momenta: Array,
    felt: Array,
    slopes: Array,
    spring: float,
    step: float,
    coupling: float,
    discrete: Array,
) -> None:
    """One symplectic Euler step. `felt` is what the other particles see of a position."""
    one = np.float32(1)
    for i in own_elements(len(positions)):
        momentum = momenta[i] - step * (spring * positions[i] + coupling * slopes[i])
        position = positions[i] + step * momentum
        inside = min(max(position, -one), one)
        positions[i] = inside
        momenta[i] = momentum if inside == position else np.float32(0)
        felt[i] = math.copysign(one, inside) if discrete[i] else inside
