"""A problem from a factory in a user's file."""

import importlib.util
import inspect
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pebblpy
from pebblpy import InputError
from pebblpy.fingerprint.libraries import is_library


def made_by(
    path: Path, name: str, arguments: list[str], comm: "pebblpy.Communicator | None"
) -> pebblpy.BaseProblem[Any]:
    """Rank 0 calls the factory and sends the problem. One that cannot be sent is made on each."""
    factory = import_factory(path, name)
    values = _convert(factory, arguments)
    made: list[pebblpy.BaseProblem[Any]] = []

    def make_and_pickle() -> bytes | None:
        made.append(_make(factory, values))
        try:
            return pickle.dumps(made[0]) if comm else None
        except (pickle.PicklingError, TypeError, AttributeError):
            return None

    if pickled := pebblpy.on_root(comm, make_and_pickle):
        made[:] = [pickle.loads(pickled)]  # on rank 0 too, so that all hold the very same
    return made[0] if made else factory(*values)


@contextmanager
def imports_forgotten() -> Iterator[None]:
    """Afterwards the user's modules are imported afresh, without what a search left in them."""
    before = set(sys.modules)
    yield
    for name in sys.modules.keys() - before:
        if getattr(sys.modules[name], "__file__", None) and not is_library(name):
            del sys.modules[name]


def import_factory(path: Path, name: str) -> Callable[..., Any]:
    if not path.is_file():
        raise InputError(f"{path}: No such file or directory")
    module_name = f"_{path.stem}" if path.stem in sys.stdlib_module_names else path.stem
    spec = importlib.util.spec_from_file_location(module_name, path.resolve())
    assert spec and spec.loader
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))
    spec.loader.exec_module(module)
    factory: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(factory):
        raise InputError(f"{path}: it defines no function or class named {name!r}")
    return factory


def _convert(factory: Callable[..., Any], arguments: list[str]) -> list[Any]:
    """The arguments, as numbers, truths or paths where the factory's annotations ask for those."""
    signature = inspect.signature(factory)
    try:
        given = signature.bind(*arguments).arguments
        return [
            _converter(signature.parameters[name].annotation)(word)
            for name, words in given.items()
            for word in ([words] if isinstance(words, str) else words)
        ]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"the arguments do not fit {factory.__name__}{signature}: {error}"
        ) from None


def _converter(annotation: Any) -> Callable[[str], Any]:
    """It goes by the names in the annotation, which may be text or a union with None."""
    names = re.findall(r"\w+", getattr(annotation, "__name__", str(annotation)))
    converters: dict[str, Any] = {
        "str": str,
        "float": float,
        "int": int,
        "Path": Path,
        "bool": _truth,
    }
    return next((converters[name] for name in converters if name in names), str)


def _truth(word: str) -> bool:
    if word.lower() not in ("true", "false", "1", "0"):
        raise ValueError(f"{word!r} is neither true nor false")
    return word.lower() in ("true", "1")


def _make(factory: Callable[..., Any], values: list[Any]) -> pebblpy.BaseProblem[Any]:
    try:
        problem = factory(*values)
    except FileNotFoundError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    if not isinstance(problem, pebblpy.BaseProblem):
        raise InputError(f"{factory.__name__} must return a pebblpy.Problem, not {problem!r:.80}")
    return problem
