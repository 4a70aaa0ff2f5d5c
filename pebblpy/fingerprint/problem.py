"""What makes a problem this one, for a checkpoint and for the other ranks."""

import inspect
from functools import cached_property, partial
from typing import Any, NamedTuple

from ..errors import InputError
from ..problem import BaseProblem, Problem
from . import caches
from .dependencies import Dependencies, Part, kind_of, members_of
from .input_files import digests_of_files
from .libraries import is_library, package_of

DECLARED = "data"
"""The description of what `fingerprint` returns."""

TUNING = ("any_ties", "least_heuristic_share", "nodes_per_dive", "order", "releases_gil")
"""Members that change how a search goes, and not the values that it finds."""

COMPARED_APART = ("node_format", "sense", "tolerance")

_BEFORE_THE_SEARCH = ("__init__", "__post_init__", "fingerprint", "warm_up")
_READ_BY_THE_ENGINE = ("encode", "encode_node", "hint_words", "solution_words", "step")
_READING_ANY_NAME = ("__dict__", "attrgetter", "getattr", "methodcaller", "vars")


class _Member(NamedTuple):
    description: str
    name: str
    value: Any


class Fingerprint:
    """Digests of a problem's code and data, one for each part, so that a refusal can name it.

    The data is what `fingerprint` returns, or else all the attributes and every variable that the
    code reads. The code is what a search can reach, except for pebblpy's own, for which
    `node_format` stands. What the code reads only to print it is left out.
    """

    def __init__(self, problem: BaseProblem[Any]) -> None:
        self._problem, self._classes = problem, users_classes(problem)
        declared = problem.fingerprint()
        # A fingerprint() that is inherited from a built-in problem knows of no subclass's data.
        inherited = bool(self._classes) and "fingerprint" not in members_of(self._classes)
        self._declares = declared is not None
        self._declares_all = self._declares and not inherited
        packages = {package_of(owner.__module__) for owner in self._classes}
        stops_at = partial(is_library, own=packages)
        self._found = found = Dependencies(stops_at, with_data=not self._declares_all)
        found.read.update(_READ_BY_THE_ENGINE)
        found.digester.stand_in(problem, "the problem")
        for owner in self._classes:
            found.digester.stand_in(owner, owner.__name__)
        if self._declares:
            found.add(DECLARED, "", declared, "code")
        self._add_members()
        self._empty = caches.as_when_empty(found.parts)
        found.parts |= self._empty

    def for_checkpoint(self, forced: bool = False) -> dict[str, bytes]:
        """A part that cannot be compared is refused, unless the user vouches for it."""
        digests = {}
        for description, part in self._found.parts.items():
            if part.kind != "code" and not self._matters_to_checkpoint(part):
                continue
            if part.digest is None and not forced:
                raise InputError(
                    f"a checkpoint cannot tell whether the problem's {description}, a "
                    f"{type(part.value).__name__}, has changed. Define fingerprint() to return "
                    "the data that makes the instance, or vouch for it with --force-resume"
                )
            digests[description] = part.digest or b""
        return digests if self._declares_all else digests | digests_of_files(self._found)

    def for_ranks(self, rank: int) -> dict[str, bytes]:
        """Leaves out what may well differ by rank: handles, counters and the rank's own number."""

        def must_agree(part: Part) -> bool:
            if part.kind == "code" or self._declares_all:
                return part.kind == "code"
            is_rank = "rank" in part.name.lower() and type(part.value) is int
            return self._is_input(part) and not (is_rank and part.value == rank)

        parts = self._found.parts.items()
        return {name: part.digest for name, part in parts if part.digest and must_agree(part)}

    def note_caches(self) -> None:
        """Call it after the search, so that what the search has stored troubles no later one."""
        caches.note_filled(self._empty)

    def is_lazy(self, description: str) -> bool:
        """Whether this part is there only once it has been asked for."""
        return isinstance(getattr(type(self._problem), description, None), cached_property)

    def _matters_to_checkpoint(self, part: Part) -> bool:
        if self._declares:
            return self._is_input(part)
        return part.name not in self._found.shown or self._may_read(part.name)

    def _is_input(self, part: Part) -> bool:
        return self._may_read(part.name) and part.name not in self._found.assigned

    def _may_read(self, name: str) -> bool:
        return not self._found.read.isdisjoint((name, *_READING_ANY_NAME))

    def _may_call(self, method: str) -> bool:
        ours = [owner for owner in type(self._problem).__mro__ if owner not in self._classes]
        overrides = any(method in vars(owner) for owner in ours)
        return overrides or method.endswith("__") or self._may_read(method)

    def _add_methods(self, methods: list[_Member]) -> None:
        """Those that the engine calls, then those that they call, and so on."""
        while called := [
            method
            for method in methods
            if method.description not in self._found.parts and self._may_call(method.name)
        ]:
            for method in called:
                self._found.add(*method)

    def _add_members(self) -> None:
        found, methods, data = self._found, list[_Member](), list[_Member]()
        of_classes, own = members_of(self._classes), attributes_of(self._problem)
        members = {f"class attribute {name}": value for name, value in of_classes.items()} | own
        for description, value in sorted(members.items(), key=lambda member: member[0]):
            name = description.removeprefix("class attribute ").rpartition(".")[2]
            if name in (*TUNING, *COMPARED_APART, *_BEFORE_THE_SEARCH):
                continue
            if _wraps_method(self._problem, name, value):
                continue
            members_of_kind = methods if kind_of(value) == "code" else data
            members_of_kind.append(_Member(description, name, value))
        self._add_methods(methods)
        if type(self._problem).__name__ in found.read:  # a method may make another instance
            found.add("class attribute __init__", "__init__", of_classes.get("__init__"), "code")

        for description, name, value in data:
            class_constant = description not in own and kind_of(value) == "constant"
            undeclared = class_constant or not self._declares_all
            if not self._declares or (name in found.read and undeclared):
                found.add(description, name, value, kind_of(value))
        self._add_methods(methods)  # the code of an object in an attribute may call back


def users_classes(problem: BaseProblem[Any]) -> list[type]:
    """The problem's class and its bases, wherever they are installed, but for pebblpy's own."""
    return [
        owner
        for owner in type(problem).__mro__
        if package_of(owner.__module__) != "pebblpy" and owner not in Problem.__mro__
    ]


def attributes_of(problem: BaseProblem[Any]) -> dict[str, Any]:
    state: Any = object.__getstate__(problem)  # a dict, or one for attributes and one for slots
    dicts = state if isinstance(state, tuple) else [state]
    return {name: value for attributes in dicts for name, value in (attributes or {}).items()}


def _wraps_method(problem: BaseProblem[Any], name: str, value: Any) -> bool:
    """A finder wraps some methods, and a checkpoint suits any sampler, or none."""
    method = getattr(type(problem), name, None)
    return isinstance(value, partial) and inspect.unwrap(value) is inspect.unwrap(method)  # type: ignore[arg-type]
