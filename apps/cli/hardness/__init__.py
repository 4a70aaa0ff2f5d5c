"""`pebblpy hardness`: its list of commands."""

import typer

from .predicting import predict, schedule, select
from .running import collect, generate, tune
from .training import train

app = typer.Typer(
    help="Learn run times from past runs, and put the predictions to use.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in (collect, train, predict, select, schedule, tune, generate):
    app.command()(command)
