"""The code and the data that can be reached from some values, as named digests."""

import importlib
import importlib.util
import inspect
import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial, partialmethod
from numbers import Number
from types import FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

from .bytecode import Summary, summarise, summarise_roughly
from .libraries import is_library, is_standard, package_of
from .values import Digester, IncomparableError

Kind = Literal["code", "constant", "data"]

_NOT_BEHAVIOUR = ("__repr__", "__str__", "__annotate_func__", "_abc_impl")


class Part(NamedTuple):
    """One function, attribute or variable."""

    name: str
    """As the code spells it."""
    kind: Kind
    value: Any
    digest: bytes | None
    """None if the value cannot be compared."""


class Dependencies:
    """Follows functions through their variables, closures, defaults, imports and classes.

    It stops at the modules for which `stops_at` holds. Without `with_data` it takes only code
    and constants.
    """

    def __init__(self, stops_at: Callable[[str | None], bool], with_data: bool = True) -> None:
        self.parts: dict[str, Part] = {}
        """By a description for messages, such as ``variable config.BUDGET``."""
        self.code: list[Any] = []
        """The functions and classes that were met, with any wrappers such as numba's."""
        self.read: set[str] = set()
        self.shown: set[str] = set()
        self.assigned: set[str] = set()
        self.digester = Digester(self._name_of_code)
        self._is_library, self._with_data = stops_at, with_data
        self._waiting: deque[tuple[str, str, Kind, Any]] = deque()
        self._variables: set[tuple[int, str]] = set()
        self._uses = Counter[str]()

    def add(self, description: str, name: str, value: Any, kind: Kind | None = None) -> None:
        """Take in a value and all that it leads to."""
        self._queue(description, name, value, kind)
        while self._waiting:
            description, name, kind, value = self._waiting.popleft()
            try:
                digest = self.digester(value() if isinstance(value, _Later) else value)
            except IncomparableError:
                digest = None
            self.parts[description] = Part(name, kind, value, digest)

    def _queue(self, description: str, name: str, value: Any, kind: Kind | None = None) -> str:
        """Returns the description, numbered if another module or closure has had the same."""
        self._uses[description] += 1
        if (uses := self._uses[description]) > 1:
            description = f"{description} ({uses})"
        if kind or self._with_data or kind_of(value) != "data":
            self._waiting.append((description, name, kind or kind_of(value), value))
        return description

    def _name_of_code(self, value: Any) -> Any:
        """Libraries' code is known by its name, and the rest becomes a part of its own."""
        if not _is_code(value):
            return None
        self.code.append(value)
        if isinstance(value, ModuleType):
            return self._module(value, vars(value))
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, FunctionType) and not self._is_library(_home(value)):
            name = value.__code__.co_qualname
            return self._queue(f"code of {name}", name, _Later(self._function, value), "code")
        return self._library_function(value)

    def _library_function(self, value: Any) -> list[Any]:
        """It may wrap the user's code, as a decorator does, or be bound to their data."""
        if inner := _wrapped(value):
            return inner
        if _holds_data(value):
            return [value.__self__, getattr(value, "__func__", value.__name__)]
        held = list(_closure(value).values()) if isinstance(value, FunctionType) else []
        return [package_of(getattr(value, "__module__", None)), value.__name__, *held]

    def _class(self, owner: type) -> list[Any]:
        if not (own := [base for base in owner.__mro__ if not self._is_library(base.__module__)]):
            return [package_of(owner.__module__), owner.__qualname__]
        members = sorted(members_of(own).items())
        described = [self._queue(f"{owner.__name__}.{name}", name, held) for name, held in members]
        return [owner.__qualname__, *described]

    def _module(self, module: ModuleType, names: Any) -> list[Any]:
        """For a module that is passed around or imported late, whose uses cannot be followed."""
        if self._is_library(module.__name__):
            return [module.__name__]
        public = sorted(name for name in vars(module) if name in names and name[:2] != "__")
        return [self._variable(vars(module), [name], module.__name__) for name in public]

    def _function(self, function: FunctionType) -> list[Any]:
        code, name = function.__code__, function.__code__.co_qualname
        scope = function.__globals__
        ours = package_of(_home(function)) == "pebblpy"
        summary = summarise_roughly(code, scope) if ours else summarise(code)
        self.read |= summary.read | {name}  # by which its default arguments go
        self.shown |= summary.shown
        self.assigned |= summary.assigned
        uses = [self._variable(scope, path) for path in summary.variables if path[0] in scope]
        for variable, value in _closure(function).items():
            uses.append(self._queue(f"variable {variable}", variable, value))
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            kind: Kind | None = "code" if kind_of(default) == "constant" else None
            uses.append(self._queue(f"default argument of {name}", name, default, kind))
        if not summary.read.isdisjoint(("environ", "getenv")):
            for variable in sorted(summary.read & os.environ.keys()):
                self._queue(f"environment variable {variable}", variable, os.environ[variable])
        imported = [self._module(each, summary.read) for each in self._imported(summary, scope)]
        return [summary.operations, uses, imported]

    def _variable(self, scope: dict[str, Any], path: list[str], prefix: str = "") -> str:
        """Follows a path such as ``config.BUDGET`` while it leads through stored attributes.

        So of the parsed ``args``, only the options that the code reads count.
        """
        name, *attributes = path
        spelled, value = f"{prefix}.{name}".lstrip("."), scope[name]
        if name == "__name__":  # it differs between a script and its import
            return name
        if type(value).__module__ == "_thread":  # a lock, which guards data and holds none
            return name
        if isinstance(value, ModuleType) and attributes and is_standard(value.__name__):
            return value.__name__  # sys.argv and os.environ differ from run to run
        if attributes and _stores(value, attributes[0]):
            return self._variable(vars(value), attributes, spelled)
        if (id(scope), name) not in self._variables:
            self._variables.add((id(scope), name))
            self._queue(f"variable {spelled}", name, value)
        return spelled

    def _imported(self, summary: Summary, scope: dict[str, Any]) -> Iterator[ModuleType]:
        """The user's modules that a function imports in its body. They are imported now."""
        for name, dots, members in summary.imports:
            with suppress(ImportError):
                name = importlib.util.resolve_name("." * dots + name, scope.get("__package__"))
                if not self._is_library(name):
                    importlib.__import__(name, fromlist=members)
                    yield sys.modules[name]


