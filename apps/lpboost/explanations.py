"""The rules behind a model's predictions for the rows of a table."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pebblpy import InputError

from .columns import number_text
from .model import Explanation, Model
from .predictions import model_inputs
from .tables import Table


@dataclass(frozen=True)
class RowExplanation:
    row: int
    """Counted from 1, like the rows that `predict` writes."""
    line: int
    values: dict[str, float | str | None]
    """Of the columns that the rules which hold have read. None is a gap."""
    explanation: Explanation

    def to_dict(self) -> dict[str, Any]:
        return {
            "row": self.row,
            "line": self.line,
            "values": self.values,
            **self.explanation.to_dict(),
        }

    def __str__(self) -> str:
        text = f"Row {self.row} (line {self.line}): {self.explanation}"
        values = [f"   {name}: {_shown(value)}" for name, value in self.values.items()]
        return "\n".join([text, "", "Its values:", *values]) if values else text


def explain(model: Model, table: Table, rows: Sequence[int] | None = None) -> list[RowExplanation]:
    """Explain these rows, counted from 1. By default all."""
    table = table.with_empty_rows()
    rows = range(1, len(table) + 1) if rows is None else rows
    for row in rows:
        if not 1 <= row <= len(table):
            raise InputError(f"{table.source}: no row {row}; they run from 1 to {len(table):,}")
    frame = model_inputs(model, table).iloc[[row - 1 for row in rows]]
    columns = frame.astype(object).where(frame.notna(), None).to_dict("list")
    explained = []
    for at, (row, explanation) in enumerate(zip(rows, model.explain(frame), strict=True)):
        used = (condition.column for rule in explanation.rules for condition in rule.conditions)
        values = {name: columns[name][at] for name in used}
        explained.append(RowExplanation(row, table.lines[row - 1], values, explanation))
    return explained


def _shown(value: float | str | None) -> str:
    if value is None:
        return "missing"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else number_text(value)
