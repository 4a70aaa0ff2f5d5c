"""The list of commands, and how errors become messages and exit statuses."""

import atexit
import gc
import io
import sys
import time
from contextlib import redirect_stderr, redirect_stdout

import typer

import pebblpy
from pebblpy.cores import limit_library_threads

from . import formulations, hardness
from .anneal import anneal
from .doctor import doctor
from .estimate import estimate
from .explain import explain
from .fit import fit
from .predict import predict
from .simulate import simulate
from .solve import solve
from .streams import outlast_readers
from .tts import tts

BAD_INPUT = 2
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
"""At Python's 700, the collector passes again and again over the libraries as they load."""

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
app.command()(estimate)
app.command()(simulate)
app.command()(anneal)
app.command()(tts)
app.add_typer(formulations.app)
app.add_typer(hardness.app, name="hardness")
app.command()(doctor)


def main() -> None:
    outlast_readers()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # spares a last, long pass over them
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
