"""A readable rule classifier: LPBoost, with maximum monomial agreement as its pricing problem."""

from typing import TYPE_CHECKING, Any

from .dataset import Dataset
from .model import Condition, Model, Rule
from .model_file import load_model, model_json, save_model
from .predictions import Predictions, predict
from .result import FitResult, Round
from .settings import Settings
from .table import Table, read_table

if TYPE_CHECKING:
    from .training import fit

__all__ = [
    "Condition",
    "Dataset",
    "FitResult",
    "Model",
    "Predictions",
    "Round",
    "Rule",
    "Settings",
    "Table",
    "fit",
    "load_model",
    "model_json",
    "predict",
    "read_table",
    "save_model",
]


def __getattr__(name: str) -> Any:
    """Import `fit` on first use, so that predicting does not wait for numba."""
    if name != "fit":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .training import fit

    return fit
