"""Reading a file for a model, with those of the training file's options that it needs too."""

from collections.abc import Collection
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from pebblpy import InputError, files

from .model import Model
from .tables import Reading, Table, read_table
from .tables.sources import SPREADSHEETS
from .tables.table import name_key

TRIED_FIRST = ("sheet", "header_line", "separator")
"""If they find the model's columns they are right, while a default might find them by chance."""
TRIED_LAST = ("encoding", "no_header")
"""They can read any file, so they are used only where the default does not find the columns."""


def read_table_for(model: Model, source: files.PathLike, reading: Reading | None = None) -> Table:
    """Read a table to which a model is to be applied.

    Parameters
    ----------
    model : Model
        The options that its training file was read with are used where this file needs them.
    source : path
    reading : Reading, optional
        These options hold in any case. Its codes for missing values join the model's.
    """
    outcomes: list[tuple[int, Table | InputError]] = []
    for each in _readings(model, source, reading or Reading()):
        try:
            table = _with_training_names(model, read_table(source, each))
        except InputError as error:
            outcomes.append((0, error))
            continue
        if _fits(model, table):
            return table
        outcomes.append((_found(model.schema.inputs, table), table))
    # The nearest miss gives the most useful message. The last ones have training's encoding.
    _, outcome = max(reversed(outcomes), key=lambda each: each[0])
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def as_for(model: Model, table: Table) -> Table:
    """The table, read again if its columns can only be found with training's options."""
    table = _with_training_names(model, table)
    if _fits(model, table) or not _layout(model, table.reading) or not Path(table.source).is_file():
        return table
    return read_table_for(model, table.source, table.reading)


def _readings(model: Model, source: files.PathLike, given: Reading) -> list[Reading]:
    """Every way to use some of the remembered options, the likeliest first."""
    given = replace(given, missing=(*given.missing, *model.reading.missing))
    origin = model.schema.origin
    if origin and not origin.separator and files.format_suffix(source) in SPREADSHEETS:
        given = replace(given, decimal=given.decimal or origin.reading.decimal)
    layout = _layout(model, given)
    if not Path(source).is_file():  # a pipe can be read only once
        return [replace(given, **layout)]
    choices = [
        [{name: value}, {}] if name in TRIED_FIRST else [{}, {name: value}]
        for name, value in layout.items()
    ]
    return [
        replace(given, **{name: value for option in chosen for name, value in option.items()})
        for chosen in product(*choices)
    ]


def _layout(model: Model, given: Reading) -> dict[str, Any]:
    """The remembered options of a file's layout that `given` leaves open."""
    settled = set(given.given())
    if settled & {"header_line", "no_header"}:
        settled |= {"header_line", "no_header"}
    remembered = model.reading.given()
    open_names = (name for name in (*TRIED_LAST, *TRIED_FIRST) if name not in settled)
    return {name: remembered[name] for name in open_names if name in remembered}


def _fits(model: Model, table: Table) -> bool:
    inputs = model.schema.inputs
    if table.reading.no_header and len(table.names) == 1 < len(inputs):
        return False  # every file has a `column1`, whatever its separator
    if model.columns or not inputs:
        return _found(model.columns, table) == len(model.columns)
    return _found(inputs, table) > 0


def _found(names: Collection[str], table: Table) -> int:
    own = set(map(name_key, table.names))
    return sum(name_key(name) in own for name in names)


def _with_training_names(model: Model, table: Table) -> Table:
    """With no header, a file that lacks the target has its later columns one place earlier."""
    inputs = model.schema.inputs
    if not (model.reading.no_header and table.reading.no_header) or len(table.names) != len(inputs):
        return table
    if {*inputs, model.target} != {f"column{at + 1}" for at in range(len(inputs) + 1)}:
        return table
    names = sorted(inputs, key=lambda name: int(name.removeprefix("column")))
    return replace(table, columns=dict(zip(names, table.columns.values(), strict=True)))
