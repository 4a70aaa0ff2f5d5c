"""`kernel`: numba's njit with a cache that is safe to rely on."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, overload

import numba
from numba.core import event

from ..clock import clock
from .cache import keep_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, allocates: bool = True, **options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = True, **options: Any) -> Any:
    """Compile a function that releases the GIL, and cache it on disk.

    With ``allocates=False`` it cannot create or return arrays, and in exchange counts no
    references to them, which is most of the cost of a small kernel. Other options go to numba.
    """

    def compile_lazily(function: Any) -> Any:
        compiled = numba.njit(nogil=True, _nrt=allocates, **options)(function)
        if not numba.config.DISABLE_JIT:
            keep_on_disk(compiled)
        return compiled

    return compile_lazily(function) if function else compile_lazily


def pass_quickly(function: Any) -> None:
    """Spare numba its look-up of a kernel's code whenever the kernel is an argument.

    That hashes every type in the signature, which for a step takes as long as many nodes.
    """
    latest: tuple[Any, Any] = None, None

    def get_compile_result(signature: Any) -> Any:
        nonlocal latest
        if (known := latest)[0] is not signature:
            code = type(function).get_compile_result(function, signature)
            if not hasattr(find := code.library.get_pointer_to_function, "cache_info"):
                code.library.get_pointer_to_function = cache(find)
            known = latest = signature, code
        return known[1]

    function.get_compile_result = get_compile_result


class _PauseClock(event.Listener):  # type: ignore[misc]
    """Stops the clock while numba holds its re-entrant lock, to compile or to load."""

    depth = 0

    def on_start(self, _: Any) -> None:
        self.depth += 1
        clock.pause()

    def on_end(self, _: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            clock.resume()


event.register("numba:compiler_lock", _PauseClock())
