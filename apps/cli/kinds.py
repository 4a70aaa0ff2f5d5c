"""From KIND and its arguments to a problem: a built-in one, or a factory in a user's file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

import pebblpy
from pebblpy import InputError
from pebblpy.input_memory import reading_within, require_memory

from .factories import made_by
from .instance_options import Header, IgnoreRepeats, Matrix, as_flags, instance_options

MmaMethod = Literal["dominance", "published"]
BINARY_KINDS = ("qubo", "maxcut", "mis")
BYTES_PER_VARIABLE, BYTES_PER_TERM = 800, 450
"""What the exact search of those takes before it can watch its memory, at most."""
CHOICES = f"mma, knapsack, {', '.join(BINARY_KINDS)} or path/to/file.py:factory"

Kind = Annotated[str, Argument(metavar="KIND", help=f"{CHOICES}.")]
Arguments = Annotated[
    list[str] | None,
    Argument(metavar="FILE", help="The instance, or the arguments of your factory."),
]
Method = Annotated[MmaMethod | None, Option(help="For mma: the bound. By default dominance.")]
MaxDegree = Annotated[
    int | None, Option(metavar="D", min=0, help="For mma: the most literals in a monomial.")
]
Heuristic = Annotated[
    str | None,
    Option(metavar="NAME", help="A method of `anneal` that finds solutions alongside, or none."),
]


class Source(NamedTuple):
    """The arguments and options that name a problem."""

    kind: Kind
    arguments: Arguments = None
    method: Method = None
    max_degree: MaxDegree = None
    heuristic: Heuristic = None
    header: Header = None
    matrix: Matrix = None
    ignore_repeats: IgnoreRepeats = None

    @property
    def layout(self) -> dict[str, Any]:
        return instance_options(self.header, self.matrix, self.ignore_repeats)

    @property
    def title(self) -> str:
        return " ".join([self.kind, *(self.arguments or [])])

    @property
    def files(self) -> tuple[str, ...]:
        """Every word that may name an input file."""
        return (self.kind.rpartition(":")[0], *(self.arguments or []))

    def load(
        self, comm: "pebblpy.Communicator | None", memory_limit: float | None = None
    ) -> "Loaded":
        settings = self.method, self.max_degree, comm, self.heuristic
        with reading_within(memory_limit):
            return load(self.kind, self.arguments or [], *settings, **self.layout)


@dataclass(frozen=True)
class Loaded:
    problem: pebblpy.BaseProblem[Any]
    parsed_at: float
    """By `pebblpy.clock`: when the input had been read, and the problem was yet to be built."""
    show: Callable[[Any], Any] = lambda solution: solution


def load(
    kind: str,
    arguments: list[str],
    method: MmaMethod | None = None,
    max_degree: int | None = None,
    comm: "pebblpy.Communicator | None" = None,
    heuristic: str | None = None,
    **layout: Any,
) -> Loaded:
    """Without a `heuristic`, the problem has its own default. `layout` goes to the reader."""
    known = {"header"} if kind.lower() == "knapsack" else set()
    if kind.lower() not in BINARY_KINDS and not layout.keys() <= known:
        raise InputError(f"{kind} does not take {' with '.join(as_flags(layout))}")
    aid = {} if heuristic is None else {"heuristic": _finder(kind, heuristic)}
    if kind.lower() == "mma":
        return _load_mma(_one_file(kind, arguments), method, max_degree, comm, aid)
    if method or max_degree is not None:
        raise InputError("--method and --max-degree are options of mma only")
    if kind.lower() in BINARY_KINDS:
        return _load_binary(kind.lower(), _one_file(kind, arguments), comm, aid, layout)
    if kind.lower() == "knapsack":
        if aid.get("heuristic"):
            raise InputError("knapsack has a heuristic of its own, and takes no --heuristic")
        return _load_knapsack(_one_file(kind, arguments), comm, layout)
    path, _, factory = kind.rpartition(":")
    if not path.endswith(".py"):
        raise InputError(f"KIND must be {CHOICES}, not {kind!r}")
    problem = made_by(Path(path), factory, arguments, comm)
    if aid:
        from ..anneal.finders.aided import with_finder

        problem = with_finder(problem, aid["heuristic"])
    return Loaded(problem, pebblpy.clock())


def _finder(kind: str, heuristic: str) -> Any:
    """Made first, so that a wrong name is refused at once, and imports are not timed."""
    from ..anneal.finders.finder import Finder

    return heuristic if (kind.lower(), heuristic) == ("mma", "late") else Finder.of(heuristic)


def _one_file(kind: str, arguments: list[str]) -> str:
    if len(arguments) != 1:
        raise InputError(f"{kind} takes one FILE, and got {len(arguments)}")
    return arguments[0]


def _load_mma(
    path: str,
    method: MmaMethod | None,
    max_degree: int | None,
    comm: "pebblpy.Communicator | None",
    aid: dict[str, Any],
) -> Loaded:
    from .. import mma

    instance = pebblpy.on_root(comm, lambda: mma.read_instance(path))
    problem_type = mma.PublishedMMA if method == "published" else mma.DominanceMMA
    parsed_at = pebblpy.clock()
    return Loaded(problem_type(instance, max_degree, **aid), parsed_at, show=str)


def _load_knapsack(
    path: str, comm: "pebblpy.Communicator | None", layout: dict[str, Any]
) -> Loaded:
    from .. import knapsack

    instance = pebblpy.on_root(comm, lambda: knapsack.read_instance(path, **layout))
    parsed_at = pebblpy.clock()
    return Loaded(knapsack.Knapsack(instance), parsed_at, show=instance.names_of)


def _load_binary(
    kind: str,
    path: str,
    comm: "pebblpy.Communicator | None",
    aid: dict[str, Any],
    layout: dict[str, Any],
) -> Loaded:
    from ..anneal.problems.files import read_formulation
    from ..qubo.exact import exact_problem

    def read() -> Any:
        formulation: Any = read_formulation(kind, path, **layout)
        if kind == "qubo":
            size, terms = formulation.model().shape
        else:
            size, terms = formulation.graph.size, len(formulation.graph.tails)
        needed = BYTES_PER_VARIABLE * size + BYTES_PER_TERM * terms
        require_memory(path, needed, f"a search over {size:,} variables and {terms:,} terms")
        return formulation

    formulation = pebblpy.on_root(comm, read)
    parsed_at = pebblpy.clock()
    return Loaded(exact_problem(formulation, **aid), parsed_at)
