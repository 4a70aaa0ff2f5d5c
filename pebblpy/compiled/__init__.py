"""Problems whose expansion step is compiled by numba and runs in the engine's own loop."""

from .jit import kernel
from .loop import Search, Words, cutoff, enumerating, offer, promising, push
from .machine import highest_bit, llvm_operation, lowest_bit, popcount, shift_right
from .problem import CompiledProblem

__all__ = [
    "CompiledProblem",
    "Search",
    "Words",
    "cutoff",
    "enumerating",
    "highest_bit",
    "kernel",
    "llvm_operation",
    "lowest_bit",
    "offer",
    "popcount",
    "promising",
    "push",
    "shift_right",
]
