"""`kernel`: numba's njit with a cache that is safe to rely on."""

import hashlib
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache

from ..clock import clock
from ..transport.launcher import launcher_rank

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger("pebblpy")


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
        compiled._cache = _cache_for(function)
        return compiled

    return compile_lazily(function) if function else compile_lazily


@cache
def pass_quickly(function: Any) -> None:
    """Spare numba its look-up of a kernel's code whenever the kernel is an argument.

    That hashes every type in the signature, which for a step takes as long as many nodes.
    """
    latest: tuple[Any, Any] = None, None

    def get_compile_result(signature: Any) -> Any:
        nonlocal latest
        if (known := latest)[0] is not signature:
            code = type(function).get_compile_result(function, signature)
            code.library.get_pointer_to_function = cache(code.library.get_pointer_to_function)
            known = latest = signature, code
        return known[1]

    function.get_compile_result = get_compile_result


def cache_folder() -> Path | None:
    """Where the engine's kernels are kept, or None if numba finds no folder that it can write."""
    path = _cache_for(kernel).cache_path
    return Path(path) if path else None


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _Cache(function)
    except RuntimeError:
        typed_at_a_prompt = not Path(function.__code__.co_filename).is_file()
        return NullCache() if typed_at_a_prompt else _NoFolder()


class _NoFolder(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        _warn_of_no_folder()


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        self._use_files_of(signature, context.codegen())
        try:
            loaded = super().load_overload(signature, context)
        except Exception:  # the files are damaged, or name a class of another program
            with suppress(OSError):
                self._cache_file.flush()
            loaded = None
        if loaded is None:
            _announce_compilation()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if launcher_rank() == 0:  # the others would only write the same files again
            with suppress(OSError):
                self._use_files_of(signature, compiled.codegen)
                super().save_overload(signature, compiled)

    def _use_files_of(self, signature: Any, codegen: Any) -> None:
        """Name the files after all that the machine code depends on.

        numba looks only at the function's own file, and would keep a stale copy of a callee.
        It also numbers its files, so jobs that compile at once could swap their code.
        """
        sources = _source_digest(self._py_func.__module__)
        inputs = str(signature), codegen.magic_tuple(), sources, numba.__version__
        name = hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
        self._cache_file: Any = IndexDataCacheFile(
            self.cache_path, f"{self._impl.filename_base}.{name}", self._cache_file._source_stamp
        )


@cache
def _warn_of_no_folder() -> None:
    if launcher_rank() == 0:
        log.warning(
            "Every run has to compile the kernels, as there is no folder to keep them in. "
            "Set NUMBA_CACHE_DIR to one that you can write."
        )


@cache
def _announce_compilation() -> None:
    log.info("Compiling the kernels. This takes some seconds, on the first run only.")


@cache
def _source_digest(module_name: str) -> str:
    """A digest of the sources and constants that a module's kernels can reach."""
    digest = hashlib.sha256()
    modules = [sys.modules[module_name]] if module_name in sys.modules else []
    for module in modules:
        with suppress(OSError):  # a notebook or a prompt has no file
            digest.update(Path(getattr(module, "__file__", "")).read_bytes())
        constants = {name: value for name, value in vars(module).items() if name.isupper()}
        digest.update(repr([c for c in constants.values() if isinstance(c, int | float)]).encode())
        modules.extend(home for home in _kernel_homes(module) if home not in modules)
    return digest.hexdigest()


def _kernel_homes(module: ModuleType) -> Iterator[ModuleType]:
    """The modules that define the kernels and intrinsics which a module has imported."""
    for value in list(vars(module).values()):
        members = list(vars(value).values()) if isinstance(value, ModuleType) else [value]
        for member in members:
            if type(member).__name__ in ("CPUDispatcher", "_Intrinsic"):
                yield sys.modules[member.__module__]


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
