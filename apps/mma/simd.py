"""Vector operations on rows of bits. LLVM maps them to whatever the processor has."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from pebblpy.compiled import Words, llvm_operation

LANES = 32

I32, I64 = ir.IntType(32), ir.IntType(64)


class _Sums(types.Type):  # type: ignore[misc]
    """A 32-bit sum for each of `LANES` bits, which stays in vector registers."""


@register_model(_Sums)
class _SumsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.VectorType(I32, LANES))


_SUMS = _Sums("BitSums")


def _splat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(None)
    first_lane = builder.insert_element(empty, value, I32(0))
    return builder.shuffle_vector(first_lane, empty, ir.VectorType(I32, LANES)(None))


def _lanes_at(builder: Any, array: Any, index: Any, element: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), ir.VectorType(element, LANES).as_pointer())


def _python_supersets(words: Words, start: int, subset: int) -> np.int64:
    complete = np.flatnonzero(~words[start : start + LANES] & subset == 0)
    return np.int64((1 << complete).sum())


def _python_add_where(sums: Words, bits: int, amount: int) -> Words:
    return sums + (bits >> np.arange(LANES) & 1) * amount


def _python_store_sums(sums: Words, shift: int, totals: Words, start: int) -> None:
    totals[start : start + LANES] = sums << shift


@llvm_operation(types.int64, python=_python_supersets)
def supersets(builder: Any, words: Any, start: Any, subset: Any) -> Any:
    """A bit for each of `LANES` words from `start` on, set if it has every bit of `subset`."""
    block = builder.load(_lanes_at(builder, words, start, I64), align=8)
    missing = builder.and_(builder.not_(block), _splat(builder, subset))
    complete = builder.icmp_unsigned("==", missing, missing.type(None))
    return builder.zext(builder.bitcast(complete, ir.IntType(LANES)), I64)


@llvm_operation(_SUMS, python=lambda: np.zeros(LANES, np.int64))
def zero_sums(builder: Any) -> Any:
    return ir.VectorType(I32, LANES)(None)


@llvm_operation(_SUMS, python=_python_add_where)
def add_where(builder: Any, sums: Any, bits: Any, amount: Any) -> Any:
    """Add an amount to the sums that the low bits of a word select."""
    own_bit = sums.type([I32(1 << lane) for lane in range(LANES)])
    selected = builder.and_(_splat(builder, builder.trunc(bits, I32)), own_bit)
    mask = builder.sext(builder.icmp_unsigned("==", selected, own_bit), sums.type)
    return builder.add(sums, builder.and_(mask, _splat(builder, builder.trunc(amount, I32))))


@llvm_operation(types.none, python=_python_store_sums)
def store_sums(builder: Any, sums: Any, shift: Any, totals: Any, start: Any) -> None:
    """Write the sums, shifted left, to `LANES` 64-bit totals from `start` on."""
    wide = builder.shl(builder.sext(sums, ir.VectorType(I64, LANES)), _splat(builder, shift))
    builder.store(wide, _lanes_at(builder, totals, start, I64), align=8)
