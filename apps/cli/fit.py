"""`pebblpy fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import pebblpy

from . import options
from .display import number
from .shell import open_shell
from .solve import save

if TYPE_CHECKING:
    from ..lpboost import Round

Data = Annotated[
    str, Argument(metavar="DATA", help="A table with a header, an MMA file or demo:breast-cancer.")
]


def fit(
    data: Data,
    target: Annotated[
        str | None, Option(metavar="COLUMN", help="The column to predict. By default the last.")
    ] = None,
    nu: Annotated[
        float | None,
        Option(metavar="X", help="The share of rows that may miss the margin, from 0 to 1."),
    ] = None,
    max_rules: Annotated[
        int | None, Option(metavar="N", help="The most rules. By default 30.")
    ] = None,
    max_degree: Annotated[
        int | None, Option(metavar="N", help="The most conditions in a rule. By default 3.")
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="Textbook LPBoost: no caps, no refit, to proven optimality.")
    ] = False,
    holdout: Annotated[
        float, Option(metavar="FRACTION", help="Set this share of rows aside to measure accuracy.")
    ] = 0.0,
    time_limit: options.TimeLimit = None,
    checkpoint: options.Checkpoint = None,
    checkpoint_every: options.CheckpointEvery = "10m",
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="MODEL.json", help="Save the model here.")
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Train a classifier made of a few readable rules."""
    from .. import lpboost

    settings = lpboost.Settings(
        nu=nu,
        max_rules=max_rules,
        max_degree=max_degree,
        plain=plain,
        holdout=holdout,
        time_limit=pebblpy.Options.from_keywords({"time_limit": time_limit}).time_limit,
        seed=seed,
    )
    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(output, inputs=(data,))
        result = lpboost.fit(
            data,
            settings,
            target=target,
            workers=workers,
            comm=shell.comm,
            checkpoint=checkpoint,
            checkpoint_every=checkpoint_every,
            progress=lambda state: shell.display.update(_progress_line(state)),
        )
        saved = not (output and shell.is_root) or save(output, lpboost.model_json(result.model))
        shell.show(result.to_dict(), str(result))
        shell.exit_if_interrupted(result.status)
        if not saved:
            raise SystemExit(1)


def _progress_line(state: "Round") -> str:
    return (
        f"round {state.rounds}  objective {number(state.objective)}  bound {number(state.bound)}  "
        f"{state.nodes:,} nodes"
    )
