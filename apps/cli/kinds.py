"""From KIND and its arguments to a problem: a built-in one, or a factory in a user's file."""

import importlib.util
import inspect
import pickle
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import pebblpy
from pebblpy import InputError

MmaMethod = Literal["dominance", "published"]

Kind = Annotated[
    str, Argument(metavar="KIND", help="mma, knapsack, or your own path/to/file.py:factory.")
]
Arguments = Annotated[
    list[str] | None,
    Argument(metavar="FILE", help="The instance, or the arguments of your factory."),
]
Method = Annotated[MmaMethod | None, Option(help="For mma: the bound. By default dominance.")]
MaxDegree = Annotated[
    int | None, Option(metavar="D", min=0, help="For mma: the most literals in a monomial.")
]


@dataclass(frozen=True)
class Loaded:
    problem: pebblpy.BaseProblem[Any]
    parsed_at: float
    """By `pebblpy.clock`: when the input had been read, and the problem was yet to be built."""
    show: Callable[[Any], Any] = lambda solution: solution


def load(
    kind: str,
    arguments: list[str],
    method: MmaMethod | None,
    max_degree: int | None,
    comm: "pebblpy.Communicator | None",
) -> Loaded:
    if kind.lower() == "mma":
        return _load_mma(_one_file(kind, arguments), method, max_degree, comm)
    if method or max_degree is not None:
        raise InputError("--method and --max-degree are options of mma only")
    if kind.lower() == "knapsack":
        return _load_knapsack(_one_file(kind, arguments), comm)
    path, _, factory = kind.rpartition(":")
    if not path.endswith(".py"):
        raise InputError(f"KIND must be mma, knapsack or path/to/file.py:factory, not {kind!r}")
    return _load_own(Path(path), factory, arguments, comm)


def files_named(kind: str, arguments: list[str]) -> tuple[str, ...]:
    """Every word that may name an input file."""
    return (kind.rpartition(":")[0], *arguments)


def _one_file(kind: str, arguments: list[str]) -> str:
    if len(arguments) != 1:
        raise InputError(f"{kind} takes one FILE, and got {len(arguments)}")
    return arguments[0]


def _load_mma(
    path: str, method: MmaMethod | None, max_degree: int | None, comm: "pebblpy.Communicator | None"
) -> Loaded:
    from .. import mma

    instance = pebblpy.on_root(comm, lambda: mma.read_instance(path))
    problem_type = mma.PublishedMMA if method == "published" else mma.DominanceMMA
    parsed_at = pebblpy.clock()
    return Loaded(problem_type(instance, max_degree), parsed_at, show=str)


def _load_knapsack(path: str, comm: "pebblpy.Communicator | None") -> Loaded:
    from .. import knapsack

    instance = pebblpy.on_root(comm, lambda: knapsack.read_instance(path))
    parsed_at = pebblpy.clock()
    return Loaded(knapsack.Knapsack(instance), parsed_at, show=instance.names_of)


def _load_own(
    path: Path, name: str, arguments: list[str], comm: "pebblpy.Communicator | None"
) -> Loaded:
    """Rank 0 calls the factory and sends the problem. One that cannot be sent is made on each."""
    factory = _import_factory(path, name)
    values = _convert(factory, arguments)
    made: list[Any] = []

    def make_and_pickle() -> bytes | None:
        made.append(_make(factory, values))
        try:
            return pickle.dumps(made[0]) if comm else None
        except (pickle.PicklingError, TypeError, AttributeError):
            return None

    pickled = pebblpy.on_root(comm, make_and_pickle)
    if not made:
        made.append(pickle.loads(pickled) if pickled else factory(*values))
    return Loaded(made[0], pebblpy.clock())


def _import_factory(path: Path, name: str) -> Callable[..., Any]:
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
