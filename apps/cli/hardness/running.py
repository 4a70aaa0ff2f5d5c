"""The commands of `pebblpy hardness` that run solvers: `collect`, `tune` and `generate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import pebblpy
from pebblpy import InputError

from .. import options
from ..display import aligned
from ..instance_options import with_layout
from ..shell import open_shell
from .families import KINDS, family_for

Kind = Annotated[str, Argument(metavar="KIND", help=f"{KINDS}.")]
Files = Annotated[list[str], Argument(metavar="FILE...", help="The instances.")]
SOLVER_HELP = "exact, a method of `anneal` or a SAT solver, perhaps as in sa:num_sweeps=100."
Solver = Annotated[str | None, Option(metavar="NAME", help=SOLVER_HELP)]
Cutoff = Annotated[str, Option(metavar="T", help="Stop each run after this long.")]
Trials = Annotated[int, Option(metavar="N", min=1, help="How many candidates to time.")]
Vary = Annotated[
    list[str] | None,
    Option(
        metavar="RANGE", help="Such as order=best,depth or 'num_sweeps=10..1000 log'. Repeatable."
    ),
]
Targets = Annotated[
    Path | None,
    Option(metavar="FILE", help="For annealers: a table with the columns file and value."),
]


@with_layout
def collect(
    kind: Kind,
    files: Files,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE.csv", help="The runs. It is added to.")
    ],
    solver: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"{SOLVER_HELP} Repeatable.")
    ] = None,
    cutoff: Cutoff = "60s",
    repeats: Annotated[int, Option(metavar="N", min=1, help="Runs with different seeds.")] = 1,
    vary: Vary = None,
    settings: Annotated[
        int, Option(metavar="N", min=1, help="With --vary: random settings for each instance.")
    ] = 10,
    targets: Targets = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
    *,
    layout: dict[str, Any],
) -> None:
    """Time solvers on instances. Ranks share the runs, and the same command resumes."""
    from ...hardness.uses import collecting

    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(output, inputs=(*files, kind.rpartition(":")[0], targets or ""))
        result = collecting.collect(
            family_for(kind, solver or (), targets, files, **layout),
            files,
            output,
            solvers=solver or (),
            cutoff=cutoff,
            repeats=repeats,
            vary=vary or (),
            settings=settings,
            seed=seed,
            comm=shell.comm,
            progress=shell.display.update,
        )
        text = f"{output}: {result.runs} runs, {result.new_runs} new, {result.timeouts} timed out"
        more = "\ninterrupted; the same command resumes" * (result.status == "interrupted")
        shell.show(asdict(result), text + more)
        shell.finish(result.status)


@with_layout
def tune(
    kind: Kind,
    files: Files,
    vary: Vary = None,
    solver: Solver = None,
    cutoff: Cutoff = "10s",
    trials: Trials = 40,
    time_limit: options.TimeLimit = None,
    targets: Targets = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
    *,
    layout: dict[str, Any],
) -> None:
    """Search for the parameters with which a solver is fastest on these instances."""
    from ...hardness.uses import tuning

    def search() -> "tuning.Tuned":
        return tuning.tune(
            family_for(kind, [solver] if solver else (), targets, files, **layout),
            files,
            vary or (),
            solver=solver,
            cutoff=cutoff,
            trials=trials,
            time_limit=time_limit,
            seed=seed,
            progress=shell.display.update,
        )

    with open_shell(as_json, quiet) as shell:
        result = pebblpy.on_root(shell.comm, search)
        lines = {
            "best": result.solver + ("" if result.parameters else ", with its defaults"),
            "seconds": f"{result.seconds:.3g} each; {result.default_seconds:.3g} by default",
            "status": f"{result.status}, after {result.trials} trials",
        }
        shell.show(asdict(result), aligned(lines.items()))
        shell.finish(result.status)


def generate(
    kind: Annotated[str, Argument(metavar="KIND", help="sat, knapsack, mma, maxcut or mis.")],
    size: Annotated[int, Option(metavar="N", help="Variables, items, features or vertices.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Write them here.")],
    count: Annotated[int, Option(metavar="K", min=1, help="How many to write.")] = 5,
    solver: Solver = None,
    cutoff: Cutoff = "10s",
    trials: Trials = 60,
    time_limit: options.TimeLimit = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Write instances of one size that are hard for a solver."""
    from ...hardness.uses import generation
    from ...hardness.uses.generators import GENERATORS

    if not (generator := GENERATORS.get(kind := kind.lower())):
        raise InputError(f"KIND must be one of {', '.join(GENERATORS)}, not {kind!r}")

    def path_of(number: int) -> Path:
        return output / f"{kind}-{size}-seed{seed}-{number}{generator.suffix}"

    def search() -> "generation.Generated":
        return generation.generate(
            family_for(kind, [solver] if solver else ()),
            generator,
            size,
            count=count,
            trials=trials,
            solver=solver,
            cutoff=cutoff,
            time_limit=time_limit,
            seed=seed,
            progress=shell.display.update,
        )

    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(path_of(1), folder=output)
        result = pebblpy.on_root(shell.comm, search)
        written, lines = [], [f"the generator's median: {result.median_seconds:.3g} s"]
        for number, each in enumerate(result.hardest, start=1):
            text = generator.text(size, each.seed, **each.parameters)
            shell.save(path_of(number), text.rstrip)
            written.append({"file": path_of(number), **asdict(each)})
            lines.append(
                f"{path_of(number)}: {'' if each.finished else 'over '}{each.seconds:.3g} s"
            )
        shell.show(asdict(result) | {"hardest": written}, "\n".join(lines))
        shell.finish(result.status)
