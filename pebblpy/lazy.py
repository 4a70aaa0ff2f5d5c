"""Imports that wait until they are needed, since start-up time counts."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from .errors import InputError


def lazy_names(package: str, homes: dict[str, str]) -> Callable[[str], Any]:
    """A package's ``__getattr__``, which imports each name from its module on first use."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f".{homes[name]}", package), name)

    return find


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only one of pebblpy's extras installs."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs {error.name}: in pebblpy's folder, run pip install '.[{extra}]'"
        ) from None
