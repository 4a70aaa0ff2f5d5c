"""Vectors of `LANES` numbers for kernels. LLVM maps them to whatever the processor has."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 32
CACHE_LINE = 64

if config.DISABLE_JIT:  # at a temperature of 0, the kernels count on infinities and NaN
    warnings.filterwarnings(
        "ignore", "invalid value|divide by zero", module=r"pebblpy\.apps\.anneal"
    )


def aligned(shape: tuple[int, ...], kind: Any) -> NDArray[Any]:
    """Zeros. A vector that straddles two cache lines takes twice as long to load."""
    length = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(length + CACHE_LINE, np.uint8)
    skipped: int = -room.ctypes.data % CACHE_LINE
    zeros: NDArray[Any] = room[skipped : skipped + length].view(kind).reshape(shape)
    return zeros


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Vector({element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def _operation(in_numpy: Callable[..., Any]) -> Callable[[Any], Any]:
    """Defines an intrinsic. Under NUMBA_DISABLE_JIT=1 a vector is an array, and NumPy stands in."""
    return lambda declare: in_numpy if config.DISABLE_JIT else intrinsic(declare)


def _lanes(array: NDArray[Any], index: int) -> NDArray[Any]:
    return array.reshape(-1)[index : index + LANES]


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(first, context.get_value_type(Vector(kind.dtype)).as_pointer())


@_operation(lambda array, index: _lanes(array, index).copy())
def load(_: Any, array: Any, index: Any) -> Any:
    """The elements of a contiguous array from a flat index on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=1)

    return Vector(array.dtype)(array, types.int64), emit


@_operation(lambda array, index, vector: np.copyto(_lanes(array, index), vector))
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=1)

    return types.none(array, types.int64, Vector(array.dtype)), emit


@_operation(lambda number: np.full(LANES, number))
def splat(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty, index = ir.VectorType(arguments[0].type, LANES)(None), ir.IntType(32)
        first = builder.insert_element(empty, arguments[0], index(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(index, LANES)(None))

    return Vector(number)(number), emit


def _lane_by_lane(
    name: str, operation: Callable[[Any, Any, Any], Any], in_numpy: Callable[..., Any]
) -> Any:
    """A function of two vectors, whose result has the first one's type."""

    def declare(_: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return operation(builder, *arguments)

        return first(first, second), emit

    declare.__name__ = declare.__qualname__ = name
    return _operation(in_numpy)(declare)


def _less(builder: Any, whole: Any, real: Any) -> Any:
    return builder.sext(
        builder.fcmp_ordered("<", builder.sitofp(whole, real.type), real), whole.type
    )


def _negate_where(builder: Any, whole: Any, mask: Any) -> Any:
    return builder.sub(builder.xor(whole, mask), mask)


def _accumulate(builder: Any, real: Any, whole: Any) -> Any:
    return builder.fadd(real, builder.sitofp(whole, real.type))


add = _lane_by_lane("add", ir.IRBuilder.add, np.add)
both = _lane_by_lane("both", ir.IRBuilder.and_, np.bitwise_and)
either = _lane_by_lane("either", ir.IRBuilder.or_, np.bitwise_or)
differ = _lane_by_lane("differ", ir.IRBuilder.xor, np.bitwise_xor)
negate_where = _lane_by_lane(
    "negate_where", _negate_where, lambda whole, mask: (whole ^ mask) - mask
)
add_floats = _lane_by_lane("add_floats", ir.IRBuilder.fadd, np.add)
multiply = _lane_by_lane("multiply", ir.IRBuilder.fmul, np.multiply)
less = _lane_by_lane("less", _less, lambda whole, real: -(whole < real).astype(whole.dtype))
"""A mask of the lanes in which an integer is below a float."""
accumulate = _lane_by_lane("accumulate", _accumulate, np.add)
"""Floats plus integers."""
