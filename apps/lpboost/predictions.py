"""A model's predictions for a table, as CSV that is safe to open in a spreadsheet."""

import csv
import io

import numpy as np

from .model import SCORE_DECIMALS, Model
from .table import NUMBER, Table

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def predictions_csv(model: Model, table: Table) -> str:
    """For each row the predicted class, and by how many points it leads."""
    table.require(model.columns)
    scores = model.scores({name: table.numbers(name) for name in model.columns}, len(table.lines))
    runner_up, winner = np.sort(scores, axis=1)[:, -2:].T
    margins = (winner - runner_up).round(SCORE_DECIMALS).tolist()
    cells = {label: spreadsheet_safe(label) for label in model.classes}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["prediction", "margin"])
    writer.writerows(zip(map(cells.get, model.winners(scores)), margins, strict=True))
    return text.getvalue()


def spreadsheet_safe(text: str) -> str:
    is_formula = text.startswith(FORMULA_STARTS) and not NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
