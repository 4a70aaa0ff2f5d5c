"""What every command that solves a formulation shares: options, the run and its printing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

import pebblpy

from ..anneal.figures import check_picture
from ..anneal.methods import METHODS
from .display import number
from .shell import open_shell, to_json

if TYPE_CHECKING:
    from ..anneal.core.limits import Keywords
    from ..anneal.problems.formulation import Answer, Formulation

MOST_CHARACTERS_PRINTED = 400

Method = Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(METHODS)}.")]
Target = Annotated[float | None, Option(metavar="V", help="Stop on reaching this value.")]
Plot = Annotated[
    Path | None, Option(metavar="FILE", help="Draw the solution, as .png, .svg or .pdf.")
]


def run_formulation(
    read: Callable[[], "Formulation[Any]"],
    *,
    inputs: tuple[Path | str, ...],
    time_limit: str | None,
    output: Path | None,
    plot: Path | None,
    as_json: bool,
    quiet: bool,
    method: str = "auto",
    effort: "Keywords | None" = None,
    extra: Callable[[Any, "Answer[Any]"], dict[str, Any]] = lambda formulation, answer: {},
    **keywords: Any,
) -> None:
    """Read on rank 0, solve, print and save. The `keywords` are target, seed, workers and device.

    `effort` replaces the formulation's own, and `extra` gives further fields.
    """
    from ..anneal.problems.formulation import NoSolutionError

    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(output, plot, inputs=inputs)
        if plot:
            check_picture(plot)
        formulation = pebblpy.on_root(shell.comm, read)
        started = pebblpy.clock()

        def progress(value: float) -> None:
            shell.display.update(f"{pebblpy.clock() - started:.1f} s  best {number(value, 8)}")

        try:
            answer = formulation.solve(
                method,
                comm=shell.comm,
                progress=progress,
                time_limit=time_limit,
                effort=effort,
                **keywords,
            )
        except (NoSolutionError, pebblpy.InputError) as error:
            interrupted = pebblpy.on_root(shell.comm, pebblpy.signalled)
            if isinstance(error, pebblpy.InputError) and not interrupted:
                raise
            if shell.is_root:
                print(f"pebblpy: {error}", file=sys.stderr, flush=True)
            shell.finish("interrupted" if interrupted else "failed")
            raise Exit(1) from None

        if shell.is_root:
            fields = {name: getattr(answer, name) for name in ("status", "value", "method")}
            fields |= extra(formulation, answer)
            fields |= {"seconds": answer.seconds, "solution": answer.solution}
            whole = fields | {"info": dict(answer.info)}
            shell.save(output, lambda: to_json(whole))
            shell.show(whole, _summary(fields))
            if plot:
                from ..qubo.pictures import draw

                draw(formulation, answer.solution, plot)
        shell.finish(answer.status)


def _summary(fields: dict[str, Any]) -> str:
    texts = {name: _text(value) for name, value in fields.items()}
    texts["seconds"] = f"{fields['seconds']:.3f}"
    width = max(map(len, texts))
    return "\n".join(f"{name:<{width}}  {text}" for name, text in texts.items())


def _text(value: Any) -> str:
    if isinstance(value, float):
        return number(value)
    text = value if isinstance(value, str) else to_json(value)
    if len(text) <= MOST_CHARACTERS_PRINTED:
        return text
    return f"{text[:MOST_CHARACTERS_PRINTED].rpartition(' ')[0]} ... (--json and -o give all)"
