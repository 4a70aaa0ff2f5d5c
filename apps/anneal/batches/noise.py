"""Random numbers for a whole batch, for the price of one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .processor import Array, Processor

WINDOWS = 2**14


class Noise:
    """A pool that is drawn once. Each sweep reads it from a random place on."""

    def __init__(
        self,
        draw: Callable[..., Any],
        count: int,
        rng: np.random.Generator,
        processor: Processor,
    ) -> None:
        self._pool = processor.put(draw(size=count + WINDOWS).astype(np.float32))
        self._count = count
        self._rng = rng

    def window(self) -> Array:
        first = int(self._rng.integers(WINDOWS))
        return self._pool[first : first + self._count]
