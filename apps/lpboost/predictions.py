"""A model's predictions for a table."""

import csv
import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from .model import SCORE_DECIMALS, Model
from .tables import Table
from .tables.notation import is_number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Predictions:
    labels: list[str]
    margins: list[float]
    """By how many points each predicted class leads."""

    def to_dict(self) -> dict[str, Any]:
        """The fields that ``--json`` prints."""
        return {"prediction": self.labels, "margin": self.margins}

    def to_csv(self) -> str:
        cells = {label: spreadsheet_safe(label) for label in set(self.labels)}
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["prediction", "margin"])
        writer.writerows(zip(map(cells.get, self.labels), self.margins, strict=True))
        return text.getvalue()


def predict(model: Model, table: Table) -> Predictions:
    """The table needs only the columns that the rules read, in any order."""
    kinds: Any = {name: "number" if k == "number" else "text" for name, k in model.kinds.items()}
    scores = model.scores(table.select(kinds))
    runner_up, winner = np.sort(scores, axis=1)[:, -2:].T
    margins = (winner - runner_up).round(SCORE_DECIMALS)
    return Predictions(model.winners(scores).tolist(), margins.tolist())


def spreadsheet_safe(text: str) -> str:
    is_formula = text.startswith(FORMULA_STARTS) and not is_number(text)
    return f"'{text}" if is_formula else text
