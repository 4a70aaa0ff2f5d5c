"""Machine operations that numba lacks, and a way to define more. Only kernels can call them."""

import warnings
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

Operation = Callable[..., Any]

if numba.config.DISABLE_JIT:  # our kernels count on words that wrap around
    warnings.filterwarnings("ignore", "overflow encountered in scalar", module=r"pebblpy\.")


def llvm_operation(
    result: Any, python: Operation | None = None
) -> Callable[[Operation], Operation]:
    """Turn ``emit(builder, *arguments)`` into a function for kernels.

    Integers arrive with 64 bits, and arrays as pointers to their first element.

    Parameters
    ----------
    result : numba.types.Type
        The type of what it returns.
    python : callable, optional
        The same operation on Python's and NumPy's values, for ``NUMBA_DISABLE_JIT=1``.
    """

    def define(emit: Operation) -> Operation:
        if python and numba.config.DISABLE_JIT:
            return python

        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = []
            for index, kind in enumerate(signature.args[0]):
                value = builder.extract_value(packed[0], index)
                if isinstance(kind, types.Array):
                    value = context.make_array(kind)(context, builder, value).data
                elif isinstance(kind, types.Integer):
                    value = context.cast(builder, value, kind, types.int64)
                arguments.append(value)
            return emit(builder, *arguments)

        def declare(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        declare.__name__ = declare.__qualname__ = emit.__name__
        operation: Operation = intrinsic(declare)
        return operation

    return define


def _unsigned(word: int) -> int:
    return int(word) % 2**64


def _python_lowest_bit(word: int) -> np.int64:
    bits = _unsigned(word) | 2**64
    return np.int64((bits & -bits).bit_length() - 1)


@llvm_operation(types.int64, python=lambda word: np.int64(_unsigned(word).bit_count()))
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@llvm_operation(types.int64, python=_python_lowest_bit)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


@llvm_operation(types.int64, python=lambda word: np.int64(_unsigned(word).bit_length() - 1))
def highest_bit(builder: Any, word: Any) -> Any:
    return builder.sub(word.type(63), builder.ctlz(word, ir.IntType(1)(0)))


def _python_shift_right(word: int, distance: int) -> np.int64:
    return np.uint64(_unsigned(word) >> int(distance)).view(np.int64)


@llvm_operation(types.int64, python=_python_shift_right)
def shift_right(builder: Any, word: Any, distance: Any) -> Any:
    """Like >>, but it brings in zeros."""
    return builder.lshr(word, distance)
