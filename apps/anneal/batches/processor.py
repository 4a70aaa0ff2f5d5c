"""Where a batch's arrays live and its kernels run. This is the CPU; see `gpu` for the other."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from ..core.run import Device
from ..core.vectors import LANES, aligned

Array = Any
"""A flat array on a processor."""


@kernel(allocates=False, forceinline=True)
def own_elements(count: int) -> range:
    """The indices below `count` that this thread works on. On the CPU, that is all of them."""
    return range(np.uint64(count))  # with a sign, the loop would not be vectorised


@kernel(allocates=False, forceinline=True)
def own_vectors(count: int) -> range:
    """Like `own_elements`, with the first index of each vector."""
    return range(0, count, LANES)


class Processor:
    device: Device = "cpu"

    def put(self, array: NDArray[Any]) -> Array:
        """A flat copy."""
        copy = aligned((array.size,), array.dtype)
        copy[:] = array.ravel()
        return copy

    def fetch(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)

    def call(self, function: Callable[..., None], threads: int, *arguments: Any) -> None:
        """Run a kernel, which has work for so many threads and loops over its own share."""
        function(*arguments)


def processor_for(device: Device) -> Processor:
    if device == "cpu":
        return Processor()
    from .gpu import Gpu

    return Gpu()
