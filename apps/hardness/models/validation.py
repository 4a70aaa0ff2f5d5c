"""How good a model is, judged on instances that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pebblpy import InputError

from ..seeds import check_seed
from ..tables.runs import Runs
from .encoding import Floats, Mask
from .model import HardnessModel, half_width
from .portfolio import par10


@dataclass(frozen=True)
class Validation:
    """Each row's predictions come from the model that was trained without its fold."""

    runs: Runs
    predicted: Floats
    """log10 seconds, up to the cut-off."""
    covered: Mask
    """Whether the 80% range agrees with the run."""
    selected: pd.DataFrame
    """The seconds that each row takes: by the pick alone, with presolvers, and with features."""

    @property
    def rmse(self) -> float:
        """Of log10 seconds, averaged over the solvers."""
        squares = (self.predicted - self.runs.log_times) ** 2
        return float(np.sqrt(np.nanmean(squares, axis=0)).mean())

    @property
    def coverage(self) -> float:
        return float(self.covered[~np.isnan(self.runs.seconds)].mean())

    def selection(self) -> dict[str, str | float] | None:
        """Mean PAR10s, and how much of the gap between the single best and an oracle closes."""
        rows = self.selected.notna().all(axis=1).to_numpy() & self.runs.comparable
        if not rows.any():
            return None
        costs = par10(self.runs.solving_times[rows], self.runs.cutoff)
        single, oracle = costs.mean(axis=0).min(), costs.min(axis=1).mean()
        ours = par10(self.selected[rows].to_numpy(), self.runs.cutoff).mean(axis=0)
        closed = (single - ours) / (single - oracle if single > oracle else np.nan)
        return {
            "single_best": self.runs.solvers[int(costs.mean(axis=0).argmin())],
            "par10_single_best": single,
            "par10_oracle": oracle,
            "par10": ours[1],
            "gap_closed_without_presolvers": closed[0],
            "gap_closed": closed[1],
            "gap_closed_with_feature_cost": closed[2],
        }


def cross_validate(
    runs: Runs, folds: int = 5, seed: int = 0, progress: Callable[[str], None] = lambda _: None
) -> Validation:
    """An instance's runs stay in one fold. A scenario's own folds replace `folds`."""
    check_seed(seed)
    fold_of = _folds(runs, folds, seed) if runs.folds is None else runs.folds
    if len(labels := np.unique(fold_of)) < 2:
        raise InputError("cross-validation needs two folds and two instances")
    predicted, covered = np.empty(runs.seconds.shape), np.empty(runs.seconds.shape, bool)
    selected, times = np.full((len(runs), 3), np.nan), runs.log_times
    for number, label in enumerate(labels, start=1):
        progress(f"validating on fold {number} of {len(labels)}")
        held = fold_of == label
        try:
            model = HardnessModel.train(runs.subset(~held), seed)
        except InputError as error:
            raise InputError(f"without fold {number}, {error}") from None
        test = runs.subset(held)
        predicted[held] = model.log_times(test.features, capped=True)[0]
        mean, deviation = model.log_times(test.features)
        excess = (times[held] - mean) / deviation
        covered[held] = np.where(test.censored, excess, np.abs(excess)) <= half_width(0.8)
        if model.portfolio:
            matrix = model.encode(test.features)
            selected[held] = model.portfolio.stages(
                matrix, test.solving_times, test.feature_seconds
            )
    frame = pd.DataFrame(selected, columns=["alone", "presolved", "with_features"])
    return Validation(runs, predicted, covered, frame)


def _folds(runs: Runs, count: int, seed: int) -> np.ndarray:
    instance, names = pd.factorize(runs.features.index)
    return np.random.default_rng(seed).permutation(len(names))[instance] % max(count, 1)
