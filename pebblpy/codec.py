"""Nodes and solutions as bytes, for the wire and the disk. Decoding runs no code from the data.

The format is MessagePack. A value of a type that it lacks is an array whose first item is an
extension, naming the function that rebuilds the value from the other items. A value that is nested
too deeply for MessagePack is written flat, as the steps that build it.
"""

import dataclasses
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from enum import Enum, IntEnum
from fractions import Fraction
from functools import cache, reduce
from pathlib import Path
from typing import Any

import msgpack

from .errors import ProblemError
from .nesting import Parts, at_any_depth, parts_of, post_order


class _Tag(IntEnum):  # checkpoints hold these numbers
    TUPLE = 1
    INTEGER = 2
    SET = 3
    FROZENSET = 4
    ARRAY = 5
    SCALAR = 6
    COMPLEX = 7
    FRACTION = 8
    RANGE = 9
    NAMED_TUPLE = 10
    DATACLASS = 11
    ENUM = 12
    COUNTER = 13
    DEQUE = 14
    ORDERED_DICT = 15
    DEFAULT_DICT = 16
    DEEP = 17


_MARK = {tag: msgpack.ExtType(int(tag), b"") for tag in _Tag}
_ATOMS = frozenset({int, str, bytes, bool, type(None)})
_LEAVES = _ATOMS | {float, bytearray, memoryview, msgpack.ExtType}
_FACTORIES = (None, int, float, list, set, dict, tuple, str, bool)


def encode(value: Any) -> bytes:
    try:
        return _packed(value)
    except (ValueError, RecursionError) as error:
        if "recursion" not in str(error):
            raise
    return _packed(_as_steps(value))


def decode(data: bytes) -> Any:
    return msgpack.unpackb(data, ext_hook=_builder, list_hook=_rebuild, strict_map_key=False)


def content(value: Any) -> bytes:
    """Bytes that are the same for equal values, in every process. They cannot be decoded."""
    return encode(at_any_depth(_canonical, value))


def _packed(value: Any) -> bytes:
    packed: bytes = msgpack.packb(value, default=_flatten, strict_types=True)
    return packed


def _as_steps(value: Any) -> list[Any]:
    """The steps, and then the leaves. A step takes the next leaf if it is None, and otherwise
    gathers the latest n values into an array, or the latest -1 - n into a map.
    """
    steps: list[int | None] = []
    leaves = []
    for part, parts in post_order(value, _packed_parts):
        if parts is None:
            leaves.append(part)
            steps.append(None)
        else:
            steps.append(-1 - len(parts) if type(part) is dict else len(parts))
    return [_MARK[_Tag.DEEP], steps, *leaves]


def _packed_parts(value: Any) -> Parts:
    if type(value) in _LEAVES:
        return None
    return parts_of(value) if type(value) in (list, dict) else _flatten(value)


def _from_steps(items: list[Any]) -> Any:
    leaves = iter(items[1:])
    values: list[Any] = []
    for step in items[0]:
        if step is None:
            values.append(next(leaves))
            continue
        first = len(values) - max(step, -1 - step)
        parts = values[first:]
        built = _rebuild(parts) if step >= 0 else dict(zip(parts[::2], parts[1::2], strict=True))
        values[first:] = [built]
    return values[0]


def _flatten(value: Any) -> list[Any]:
    kind = type(value)
    if kind is tuple:
        return [_MARK[_Tag.TUPLE], *value]
    tag, items = _take_apart(value)
    return [_MARK[tag], *items]


def _take_apart(value: Any) -> tuple[_Tag, Any]:
    kind: Any = type(value)
    if kind in _SIMPLE_TYPES:
        tag, items = _SIMPLE_TYPES[kind]
        return tag, items(value)
    if kind is defaultdict and value.default_factory in _FACTORIES:
        return _Tag.DEFAULT_DICT, (_FACTORIES.index(value.default_factory), dict(value))
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return _Tag.NAMED_TUPLE, (_name_of(kind), *value)
    if hasattr(kind, "__dataclass_fields__"):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
        return _Tag.DATACLASS, (_name_of(kind), fields)
    if isinstance(value, Enum):
        return _Tag.ENUM, (_name_of(kind), value.name)
    if (numpy_tag := _numpy_tag(value)) and not value.dtype.hasobject:
        layout = sys.modules["numpy"].lib.format.dtype_to_descr(value.dtype)
        return numpy_tag, (layout, list(value.shape), value.tobytes())
    raise ProblemError(
        f"a value of type {kind.__name__} cannot be sent to another rank or saved. Build nodes "
        "and solutions from numbers, strings, containers, dataclasses and NumPy arrays, or "
        "define pack() and unpack() for nodes"
    )


def _numpy_tag(value: Any) -> _Tag | None:
    """Importing NumPy would double the start-up of a program that has no use for it."""
    if not (np := sys.modules.get("numpy")):
        return None
    if type(value) is np.ndarray:
        return _Tag.ARRAY
    return _Tag.SCALAR if isinstance(value, np.generic) else None


