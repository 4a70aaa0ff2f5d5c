"""`pebblpy tts`."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from typer import Argument, Option

import pebblpy
from pebblpy import InputError
from pebblpy.checks import check_number
from pebblpy.units import parse_duration

from ..anneal.figures import check_picture
from . import options
from .instance_options import as_flags, with_layout
from .shell import open_shell, to_json
from .tts_tables import contest_result, study_result

if TYPE_CHECKING:
    from ..anneal.tts.studies import Instance

T = TypeVar("T")

MOST_INSTANCES = 10_000


@with_layout
def tts(
    kind: Annotated[
        str, Argument(metavar="KIND", help="3r3x, which is generated, or a KIND of anneal.")
    ] = "3r3x",
    files: Annotated[list[Path] | None, Argument(metavar="FILES", show_default=False)] = None,
    methods: Annotated[
        str | None,
        Option(
            "--methods", "--method", metavar="A,B", help="By default qg,sa for 3r3x, else auto,sa."
        ),
    ] = None,
    sizes: Annotated[str, Option(metavar="N,N", help="For 3r3x: numbers of bits.")] = "24,32,40,48",
    instances: Annotated[
        int, Option(metavar="K", min=1, max=MOST_INSTANCES, help="For 3r3x: of each size.")
    ] = 10,
    form: Annotated[Literal["native", "gadget"], Option(help="For 3r3x: the model.")] = "native",
    targets: Annotated[
        Path | None,
        Option(metavar="FILE.csv", help="Columns file and value. By default the best found."),
    ] = None,
    time_limit: Annotated[
        str, Option(metavar="T", help="For each method on each instance.")
    ] = "0.5s",
    sweeps: Annotated[
        str | None, Option(metavar="L,L", help="Run lengths to try. By default 4, 16, 64, ...")
    ] = None,
    quantiles: Annotated[
        str, Option(metavar="Q,Q", help="Of the instances. The first is plotted.")
    ] = "0.5",
    fit_from: Annotated[int, Option(metavar="SIZE", help="The smallest size n to fit.")] = 0,
    contest: Annotated[
        str | None,
        Option(metavar="T", help="Instead, give each method this long for all the instances."),
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = 1,
    device: options.Device = "cpu",
    output: options.Output = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Plot the times, as .png, .svg or .pdf.")
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
    *,
    layout: dict[str, Any],
) -> None:
    """Compare methods by their time to solution, or within a fixed time."""
    from ..anneal.tts import contest as tts_contest
    from ..anneal.tts import files as tts_files
    from ..anneal.tts import plot as tts_plot
    from ..anneal.tts import studies as library

    generated = kind.lower() == "3r3x"
    if generated == bool(files) or (generated and targets):
        raise InputError("3r3x takes no FILES or --targets, and every other KIND needs FILES")
    if generated and layout:
        raise InputError(f"3r3x reads no file, so it takes no {as_flags(layout)[0]}")
    if contest and plot:
        raise InputError("a contest has no plot")
    if kind.lower() == "modularity" and not contest:
        raise InputError("modularity's methods search different models: compare them by --contest")
    names = _listed(methods or ("qg,sa" if generated else "auto,sa"), str, "--methods")
    lengths = _listed(sweeps, int, "--sweeps") if sweeps else library.LENGTHS
    shares = _listed(quantiles, float, "--quantiles")
    for share in shares:
        check_number("a quantile", share, 0, 1)
    seconds = parse_duration(contest or time_limit)

    def load() -> "Sequence[Instance]":
        if generated:
            return library.generated_3r3x(_listed(sizes, int, "--sizes"), instances, seed, form)
        return tts_files.read_instances(kind, files or [], targets, **layout)

    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(output, plot, inputs=(*(files or []), *([targets] if targets else [])))
        if plot:
            check_picture(plot)
        chosen = pebblpy.on_root(shell.comm, load)
        samplers = library.named_samplers(names)
        started = pebblpy.clock()
        keywords: dict[str, Any] = {"seed": seed, "workers": workers, "device": device}
        keywords |= {"comm": shell.comm, "progress": shell.display.update}
        if contest:
            standings = tts_contest.contest(chosen, samplers, seconds, **keywords)
            fields, text = contest_result(standings)
        else:
            if any(instance.target is None for instance in chosen):
                scouts = tts_contest.contest(chosen, ["auto"], seconds * len(chosen), **keywords)
                chosen = tts_contest.with_best_found(chosen, [scouts[0].values])
            study = library.study(chosen, samplers, seconds, lengths=lengths, **keywords)
            fields, text = study_result(study, shares, fit_from)
            if plot and shell.is_root:
                tts_plot.plot(study, plot, shares[0], fit_from, published=generated)
        status = "interrupted" if pebblpy.on_root(shell.comm, pebblpy.signalled) else "finished"
        listed = [{"name": each.name, "size": each.size, "target": each.target} for each in chosen]
        fields |= {"instances": listed, "status": status, "seconds": pebblpy.clock() - started}
        shell.save(output, lambda: to_json(fields))
        shell.show(fields, text)
        shell.finish(status)


def _listed(text: str, convert: Callable[[str], T], option: str) -> list[T]:
    try:
        words = re.split(r",(?![^,:]*=)", text)  # a method's settings stay with it
        return list(dict.fromkeys(convert(word.strip()) for word in words))
    except ValueError:
        raise InputError(f"{option} takes numbers with commas between them, not {text!r}") from None
