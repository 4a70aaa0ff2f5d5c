"""The rules behind a model's predictions for the rows of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pebblpy import InputError

from .cuts import Threshold, plain_value, value_text
from .model import Explanation, Model
from .rereading import as_for
from .tables import Table


@dataclass(frozen=True)
class RowExplanation:
    row: int
    """Counted from 1, like the rows that `predict` writes."""
    line: int
    values: dict[str, Threshold | None]
    """Of the columns that the rules which hold have read. None is missing."""
    explanation: Explanation

    def to_dict(self) -> dict[str, Any]:
        values = {name: x if x is None else plain_value(x) for name, x in self.values.items()}
        return {
            "row": self.row,
            "line": self.line,
            "values": values,
            **self.explanation.to_dict(),
        }

    def __str__(self) -> str:
        text = f"Row {self.row} (line {self.line}): {self.explanation}"
        values = [f"   {name}: {_shown(value)}" for name, value in self.values.items()]
        return "\n".join([text, "", "Its values:", *values]) if values else text


def explain(model: Model, table: Table, rows: Sequence[int] | None = None) -> list[RowExplanation]:
    """Explain these rows, counted from 1. By default all."""
    table = as_for(model, table).with_empty_rows()
    rows = range(1, len(table) + 1) if rows is None else rows
    for row in rows:
        if not 1 <= row <= len(table):
            raise InputError(f"{table.source}: no row {row}; they run from 1 to {len(table):,}")
    places = [row - 1 for row in rows]
    columns = {name: each[places] for name, each in model.schema.read_table(table).items()}
    frame = pd.DataFrame(columns)
    cells = frame.astype(object).where(frame.notna(), None).to_dict("list")
    explanations = model.explanations_of(columns, len(rows))
    explained = []
    for at, (row, explanation) in enumerate(zip(rows, explanations, strict=True)):
        used = (condition.column for rule in explanation.rules for condition in rule.conditions)
        values = {name: cells[name][at] for name in used}
        explained.append(RowExplanation(row, table.lines[row - 1], values, explanation))
    return explained


def _shown(value: Threshold | None) -> str:
    return "missing" if value is None else value_text(value)
