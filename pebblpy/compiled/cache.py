"""Kernels on disk, in files that are named after all that their machine code depends on."""

import hashlib
import logging
import re
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache

from ..transport.launcher import launcher_rank
from .staleness import Inputs

VERSIONS_KEPT = 32
"""Of one kernel. One that reads a module's data has a version for each instance."""

log = logging.getLogger("pebblpy")


def keep_on_disk(kernel: Any) -> None:
    """Give a jitted function this cache in place of numba's."""
    kernel._cache = _Cache(kernel)


def cache_folder() -> Path | None:
    """Where the engine's kernels are kept, or None if numba finds no folder that it can write."""
    files = _files_for(cache_folder)
    return Path(files.cache_path) if files else None


class _Cache(NullCache):  # type: ignore[misc]
    def __init__(self, kernel: Any) -> None:
        self._kernel = weakref.ref(kernel)
        self._files = _files_for(kernel.py_func)
        self._digests: dict[Any, str] = {}

    @property
    def cache_path(self) -> str | None:
        return self._files.cache_path if self._files else None

    def load_overload(self, signature: Any, context: Any) -> Any:
        kernel: Any = self._kernel()
        inputs, function = Inputs(kernel), kernel.py_func
        inputs.note_compilation()
        self._digests[signature] = inputs.digest
        if self._files and (loaded := self._files.load(signature, inputs.digest, context)):
            return loaded
        if self._files:
            _announce_compilation()
        elif Path(function.__code__.co_filename).is_file():  # and was not typed at a prompt
            _warn_of_no_folder()
        inputs.recompile_stale_callees()
        # This names the symbols. Two versions that were loaded under one name would be confused.
        function.__qualname__ = f"v{inputs.digest}.{function.__code__.co_qualname}"
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._files and launcher_rank() == 0:  # the others would write the same files again
            with suppress(OSError):
                self._files.save(signature, self._digests[signature], compiled)


def _files_for(function: Any) -> "_Files | None":
    try:
        return _Files(function)
    except RuntimeError:
        return None


class _Files(FunctionCache):  # type: ignore[misc]
    """numba goes by the text of the function's own file, which is too much and too little.

    It also numbers its files, so jobs that compile at once could swap their code.
    """

    def load(self, signature: Any, digest: str, context: Any) -> Any:
        self._select(signature, digest, context.codegen())
        try:
            return self.load_overload(signature, context)
        except Exception:  # the files are damaged, or name a class of another program
            with suppress(OSError):
                self.flush()
            return None

    def save(self, signature: Any, digest: str, compiled: Any) -> None:
        self._select(signature, digest, compiled.codegen)
        self.save_overload(signature, compiled)
        indexes = Path(self.cache_path).glob(f"{self._stem}.*.nbi")
        for index in sorted(indexes, key=lambda path: path.stat().st_mtime)[:-VERSIONS_KEPT]:
            index.unlink()
            index.with_suffix(".1.nbc").unlink()

    @property
    def _stem(self) -> str:
        """Without the line number, which a new comment would change."""
        return re.sub(r"-\w+(?=\.py\d+\w*$)", "", self._impl.filename_base)

    def _select(self, signature: Any, digest: str, codegen: Any) -> None:
        arguments = numba.core.sigutils.normalize_signature(signature)[0]
        compiler = numba.__version__, codegen.magic_tuple(), numba.config.BOUNDSCHECK
        key = str(signature), list(_field_names(arguments)), self._py_func.__module__, compiler
        name = hashlib.sha256(repr((key, digest)).encode()).hexdigest()[:16]
        self._cache_file = IndexDataCacheFile(self.cache_path, f"{self._stem}.{name}", None)

    def _index_key(self, signature: Any, codegen: Any) -> None:
        """Each file holds one version."""


def _field_names(types: Any) -> Iterator[Any]:
    """Of the named tuples and enums among the types, whose own names do not show them."""
    for each in types:
        if isinstance(each, numba.types.BaseTuple):
            yield getattr(each, "fields", None)
            yield from _field_names(each.types)
        elif isinstance(each, numba.types.EnumMember):
            yield list(each.instance_class)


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
