"""`pebblpy explain`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import pebblpy

from . import options
from .predict import ModelFile
from .reading import DATA_HELP, with_reading
from .shell import Shell, open_shell

if TYPE_CHECKING:
    from ..lpboost import Model, Reading, RowExplanation


@with_reading
def explain(
    model: ModelFile,
    reading: "Reading",
    data: Annotated[str | None, Argument(metavar="DATA", help=DATA_HELP)] = None,
    rows: Annotated[
        list[int] | None,
        Option("--row", metavar="N", help="Only this row, counted from 1. Repeatable."),
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Print a model's rules, or those behind its prediction for each row."""
    from .. import lpboost

    def show() -> None:
        loaded = lpboost.load_model(model)
        if data is None:
            _show_model(shell, loaded)
        else:
            table = lpboost.read_table_for(loaded, data, reading)
            _show_rows(shell, lpboost.explain(loaded, table, rows))

    if rows and data is None:
        raise pebblpy.InputError("--row needs DATA, the table that has the row")
    with open_shell(as_json, quiet, searches=False) as shell:
        pebblpy.on_root(shell.comm, show)


def _show_model(shell: Shell, model: "Model") -> None:
    fields = {
        "target": model.target,
        "intercepts": model.intercepts,
        "rules": [rule.to_dict() for rule in model.rules],
        "importances": model.importances(),
    }
    shell.show(fields, str(model))


def _show_rows(shell: Shell, rows: "list[RowExplanation]") -> None:
    # Only the form that was asked for is made, since a table can be long.
    if shell.as_json:
        shell.show({"rows": [row.to_dict() for row in rows]}, "")
    else:
        shell.show({}, "\n\n\n".join(map(str, rows)))
