"""A readable rule classifier: LPBoost, with maximum monomial agreement as its pricing problem."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

_SLOW_TO_IMPORT = {"Binarizer": "binarizer", "LPBoostClassifier": "classifier", "fit": "training"}


def __getattr__(name: str) -> Any:
    """Import these on first use, so that predicting waits for neither numba nor scikit-learn."""
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_SLOW_TO_IMPORT[name]}", __name__), name)
