"""Problems whose expansion step is compiled by numba and runs in the engine's own loop."""

from .jit import kernel
from .loop import Search, Words, cutoff, enumerating, offer, promising, push
from .problem import CompiledProblem

__all__ = [
    "CompiledProblem",
    "Search",
    "Words",
    "cutoff",
    "enumerating",
    "kernel",
    "offer",
    "promising",
    "push",
]
