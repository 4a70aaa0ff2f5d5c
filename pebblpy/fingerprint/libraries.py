"""Which modules are libraries, whose functions are known by their names and not by their code."""

import site
import sys
from collections.abc import Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def package_of(module: str | None) -> str:
    return (module or "builtins").partition(".")[0]


def is_library(module: str | None, own: Collection[str] = ()) -> bool:
    """Whether it is of pebblpy, of Python, or of an installed package that is not in `own`."""
    package = package_of(module)
    return (
        package == "pebblpy" or is_standard(package) or (package not in own and _installed(package))
    )


def is_standard(module: str | None) -> bool:
    """Whether it is of Python's own library, and not a user's file that took such a name."""
    package = package_of(module)
    if package not in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(package), "__file__", None)
    return file is None or file.startswith(sys.base_prefix)


@cache
def _installed(package: str) -> bool:
    if package == "__main__":
        return False
    module = sys.modules.get(package)
    spec = getattr(module, "__spec__", None) if module else find_spec(package)
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    homes = {Path(home).name for home in site.getsitepackages()}
    return any(homes.intersection(Path(place).parts) for place in places if place)
