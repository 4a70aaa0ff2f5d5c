"""A digest of any value, which is the same in every process that holds an equal one."""

import copyreg
import hashlib
import io
import itertools
import pickle
import re
import sys
from collections.abc import Callable, Iterator, MappingView
from enum import Enum
from functools import cached_property
from types import MappingProxyType
from typing import Any

import msgpack

from .libraries import package_of


class IncomparableError(Exception):
    """The value does not show what it holds, as a solver's handle does not."""


class Digester:
    """Types count, and so does the order of a dict, which a node may refer to by position.

    `name_of_code` gives what stands for a function, a class or a module, and None for data.
    """

    def __init__(self, name_of_code: Callable[[Any], Any]) -> None:
        self._name_of_code = name_of_code
        self._known: dict[int, tuple[Any, Any]] = {}  # the value is kept, or its id could recur
        self._known_before = 0

    def __call__(self, value: Any) -> bytes:
        self._known_before = len(self._known)
        try:
            return self._digest(value)
        except Exception:  # a list that holds itself, or whatever an object's __reduce__ raises
            while len(self._known) > self._known_before:
                self._known.popitem()
        try:
            return hashlib.sha256(pickle.dumps(value, 4)).digest()
        except Exception as error:
            raise IncomparableError from error

    def stand_in(self, value: Any, name: Any) -> None:
        """From now on, wherever this object is met, only the name counts."""
        self._known[id(value)] = value, name

    def _digest(self, value: Any) -> bytes:
        packed = msgpack.packb(
            value, default=self._simplified, strict_types=True, unicode_errors="surrogatepass"
        )
        return hashlib.sha256(packed).digest()

    def _simplified(self, value: Any) -> Any:
        """What stands for a value of a type that MessagePack lacks."""
        kind = type(value)
        if kind is tuple:
            return [_TUPLE, *value]
        if kind is int:
            return [_OTHER, hex(value)]
        if id(value) not in self._known:
            # References that lead back to it get a number, which earlier values must not shift.
            self.stand_in(value, len(self._known) - self._known_before)
            self.stand_in(value, self._name_of_code(value) or self._digest(self._contents(value)))
        return [_OTHER, self._known[id(value)][1]]

    def _contents(self, value: Any) -> list[Any]:
        kind, np = type(value), sys.modules.get("numpy")
        if isinstance(value, set | frozenset):
            return [kind, sorted(map(self._digest, value))]
        if np and (kind in (np.ndarray, np.memmap) or isinstance(value, np.generic)):
            return [kind, str(value.dtype), value.shape, _items(value)]
        if isinstance(value, Enum):
            return [kind, value.name, value.value]
        if isinstance(value, MappingProxyType | MappingView):
            return [dict(value) if isinstance(value, MappingProxyType) else list(value)]  # type: ignore[call-overload]
        if _holds_no_instance_data(value):
            return [kind]
        if _is_compiler_type(value):
            return [kind, re.sub(r"#[0-9a-f]+", "", str(value))]  # a jitclass shows its address
        return _reduced(value)


_WITHOUT_DATA = ("logging.", "mpi4py.", "numpy.random.", "random.", "rich.", "tqdm.")
_TUPLE, _OTHER = msgpack.ExtType(1, b""), msgpack.ExtType(2, b"")


def _items(array: Any) -> Any:
    if array.dtype.hasobject:
        return array.tolist()
    if array.dtype.names:  # the padding between fields holds anything
        return [_items(array[name]) for name in array.dtype.names]
    return hashlib.sha256(array.ravel().view("u1")).digest()


def _holds_no_instance_data(value: Any) -> bool:
    """Output files, loggers, communicators, random generators and such differ by rank and run."""
    if isinstance(value, io.IOBase):
        return value.closed or value.writable()
    if isinstance(value, itertools.count):
        return True
    return any(f"{base.__module__}.".startswith(_WITHOUT_DATA) for base in type(value).__mro__)


def _is_compiler_type(value: Any) -> bool:
    """A type of numba's or LLVM's, whose state has serial numbers and caches in it."""
    return any(
        base.__name__ == "Type" and package_of(base.__module__) in ("numba", "llvmlite")
        for base in type(value).__mro__
    )


def _reduced(value: Any) -> list[Any]:
    """What pickle would store, without what a library's object has cached, as networkx's do."""
    kind = type(value)
    reduce = copyreg.dispatch_table.get(kind)
    recipe = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return [kind, recipe]
    parts = [list(part) if isinstance(part, Iterator) else part for part in recipe]
    if len(parts) > 2 and isinstance(state := parts[2], dict):
        parts[2] = {name: state[name] for name in sorted(state, key=str) if not _cached(kind, name)}
    return parts


def _cached(kind: type, name: Any) -> bool:
    return name == "__networkx_cache__" or isinstance(getattr(kind, str(name), 0), cached_property)
