"""`pebblpy estimate`."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

import pebblpy

from . import kinds, options
from .bundles import with_options
from .display import duration
from .instance_options import as_flags
from .shell import open_shell

if TYPE_CHECKING:
    from ..hardness.estimates.probe import Estimate
    from ..hardness.models.model import HardnessModel

COVERAGE = 0.8


def search_options(
    best: options.Best = None,
    within_abs: options.WithinAbs = None,
    within_rel: options.WithinRel = None,
    cutoff: options.Cutoff = None,
    gap: options.Gap = 0.0,
    order: options.Order = None,
    seed: options.Seed = 0,
) -> dict[str, Any]:
    """The options of `solve` that change the size of the search."""
    return dict(locals()) | {"gap": gap or None, "seed": seed or None}


@with_options("source", kinds.Source)
@with_options("search", search_options)
def estimate(
    source: kinds.Source,
    search: dict[str, Any],
    time_limit: Annotated[
        str, Option(metavar="T", help="How long to probe, such as 90s or 10m.")
    ] = "10s",
    model: Annotated[
        Path | None, Option(metavar="FILE", help="From `hardness train`, on your past runs.")
    ] = None,
    workers: options.Workers = 1,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Predict how long a search will take, and what to ask Slurm for."""
    allowed = options.checked(cast(pebblpy.Keywords, search | {"time_limit": time_limit}))
    from ..hardness.estimates import probe
    from ..hardness.estimates.slurm import slurm_request

    with open_shell(as_json, quiet) as shell:
        learnt = _load(model) if model else None
        loaded = source.load(shell.comm)
        set_up = pebblpy.clock() - loaded.parsed_at
        found = probe.estimate(
            loaded.problem,
            max(allowed.time_limit - set_up, 0.0),
            learnt,
            workers=workers,
            comm=shell.comm,
            progress=shell.display.search_progress,
            **search,
        ).after(set_up)

        request = slurm_request(found)
        command = request.command(_solve_arguments(source, search)) if request else None
        fields = {name: getattr(found, name) for name in ("seconds", "low", "high", "nodes")}
        fields |= {"coverage": COVERAGE, "finished": found.finished}
        fields["slurm"] = asdict(request) | {"command": command} if request else None
        shell.show(fields, _summary(found, command))
        shell.finish("interrupted" if pebblpy.signalled() else "estimated")


def _load(path: Path) -> "HardnessModel":
    from ..hardness.models.model import HardnessModel

    return HardnessModel.load(path)


def _solve_arguments(source: kinds.Source, search: dict[str, Any]) -> list[str]:
    settings = {n: v for n, v in source._asdict().items() if n not in source.layout} | search
    words = [settings.pop("kind"), *(settings.pop("arguments") or [])]
    flags = [f"--{name.replace('_', '-')}={v}" for name, v in settings.items() if v is not None]
    flags += as_flags(source.layout)
    return [*flags, "--", *words] if any(word.startswith("-") for word in words) else words + flags


def _summary(found: "Estimate", command: str | None) -> str:
    if found.seconds == math.inf:
        return (
            f"time   unknown, but over {duration(found.low)} on one core\n"
            "The probe saw too little of the search. Give it a longer --time-limit."
        )
    lines = [f"time   {duration(found.seconds)} on one core"]
    if found.finished:
        lines += [f"nodes  {found.nodes:,.0f}", "The search ended within the probe."]
        return "\n".join(lines)
    if (low := duration(found.low)) != (high := duration(found.high)):
        lines.append(f"range  {low} to {high}, four times in five")
    if found.nodes < math.inf:
        rounded = float(f"{found.nodes:.2g}")
        lines.append(
            f"nodes  about {rounded:,.0f}" if rounded < 1e12 else f"nodes  about {rounded}"
        )
    no_job = "No job is likely to finish. Solve with --gap or --time-limit instead."
    return "\n".join([*lines, f"slurm  {command}" if command else no_job])
