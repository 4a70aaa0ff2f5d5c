"""Machine operations that numba lacks, and a way to define more. Only kernels can call them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

Operation = Callable[..., Any]


def llvm_operation(result: Any) -> Callable[[Operation], Operation]:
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


@llvm_operation(types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@llvm_operation(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


@llvm_operation(types.int64)
def highest_bit(builder: Any, word: Any) -> Any:
    return builder.sub(word.type(63), builder.ctlz(word, ir.IntType(1)(0)))


@llvm_operation(types.int64)
def shift_right(builder: Any, word: Any, distance: Any) -> Any:
    """Like >>, but it brings in zeros."""
    return builder.lshr(word, distance)