_SIMPLE_TYPES: dict[type, tuple[_Tag, Callable[[Any], Any]]] = {
    int: (_Tag.INTEGER, lambda n: [n.to_bytes(n.bit_length() // 8 + 1, signed=True)]),
    set: (_Tag.SET, iter),
    frozenset: (_Tag.FROZENSET, iter),
    complex: (_Tag.COMPLEX, lambda z: (z.real, z.imag)),
    Fraction: (_Tag.FRACTION, Fraction.as_integer_ratio),
    range: (_Tag.RANGE, lambda r: (r.start, r.stop, r.step)),
    Counter: (_Tag.COUNTER, lambda counter: [dict(counter)]),
    OrderedDict: (_Tag.ORDERED_DICT, lambda ordered: [dict(ordered)]),
    deque: (_Tag.DEQUE, lambda queue: (list(queue), queue.maxlen)),
}


@cache
def _name_of(kind: type) -> str:
    module = _script_name() if kind.__module__ == "__main__" else kind.__module__
    name = f"{module}:{kind.__qualname__}"
    _class_named(name)  # fail where the value is made, not on the rank or in the run that needs it
    return name


def _script_name() -> str:
    """What the main script is called when it is imported, as by `pebblpy solve`."""
    return Path(getattr(sys.modules["__main__"], "__file__", "__main__")).stem


def _class_named(name: str) -> Any:
    """A class that the program has already defined. Nothing is imported."""
    module, _, path = name.partition(":")
    try:
        home = sys.modules["__main__" if module == _script_name() else module]
        return reduce(lambda owner, part: vars(owner)[part], path.split("."), home)
    except (KeyError, TypeError):
        raise ProblemError(
            f"the class {path} must be defined at the top level of the module {module}, "
            "so that other ranks and later runs can find it"
        ) from None


def _array(items: list[Any]) -> Any:
    import numpy as np

    layout, shape, data = items
    return np.frombuffer(data, np.lib.format.descr_to_dtype(layout)).reshape(shape).copy()


def _dataclass(items: list[Any]) -> Any:
    kind, values = _class_named(items[0]), items[1]
    instance = object.__new__(kind)  # so that no __init__ or __post_init__ runs
    for field in dataclasses.fields(kind):
        object.__setattr__(instance, field.name, values[field.name])
    return instance


class _Builder:
    __slots__ = ("build",)

    def __init__(self, build: Callable[[list[Any]], Any]) -> None:
        self.build = build


_BUILDERS: dict[int, _Builder] = {
    _Tag.TUPLE: _Builder(tuple),
    _Tag.INTEGER: _Builder(lambda items: int.from_bytes(items[0], signed=True)),
    _Tag.SET: _Builder(set),
    _Tag.FROZENSET: _Builder(frozenset),
    _Tag.ARRAY: _Builder(_array),
    _Tag.SCALAR: _Builder(lambda items: _array(items)[()]),
    _Tag.COMPLEX: _Builder(lambda items: complex(*items)),
    _Tag.FRACTION: _Builder(lambda items: Fraction(*items)),
    _Tag.RANGE: _Builder(lambda items: range(*items)),
    _Tag.NAMED_TUPLE: _Builder(lambda items: tuple.__new__(_class_named(items[0]), items[1:])),
    _Tag.DATACLASS: _Builder(_dataclass),
    _Tag.ENUM: _Builder(lambda items: _class_named(items[0]).__members__[items[1]]),
    _Tag.COUNTER: _Builder(lambda items: Counter(items[0])),
    _Tag.ORDERED_DICT: _Builder(lambda items: OrderedDict(items[0])),
    _Tag.DEFAULT_DICT: _Builder(lambda items: defaultdict(_FACTORIES[items[0]], items[1])),
    _Tag.DEQUE: _Builder(lambda items: deque(*items)),
    _Tag.DEEP: _Builder(_from_steps),
}


def _builder(tag: int, _: bytes) -> _Builder:
    return _BUILDERS[tag]


def _rebuild(items: list[Any]) -> Any:
    if items and type(items[0]) is _Builder:
        return items[0].build(items[1:])
    return items


def _canonical(value: Any, known: dict[int, Any]) -> Any:
    """The value without what equal values may differ in: order, and types of number."""
    if type(value) in _ATOMS:
        return value
    if known and id(value) in known:
        return known[id(value)]
    if _numpy_tag(value) is _Tag.SCALAR:
        return _canonical(value.item(), {})
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, tuple | list):
        return [item if type(item) in _ATOMS else _canonical(item, known) for item in value]
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return sorted([encode(_canonical(item, known)) for item in items])
    if _numpy_tag(value) is _Tag.ARRAY and value.dtype.kind == "f":
        return value + 0.0  # turns -0.0 into 0.0
    if dataclasses.is_dataclass(value):
        compared = [field.name for field in dataclasses.fields(value) if field.compare]
        return [_canonical(getattr(value, name), known) for name in compared]
    return value
