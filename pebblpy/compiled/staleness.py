"""What a kernel's machine code depends on, and compiling it again when that has changed.

numba copies the variables that a function reads, and the functions that it calls, into its
machine code, and never looks at them again.
"""

import hashlib
import secrets
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from numba.core.datamodel import default_manager
from numba.core.typing.templates import builtin_registry
from numba.extending import is_jitted

from ..fingerprint.dependencies import Dependencies
from ..fingerprint.libraries import is_library, is_standard, package_of

_COMPILER = ("llvmlite", "numba", "numpy")

_compiled_from: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
"""For the users' functions: the digest at the time when each was first compiled or loaded."""


class Inputs:
    """All that numba would read to compile a function now, for any types of its arguments."""

    def __init__(self, function: Any) -> None:
        self._function = function
        found = Dependencies(_is_of_the_compiler)
        found.add("kernel", "", function)
        known = 0
        while _is_users(function) and len(overloads := _overloads(found)) > known:
            found.add("overloads", "", overloads)
            known = len(overloads)
        found.add("models", "", _models(found))
        self._jitted = [each for each in found.code if is_jitted(each)]
        found.add("options", "", [_options(each) for each in self._jitted])
        digests = [part.digest or secrets.token_bytes() for part in found.parts.values()]
        self.digest = hashlib.sha256(b"".join(digests)).hexdigest()[:16]

    def note_compilation(self) -> None:
        if _is_users(self._function):
            _compiled_from.setdefault(self._function, self.digest)

    def recompile_stale_callees(self) -> None:
        """Or their old code would be linked in, and saved under the new digest."""
        for callee in self._jitted:
            if callee is not self._function:
                recompile_if_stale(callee)


def recompile_stale_kernels(step: Any) -> None:
    """For a program that changes a module's data between two searches."""
    for function in [*_compiled_from, step]:
        recompile_if_stale(function)


def recompile_if_stale(function: Any) -> None:
    """Also for a plain `numba.njit`, whose own cache may have given it stale code."""
    if not is_jitted(function) or not _is_users(function) or function.is_compiling:
        return
    inputs = Inputs(function)
    if _compiled_from.get(function) != inputs.digest:
        _compiled_from[function] = inputs.digest
        inputs.recompile_stale_callees()
        function.recompile()


def _is_users(function: Any) -> bool:
    return not is_library(getattr(function, "__module__", None))


def _is_of_the_compiler(module: str | None) -> bool:
    return package_of(module) in _COMPILER or is_standard(module)


def _options(function: Any) -> str:
    declared = () if function._can_compile else function.nopython_signatures
    return repr(
        (sorted(map(_sorted_option, function.targetoptions.items())), function.locals, declared)
    )


def _sorted_option(option: tuple[str, Any]) -> str:
    name, value = option
    return repr((name, sorted(value) if isinstance(value, set) else value))


def _models(found: Dependencies) -> list[Any]:
    """What `register_model` has added for the types, to which no name in the kernel leads."""
    models = default_manager._handlers
    return [models[kind] for kind in found.code if isinstance(kind, type) and kind in models]


def _overloads(found: Dependencies) -> list[Any]:
    """Likewise the users' `overload` and `overload_method`, for what the code may call."""
    called = set(map(id, found.code))
    templates = _users_templates(len(builtin_registry.functions), len(builtin_registry.attributes))
    return [
        template._overload_func
        for template in templates
        if id(template.key) in called or not _is_users(template.key)
    ]


@lru_cache(maxsize=1)
def _users_templates(functions: int, attributes: int) -> list[Any]:
    """Among the first so many of each. There are thousands, and the lists only grow."""
    templates = *builtin_registry.functions[:functions], *builtin_registry.attributes[:attributes]
    return [each for each in templates if _is_users(getattr(each, "_overload_func", None))]
