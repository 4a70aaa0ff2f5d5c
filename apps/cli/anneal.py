"""`pebblpy anneal`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pebblpy

from . import options
from .answers import Method, Plot, Target, run_formulation

DEFAULT_SECONDS = 5
DEFAULT_SECONDS_WITH_TARGET = 60
PICTURED_KINDS = ("maxcut", "mis", "modularity")

TimeLimit = Annotated[
    str | None,
    Option(metavar="T", help="Such as 90s, 10m or 2h. By default 5s, or 1m with --target."),
]


def anneal(
    kind: Annotated[str, Argument(metavar="KIND", help="qubo, maxcut, mis, modularity or xorsat.")],
    file: Annotated[Path, Argument(metavar="FILE", help="The instance.")],
    method: Method = "auto",
    time_limit: TimeLimit = None,
    target: Target = None,
    seed: options.Seed = 0,
    workers: options.Workers = 1,
    device: options.Device = "cpu",
    output: options.Output = None,
    plot: Plot = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Find a good solution quickly, without a proof."""
    from ..anneal.problems.files import read_formulation

    if plot and kind.lower() not in PICTURED_KINDS:
        raise pebblpy.InputError(f"--plot is for {', '.join(PICTURED_KINDS)}, not {kind}")
    run_formulation(
        lambda: read_formulation(kind, file),
        inputs=(file,),
        method=method,
        time_limit=time_limit,
        effort={"time_limit": DEFAULT_SECONDS if target is None else DEFAULT_SECONDS_WITH_TARGET},
        target=target,
        seed=seed,
        workers=workers,
        device=device,
        output=output,
        plot=plot,
        as_json=as_json,
        quiet=quiet,
    )
