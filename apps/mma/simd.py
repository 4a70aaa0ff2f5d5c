"""Machine operations that numba lacks. LLVM maps them to whatever the processor has."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 32

I32, I64 = ir.IntType(32), ir.IntType(64)
Operation = Callable[..., Any]


class _Sums(types.Type):  # type: ignore[misc]
    """A 32-bit sum for each of `LANES` bits, which stays in vector registers."""


@register_model(_Sums)
class _SumsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.VectorType(I32, LANES))


_SUMS = _Sums("BitSums")


def _operation(result: Any) -> Callable[[Operation], Operation]:
    """Turn ``emit(builder, *arguments)`` into a function for kernels.

    Integers arrive with 64 bits, and arrays as pointers to their first element.
    """

    def define(emit: Operation) -> Operation:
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


def _splat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(None)
    first_lane = builder.insert_element(empty, value, I32(0))
    return builder.shuffle_vector(first_lane, empty, ir.VectorType(I32, LANES)(None))


def _lanes_at(builder: Any, array: Any, index: Any, element: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), ir.VectorType(element, LANES).as_pointer())


@_operation(types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_operation(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


@_operation(types.int64)
def highest_bit(builder: Any, word: Any) -> Any:
    return builder.sub(I64(63), builder.ctlz(word, ir.IntType(1)(0)))


@_operation(types.int64)
def shift_right(builder: Any, word: Any, distance: Any) -> Any:
    """Like >>, but it brings in zeros."""
    return builder.lshr(word, distance)


@_operation(types.int64)
def supersets(builder: Any, words: Any, start: Any, subset: Any) -> Any:
    """A bit for each of `LANES` words from `start` on, set if it has every bit of `subset`."""
    block = builder.load(_lanes_at(builder, words, start, I64), align=8)
    missing = builder.and_(builder.not_(block), _splat(builder, subset))
    complete = builder.icmp_unsigned("==", missing, missing.type(None))
    return builder.zext(builder.bitcast(complete, ir.IntType(LANES)), I64)


@_operation(_SUMS)
def zero_sums(builder: Any) -> Any:
    return ir.VectorType(I32, LANES)(None)


@_operation(_SUMS)
def add_where(builder: Any, sums: Any, bits: Any, amount: Any) -> Any:
    """Add an amount to the sums that the low bits of a word select."""
    own_bit = sums.type([I32(1 << lane) for lane in range(LANES)])
    selected = builder.and_(_splat(builder, builder.trunc(bits, I32)), own_bit)
    mask = builder.sext(builder.icmp_unsigned("==", selected, own_bit), sums.type)
    return builder.add(sums, builder.and_(mask, _splat(builder, builder.trunc(amount, I32))))


@_operation(types.none)
def store_sums(builder: Any, sums: Any, shift: Any, totals: Any, start: Any) -> None:
    """Write the sums, shifted left, to `LANES` 64-bit totals from `start` on."""
    wide = builder.shl(builder.sext(sums, ir.VectorType(I64, LANES)), _splat(builder, shift))
    builder.store(wide, _lanes_at(builder, totals, start, I64), align=8)
