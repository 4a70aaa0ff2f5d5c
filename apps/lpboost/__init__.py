"""A readable rule classifier: LPBoost, with maximum monomial agreement as its pricing problem.

The way from a table to a model, which `training.fit` leads:

1. `tables` reads a file, and `dataset` holds its columns, labels and weights. `schema`
   gives each column its kind, and keeps the `profiles` by which a model reads new rows.
   `observations` leaves out `identifiers`, and merges the `repeats` that are copies.
2. `features` binarises the columns, by `scales` and `thresholds`. `examples` holds the coded rows.
3. Textbook LPBoost is `plain`. It runs `boosting`, on the LP of `master` and the exact `search`.
4. The default fit is `selection`. After `seeding`, it follows a `path` of penalties on all `folds`.
   At each step a `learner` gives `proposals`, from `histograms`, to the `logistic` master problem.
5. `rules` turns the weighted conjunctions into a `model` of `conditions`.

A checkpoint names the classes of `selection.State` by their modules, so those cannot move.
"""

from typing import TYPE_CHECKING

from pebblpy.lazy import lazy_names

from .conditions import Condition
from .dataset import Dataset
from .explanations import RowExplanation, explain
from .model import Explanation, Model, Rule
from .model_file import load_model, model_json, save_model
from .predictions import Predictions, predict
from .report import report_page
from .rereading import read_table_for
from .result import FitResult, PathPoint, Round, Validation
from .settings import Settings
from .tables import Reading, Table, read_table

if TYPE_CHECKING:
    from .binarizer import Binarizer
    from .classifier import LPBoostClassifier
    from .training import fit

__all__ = [
    "Binarizer",
    "Condition",
    "Dataset",
    "Explanation",
    "FitResult",
    "LPBoostClassifier",
    "Model",
    "PathPoint",
    "Predictions",
    "Reading",
    "Round",
    "RowExplanation",
    "Rule",
    "Settings",
    "Table",
    "Validation",
    "explain",
    "fit",
    "load_model",
    "model_json",
    "predict",
    "read_table",
    "read_table_for",
    "report_page",
    "save_model",
]

# Predicting should wait for neither numba nor scikit-learn.
__getattr__ = lazy_names(
    __name__, {"Binarizer": "binarizer", "LPBoostClassifier": "classifier", "fit": "training"}
)
