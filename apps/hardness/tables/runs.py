"""Past runs, in the one form that every model is trained from."""

import logging
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pebblpy import InputError

from ..models.encoding import Floats, Labels, Mask

MAX_RUNS = 1_000_000
MAX_ROWS = 50_000
MAX_FEATURES = 2000
MAX_SOLVERS = 200

log = logging.getLogger("pebblpy")


@dataclass(frozen=True)
class Runs:
    """A row is an instance with one setting of the parameters, run at most once by each solver."""

    features: pd.DataFrame
    """Indexed by the instance's name."""
    solvers: list[str]
    seconds: Floats
    """A column for each solver. NaN where it was not run."""
    censored: Mask
    """Where the run did not finish, so that `seconds` is a lower bound."""
    feature_seconds: Floats
    folds: Floats | None = None
    """Each row's fold, if the source fixes them."""
    missing: tuple[str, ...] = ()
    """The codes for a missing value that the table was read with."""

    @classmethod
    def from_list(cls, runs: pd.DataFrame, features: pd.DataFrame, source: str) -> "Runs":
        """Both have a row for each run: its instance, solver, seconds and censored; its features.

        `runs` may also have the columns feature_seconds and fold.
        """
        _check_size(source, len(runs), MAX_RUNS, "runs")
        _check_size(source, features.shape[1], MAX_FEATURES, "features")
        if runs["censored"].all():
            raise InputError(f"{source}: no run finished, so there is nothing to learn")
        features = features.dropna(axis=1, how="all")
        if features.empty:
            raise InputError(
                f"{source}: there are no features; give a table of them with --features"
            )
        case = pd.util.hash_pandas_object(features.set_axis(runs["instance"])).to_numpy()
        repeat = runs.groupby([case, runs["solver"]]).cumcount()
        row, _ = pd.MultiIndex.from_arrays([case, repeat]).factorize()
        column, solvers = pd.factorize(runs["solver"])
        first = np.unique(row, return_index=True)[1]
        _check_size(source, len(first), MAX_ROWS, "runs of one solver")
        _check_size(source, len(solvers), MAX_SOLVERS, "solvers")
        seconds = np.full((len(first), len(solvers)), np.nan)
        censored = np.zeros(seconds.shape, bool)
        seconds[row, column], censored[row, column] = runs["seconds"], runs["censored"]
        for solver in solvers[(censored | np.isnan(seconds)).all(axis=0)]:
            log.warning("%s: %s finished no run, so its times are only bounds", source, solver)
        rows = runs.iloc[first]
        return cls(
            features.iloc[first].set_axis(rows["instance"]),
            list(map(str, solvers)),
            seconds,
            censored,
            np.nan_to_num(rows.reindex(columns=["feature_seconds"]).to_numpy(float)[:, 0]),
            rows["fold"].to_numpy() if "fold" in rows else None,
        )

    def __len__(self) -> int:
        return len(self.seconds)

    def subset(self, rows: Mask) -> "Runs":
        return replace(
            self,
            features=self.features[rows],
            seconds=self.seconds[rows],
            censored=self.censored[rows],
            feature_seconds=self.feature_seconds[rows],
            folds=None,
        )

    @property
    def log_times(self) -> Floats:
        """A time of zero was below the timer's resolution, so it counts as half the least other."""
        positive = self.seconds[self.seconds > 0]
        logs: Floats = np.log10(self.seconds.clip(positive.min() / 2 if positive.size else 1e-3))
        return logs

    @property
    def cutoff(self) -> float:
        """Every finished run took less."""
        longest = np.where(self.censored, self.seconds, np.nextafter(self.seconds, np.inf))
        return float(np.nanmax(longest))

    @property
    def solving_times(self) -> Floats:
        return np.where(self.censored, np.inf, self.seconds)

    @property
    def cases(self) -> Labels:
        """Equal for the rows that repeat an instance with the same setting."""
        return pd.util.hash_pandas_object(self.features).to_numpy()

    @property
    def comparable(self) -> Mask:
        """The rows on which there are several solvers, and all were run."""
        return np.asarray(~np.isnan(self.seconds).any(axis=1) & (len(self.solvers) > 1))


def _check_size(source: str, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"{source}: it has {count:,} {what}, and the limit is {most:,}")
