"""`pebblpy solve`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Option

import pebblpy

from . import kinds, options
from .bundles import with_options
from .display import aligned, number, percentage
from .shell import open_shell, plain_data, save, to_json

MOST_SOLUTIONS_PRINTED = 100


def search_keywords(
    best: options.Best = None,
    within_abs: options.WithinAbs = None,
    within_rel: options.WithinRel = None,
    cutoff: options.Cutoff = None,
    gap: options.Gap = 0.0,
    time_limit: options.TimeLimit = None,
    node_limit: options.NodeLimit = None,
    order: options.Order = None,
    cluster_size: options.ClusterSize = pebblpy.Options.cluster_size,
    seed: options.Seed = 0,
) -> pebblpy.Keywords:
    """The options that `solve` and `simulate` share, which are named as the engine's are."""
    return cast(pebblpy.Keywords, dict(locals()))


@with_options("source", kinds.Source)
@with_options("keywords", search_keywords)
def solve(
    source: kinds.Source,
    keywords: pebblpy.Keywords,
    memory_limit: Annotated[
        str | None,
        Option(metavar="SIZE", help="For each process, such as 4GB. By default its fair share."),
    ] = None,
    checkpoint: options.Checkpoint = None,
    checkpoint_every: options.CheckpointEvery = "10m",
    force_resume: Annotated[
        bool,
        Option("--force-resume", help="Resume although your problem's code has changed."),
    ] = False,
    workers: options.Workers = 1,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Keep the solutions here, as JSON."),
    ] = None,
    report: options.Report = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Find a proven optimum, or list the best solutions."""
    keywords["memory_limit"], keywords["force_resume"] = memory_limit, force_resume
    keywords["checkpoint"], keywords["checkpoint_every"] = checkpoint, checkpoint_every
    allowed = options.checked(keywords)
    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(output, report, inputs=source.files, folder=checkpoint)
        loaded = source.load(shell.comm, allowed.memory_limit)
        set_up = pebblpy.clock() - loaded.parsed_at

        def keep(solutions: Sequence[pebblpy.Solution[Any]]) -> None:
            assert output
            value = solutions[0].value if solutions else None
            shown = [solution.to_dict(loaded.show) for solution in solutions]
            save(output, to_json({"status": "running", "value": value, "solutions": shown}))

        keywords["time_limit"] = max(allowed.time_limit - set_up, 0.0)
        keywords["progress"] = shell.display.search_progress
        keywords["forecast_share"] = 0 if quiet else None
        keywords["on_solutions"] = keep if output else None
        result = pebblpy.solve(loaded.problem, workers=workers, comm=shell.comm, **keywords)
        result = replace(result, seconds=set_up + result.seconds)

        if shell.is_root:
            fields = result.to_dict(loaded.show)
            shell.save(output, lambda: to_json(fields))
            shell.save(report, lambda: pebblpy.report_page(result, source.title))
            shell.show(fields, summary(result, fields["solutions"]))
        shell.finish(result.status)


def summary(result: pebblpy.Result[Any], solutions: list[dict[str, Any]]) -> str:
    resumed = f" ({result.resumed_nodes:,} from earlier runs)" if result.resumed_nodes else ""
    lines = [
        f"status   {result.status}",
        f"value    {number(result.value)}",
        f"bound    {number(result.bound)} (gap {percentage(result.gap)})",
        f"nodes    {result.nodes:,}{resumed}",
        f"seconds  {result.seconds:.3f} on {result.ranks} worker{'s' * (result.ranks > 1)}",
    ]
    if printed := solutions[:MOST_SOLUTIONS_PRINTED]:
        lines += ["", aligned((number(each["value"]), _text(each["solution"])) for each in printed)]
    if hidden := len(solutions) - len(printed):
        lines.append(f"... and {hidden:,} more, which --json and -o list")
    return "\n".join(lines)


def _text(solution: Any) -> str:
    plain = plain_data(solution)
    return plain if plain and isinstance(plain, str) else to_json(plain)
