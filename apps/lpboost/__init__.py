"""A readable rule classifier: LPBoost, with maximum monomial agreement as its pricing problem."""

from typing import TYPE_CHECKING

from pebblpy.lazy import lazy_names

from .conditions import Condition
from .dataset import Dataset
from .explanations import RowExplanation, explain
from .model import Explanation, Model, Rule
from .model_file import load_model, model_json, save_model
from .predictions import Predictions, predict
from .report import report_page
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
    "report_page",
    "save_model",
]

# Predicting should wait for neither numba nor scikit-learn.
__getattr__ = lazy_names(
    __name__, {"Binarizer": "binarizer", "LPBoostClassifier": "classifier", "fit": "training"}
)
