"""`pebblpy anneal`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import pebblpy

from . import options
from .answers import Request, Target, run_formulation, with_request
from .instance_options import with_layout

DEFAULT_SECONDS = 5
DEFAULT_SECONDS_WITH_TARGET = 60
PICTURED_KINDS = ("maxcut", "mis", "modularity")


@with_request
@with_layout
def anneal(
    kind: Annotated[str, Argument(metavar="KIND", help="qubo, maxcut, mis, modularity or xorsat.")],
    file: Annotated[Path, Argument(metavar="FILE", help="The instance.")],
    request: Request,
    layout: dict[str, Any],
    target: Target = None,
    device: options.Device = "cpu",
) -> None:
    """Find a good solution quickly, without a proof.

    Without --time-limit it takes 5s, or up to 1m with --target.
    """
    from ..anneal.problems.files import read_formulation

    if request.plot and kind.lower() not in PICTURED_KINDS:
        raise pebblpy.InputError(f"--plot is for {', '.join(PICTURED_KINDS)}, not {kind}")
    effort = {"time_limit": DEFAULT_SECONDS if target is None else DEFAULT_SECONDS_WITH_TARGET}
    read = partial(read_formulation, kind, file, **layout)
    run_formulation(request, read, (file,), effort=effort, target=target, device=device)
