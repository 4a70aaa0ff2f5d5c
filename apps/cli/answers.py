"""What every command that solves a formulation shares: options, the run and its printing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Exit, Option

import pebblpy

from ..anneal.figures import check_picture
from ..anneal.methods import METHODS
from . import options
from .bundles import with_options
from .display import aligned, number
from .shell import Shell, open_shell, to_json

if TYPE_CHECKING:
    from ..anneal.problems.formulation import Answer, Formulation

MOST_CHARACTERS_PRINTED = 400

Target = Annotated[float | None, Option(metavar="V", help="Stop on reaching this value.")]


class Request(NamedTuple):
    """How to solve, and where the answer goes."""

    method: Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(METHODS)}.")] = "auto"
    time_limit: options.TimeLimit = None
    seed: options.Seed = 0
    workers: options.Workers = 1
    output: options.Output = None
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the solution, as .png, .svg or .pdf.")
    ] = None
    as_json: options.Json = False
    quiet: options.Quiet = False


with_request = with_options("request", Request)


def run_formulation(
    request: Request,
    read: Callable[[], "Formulation[Any]"],
    inputs: tuple[Path | str, ...],
    extra: Callable[[Any, "Answer[Any]"], dict[str, Any]] = lambda formulation, answer: {},
    **keywords: Any,
) -> None:
    """Read on rank 0, solve with the `keywords`, print and save. `extra` gives further fields."""
    with open_shell(request.as_json, request.quiet) as shell:
        shell.check_outputs(request.output, request.plot, inputs=inputs)
        if request.plot:
            check_picture(request.plot)
        formulation = pebblpy.on_root(shell.comm, read)
        answer = _solve(shell, formulation, request, keywords)
        if shell.is_root:
            fields = {name: getattr(answer, name) for name in ("status", "value", "method")}
            fields |= extra(formulation, answer)
            fields |= {"seconds": answer.seconds, "solution": answer.solution}
            whole = fields | {"info": dict(answer.info)}
            shell.save(request.output, lambda: to_json(whole))
            shell.show(whole, _summary(fields))
            if request.plot:
                from ..qubo.pictures import draw

                draw(formulation, answer.solution, request.plot)
        shell.finish(answer.status)


def _solve(
    shell: Shell, formulation: "Formulation[Any]", request: Request, keywords: dict[str, Any]
) -> "Answer[Any]":
    """Exits if there is no answer."""
    from ..anneal.problems.formulation import NoSolutionError

    started = pebblpy.clock()

    def progress(value: float) -> None:
        shell.display.update(f"{pebblpy.clock() - started:.1f} s  best {number(value, 8)}")

    keywords |= {"time_limit": request.time_limit, "seed": request.seed, "workers": request.workers}
    try:
        return formulation.solve(request.method, comm=shell.comm, progress=progress, **keywords)
    except (NoSolutionError, pebblpy.InputError) as error:
        interrupted = pebblpy.on_root(shell.comm, pebblpy.signalled)
        if isinstance(error, pebblpy.InputError) and not interrupted:
            raise
        if shell.is_root:
            print(f"pebblpy: {error}", file=sys.stderr, flush=True)
        shell.finish("interrupted" if interrupted else "failed")
        raise Exit(1) from None


def _summary(fields: dict[str, Any]) -> str:
    texts = {name: _text(value) for name, value in fields.items()}
    return aligned((texts | {"seconds": f"{fields['seconds']:.3f}"}).items())


def _text(value: Any) -> str:
    if isinstance(value, float):
        return number(value)
    text = value if isinstance(value, str) else to_json(value)
    if len(text) <= MOST_CHARACTERS_PRINTED:
        return text
    return f"{text[:MOST_CHARACTERS_PRINTED].rpartition(' ')[0]} ... (--json and -o give all)"
