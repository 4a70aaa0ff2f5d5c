"""`pebblpy hardness`: its list of commands."""

import typer

from .hardness_predict import predict, schedule, select
from .hardness_run import collect, generate, tune
from .hardness_train import train

app = typer.Typer(
    help="Learn run times from past runs, and put the predictions to use.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in (collect, train, predict, select, schedule, tune, generate):
    app.command()(command)
