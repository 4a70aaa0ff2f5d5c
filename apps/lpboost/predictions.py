"""A model's predictions for a table, and their CSV."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from .model import Model
from .rereading import as_for
from .tables import Table
from .tables.notation import is_number

FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Predictions:
    labels: list[str]
    probabilities: pd.DataFrame
    """A column for each class."""

    def to_dict(self) -> dict[str, Any]:
        """The fields that ``--json`` prints."""
        return {"prediction": self.labels, "probability": self.probabilities.to_dict("list")}

    def to_csv(self) -> str:
        cells = {label: spreadsheet_safe(label) for label in self.probabilities.columns}
        sheet = self.probabilities.add_prefix("probability_")
        sheet.insert(0, "prediction", [cells[label] for label in self.labels])
        return sheet.to_csv(index=False, float_format="%.6f", lineterminator="\n")


def predict(model: Model, table: Table) -> Predictions:
    """Predict the class of every row of a table.

    The table needs only the columns that the rules read, in any order. Their cells are read as the
    training rows were, except where the table's own options say otherwise.
    """
    table = as_for(model, table).with_empty_rows()
    scores = model.scores_of(model.schema.read_table(table), len(table))
    probabilities = pd.DataFrame(model.probabilities(scores), columns=model.classes)
    return Predictions(model.winners(scores).tolist(), probabilities)


def spreadsheet_safe(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run. A number or a lone sign is safe."""
    bare = text.strip()
    is_formula = bare.startswith(FORMULA_STARTS) and len(bare) > 1 and not is_number(bare)
    return f"'{text}" if is_formula else text
