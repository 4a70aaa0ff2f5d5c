"""Scenarios of the Algorithm Selection Library: a folder of ARFF files and a description."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from pebblpy import InputError
from pebblpy.files import read_text

from ...lpboost.tables import Reading, Table, read_table
from .run_columns import numbers, texts
from .runs import Runs

FEATURES_FILE = "feature_values.arff"


def read_scenario(folder: Path, missing: Sequence[str] = ()) -> Runs:
    """Its runs, features, folds and feature costs. The first measure must be a run time."""
    measure, cutoff = _description(folder / "description.txt")
    table = read_table(folder / "algorithm_runs.arff")
    table.check_unweighted()
    own = table.find(["instance_id", "algorithm", "runstatus", measure])
    seconds = numbers(table, own[measure])
    finished = (texts(table, own["runstatus"]) == "ok") & (seconds < cutoff)
    instances = texts(table, own["instance_id"])
    runs = pd.DataFrame(
        {
            "instance": instances,
            "solver": texts(table, own["algorithm"]),
            "seconds": np.where(finished, seconds.clip(0), cutoff),
            "censored": ~finished,
        }
    )
    if (path := folder / "feature_costs.arff").exists():
        runs["feature_seconds"] = _by_instance(read_table(path), instances).sum(axis=1)
    if (path := folder / "cv.arff").exists():
        runs["fold"] = _by_instance(read_table(path), instances).iloc[:, -1].fillna(0)
    features = _by_instance(read_table(folder / FEATURES_FILE, Reading(missing=missing)), instances)
    return replace(Runs.from_list(runs, features, str(folder)), missing=tuple(missing))


def _description(path: Path) -> tuple[str, float]:
    try:
        fields = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: this is not YAML: {' '.join(str(error).split())}") from None

    def first(name: str) -> Any:
        value = fields.get(name) if isinstance(fields, dict) else None
        return value[0] if isinstance(value, list) and value else value

    if first("performance_type") != "runtime":
        raise InputError(f"{path}: performance_type must be runtime")
    cutoff = first("algorithm_cutoff_time")
    if not isinstance(cutoff, int | float) or not 0 < cutoff < np.inf:
        raise InputError(f"{path}: algorithm_cutoff_time must be a number above 0")
    return str(first("performance_measures")), float(cutoff)


def _by_instance(table: Table, instances: np.ndarray) -> pd.DataFrame:
    """The table's values for each of these instances, from its first repetition."""
    keys = table.find(["instance_id", "repetition"])
    names = pd.Index(texts(table, keys["instance_id"]))
    frame = table.undated_frame.drop(columns=list(keys.values())).set_axis(names)
    return frame[~names.duplicated()].reindex(instances).reset_index(drop=True)
