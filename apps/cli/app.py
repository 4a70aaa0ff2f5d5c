"""The list of commands, and how errors become messages and exit statuses."""

import io
import sys
import time
from contextlib import redirect_stderr, redirect_stdout

import typer

import pebblpy
from pebblpy.cores import limit_library_threads

from .doctor import doctor
from .explain import explain
from .fit import fit
from .predict import predict
from .simulate import simulate
from .solve import solve

BAD_INPUT = 2

app = typer.Typer(
    help="Parallel branch and bound, and rule classifiers built on it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(fit)
app.command()(predict)
app.command()(explain)
app.command()(solve)
app.command()(simulate)
app.command()(doctor)


def main() -> None:
    limit_library_threads()  # the search brings its own workers
    first = pebblpy.launcher_rank() == 0
    try:
        if first:
            _run()
        else:
            _run_in_silence()
    except pebblpy.InputError as error:
        if first:
            print(f"pebblpy: {error}", file=sys.stderr, flush=True)
        else:
            time.sleep(0.5)  # some launchers end the job, message and all, at the first exit
        sys.exit(BAD_INPUT)


def _run() -> None:
    if sys.argv[1:2] != ["doctor"]:  # which reports a bad launch instead of refusing it
        pebblpy.world()
    app(prog_name="pebblpy")


def _run_in_silence() -> None:
    """Every rank parses the same words, so the first one's help and usage errors are enough."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        _run()
