"""Runs the CPU's kernels on a CUDA device, with a thread in the place of each vector lane."""

import math
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import cuda
from numba.extending import is_jitted
from numpy.typing import NDArray

from pebblpy import InputError

from .processor import Array, Processor

THREADS_PER_BLOCK = 128
MOST_BLOCKS = 2**16


class Gpu(Processor):
    device = "gpu"

    def __init__(self) -> None:
        if not cuda.is_available():
            raise InputError(
                "found no CUDA GPU: it takes NVIDIA's driver and, in pebblpy's folder, "
                "pip install '.[gpu]'"
            )

    def put(self, array: NDArray[Any]) -> Array:
        return cuda.to_device(array.flatten())

    def fetch(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.copy_to_host())

    def call(self, function: Callable[..., None], threads: int, *arguments: Any) -> None:
        blocks = min(math.ceil(threads / THREADS_PER_BLOCK), MOST_BLOCKS)
        ported(function)[blocks, THREADS_PER_BLOCK](*arguments)
        cuda.synchronize()  # schedules go by the clock


@cache
def ported(function: Any, device: bool = False) -> Any:
    """A kernel's own code, compiled for CUDA with single numbers for vectors."""
    source = function.py_func
    names = {**source.__globals__, "LANES": 1}
    for name in source.__code__.co_names:
        if name in _ONE_LANE:
            names[name] = cuda.jit(_ONE_LANE[name], device=True)
        elif is_jitted(names.get(name)):
            names[name] = ported(names[name], device=True)
    return cuda.jit(FunctionType(source.__code__, names), device=device)


def _own_share(count: int) -> range:
    return range(cuda.grid(1), count, cuda.gridsize(1))


def _store(array: Array, index: int, number: float) -> None:
    array[index] = number


_ONE_LANE: dict[str, Callable[..., Any]] = {
    "own_elements": _own_share,
    "own_vectors": _own_share,
    "load": lambda array, index: array[index],
    "store": _store,
    "splat": lambda number: number,
    "both": lambda first, second: first & second,
    "either": lambda first, second: first | second,
    "differ": lambda first, second: first ^ second,
    "add_floats": lambda first, second: first + second,
    "multiply": lambda first, second: first * second,
}
