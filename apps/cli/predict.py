"""`pebblpy predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import pebblpy

from . import options
from .reading import Data, with_reading
from .shell import open_shell

if TYPE_CHECKING:
    from ..lpboost import Reading

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file written by `fit -o`.")]


@with_reading
def predict(
    model: ModelFile,
    data: Data,
    reading: "Reading",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the CSV here instead.")
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Print a model's prediction for each row, as CSV."""
    from .. import lpboost

    def write() -> None:
        loaded = lpboost.load_model(model)
        predictions = lpboost.predict(loaded, lpboost.read_table_for(loaded, data, reading))
        text = predictions.to_csv().removesuffix("\n")
        shell.save(output, lambda: text)
        if as_json or not output:
            shell.show(predictions.to_dict() if as_json else {}, text)

    with open_shell(as_json, quiet, searches=False) as shell:
        shell.check_outputs(output, inputs=(model, data))
        pebblpy.on_root(shell.comm, write)
        shell.finish("finished")
