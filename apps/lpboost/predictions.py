"""A model's predictions for a table, and their CSV."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from .model import Model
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
    """The table needs only the columns that the rules read, in any order."""
    scores = model.scores(model_inputs(model, table.with_empty_rows()))
    probabilities = pd.DataFrame(model.probabilities(scores), columns=model.classes)
    return Predictions(model.winners(scores).tolist(), probabilities)


def model_inputs(model: Model, table: Table) -> pd.DataFrame:
    """The columns that the rules read, typed as they were in training."""
    return table.select(model.kinds, model.levels)


def spreadsheet_safe(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run. A number or a lone sign is safe."""
    bare = text.strip()
    is_formula = bare.startswith(FORMULA_STARTS) and len(bare) > 1 and not is_number(bare)
    return f"'{text}" if is_formula else text