class _Later:
    """A part that is worked out when its turn comes, so that long chains of calls do not nest."""

    def __init__(self, function: Callable[[Any], Any], argument: Any) -> None:
        self._function, self._argument = function, argument

    def __call__(self) -> Any:
        return self._function(self._argument)


def members_of(classes: list[type]) -> dict[str, Any]:
    """The methods and class attributes, those that others override as ``Base.name``."""
    members: dict[str, Any] = {}
    for owner in classes:
        for name, value in vars(owner).items():
            reserved = name[:2] == "__" or (name[0] == name[-1] == "_" and name != "_member_map_")
            behaviour = _is_code(value) and (_wrapped(value) or isinstance(value, FunctionType))
            if name in _NOT_BEHAVIOUR or (not behaviour and (reserved or _is_slot(value))):
                continue
            if name not in members:
                members[name] = value
            else:  # super() may reach it
                members[f"{owner.__name__}.{name}"] = value
    return members


def kind_of(value: Any) -> Kind:
    if isinstance(value, int | float | str | bytes | None | Number):
        return "constant"
    if isinstance(value, tuple | frozenset):
        return "data" if "data" in map(kind_of, value) else "constant"
    return "code" if _is_code(value) and not _holds_data(value) else "data"


def _stores(owner: Any, name: str) -> bool:
    """Whether ``owner.name`` is simply what the object holds under that name."""
    computed = hasattr(inspect.getattr_static(type(owner), name, None), "__get__")
    return not (isinstance(owner, type) or computed) and name in getattr(owner, "__dict__", ())


def _holds_data(function: Any) -> bool:
    """Whether it is a partial application, or a method that is bound to an object."""
    owner = getattr(function, "__self__", None)
    return isinstance(function, partial) or not isinstance(owner, ModuleType | None)


def _is_code(value: Any) -> bool:
    if isinstance(value, type | ModuleType | FunctionType):
        return True
    return bool(_wrapped(value)) or (inspect.isroutine(value) and hasattr(value, "__name__"))


def _is_slot(value: Any) -> bool:
    """Whether it only stands for an attribute of the instances, as a named tuple's fields do."""
    return inspect.isdatadescriptor(value) and is_standard(type(value).__module__)


def _wrapped(value: Any) -> list[Any]:
    """The functions inside a decorator's result."""
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, partial | partialmethod):
        return [value.func, value.args, value.keywords]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    wrapped = vars(value).get("__wrapped__") if _may_wrap(value) else None
    return [] if wrapped is None else [wrapped]


def _may_wrap(value: Any) -> bool:
    """An object of a user's own decorator is taken whole, with its parameters."""
    wrapper = callable(value) and hasattr(value, "__dict__") and not inspect.ismethod(value)
    return wrapper and is_library(type(value).__module__)


def _home(function: FunctionType) -> str:
    """Where it was written. A decorator's wrapper takes another function's ``__module__``."""
    return str(function.__globals__.get("__name__", "__main__"))


def _closure(function: FunctionType) -> dict[str, Any]:
    held = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            held[name] = cell.cell_contents
    held.pop("__class__", None)
    return held
