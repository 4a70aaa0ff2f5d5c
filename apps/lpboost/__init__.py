"""A readable rule classifier: LPBoost, with maximum monomial agreement as its pricing problem."""

from .dataset import Dataset
from .model import Condition, Model, Rule
from .model_file import load_model, model_json, save_model
from .predictions import Predictions, predict
from .result import FitResult, Round
from .settings import Settings
from .table import Table, read_table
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
