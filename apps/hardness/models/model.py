"""What `pebblpy hardness train` makes: each solver's run time, and a choice among the solvers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pebblpy import InputError, files

from ..seeds import check_seed
from ..tables.runs import Runs
from .blend import Blend
from .encoding import Floats, Labels, Levels, encode, levels_of
from .portfolio import Portfolio

LEAST_ROWS = 5
TAIL_DEGREES = 5
"""Errors have heavy tails, like Student's t with so many degrees of freedom."""


@dataclass(frozen=True)
class TimeForecast:
    solver: str
    seconds: float
    """The median."""
    low: float
    high: float


@dataclass(frozen=True)
class HardnessModel:
    levels: Levels
    groups: list[tuple[list[str], Blend]]
    """Solvers that were run on the same rows share a model."""
    solvers: list[str]
    portfolio: Portfolio | None
    missing: tuple[str, ...] = ()
    """The codes for a missing value that the runs were read with. They hold for new rows too."""

    @classmethod
    def train(cls, runs: Runs, seed: int = 0) -> "HardnessModel":
        check_seed(seed)
        levels, random = levels_of(runs.features), np.random.RandomState(seed)
        features, times = encode(runs.features, levels), runs.log_times
        ran, together = ~np.isnan(times), _held_out_together(runs)
        patterns, group_of = np.unique(ran, axis=1, return_inverse=True)
        groups = []
        for group, rows in enumerate(patterns.T):
            columns = np.flatnonzero(group_of.ravel() == group)
            solvers, cells = [runs.solvers[at] for at in columns], np.ix_(rows, columns)
            if rows.sum() < LEAST_ROWS:
                raise InputError(f"{solvers[0]} has {rows.sum()} runs; a model needs {LEAST_ROWS}")
            censored = runs.censored[cells]
            blend = Blend.fit(features[rows], times[cells], censored, random, groups=together[rows])
            groups.append((solvers, blend))
        portfolio = None
        if (rows := runs.comparable).sum() >= LEAST_ROWS:
            seconds, cases = runs.solving_times[rows], runs.cases[rows]
            portfolio = Portfolio.fit(features[rows], seconds, runs.cutoff, random, cases)
        return cls(levels, groups, runs.solvers, portfolio, runs.missing)

    @classmethod
    def load(cls, path: files.PathLike) -> "HardnessModel":
        from .model_file import load_model

        return load_model(path)

    def save(self, path: files.PathLike) -> None:
        files.write_text(path, self.to_json() + "\n")

    def to_json(self) -> str:
        from .model_file import model_json

        return model_json(self)

    @property
    def features(self) -> list[str]:
        return list(self.levels)

    def longest(self, solver: str) -> float:
        """The seconds of its longest run in training. Of longer ones the model knows little."""
        solvers, blend = next(group for group in self.groups if solver in group[0])
        return float(10 ** blend.ceiling[solvers.index(solver)])

    def log_times(self, features: pd.DataFrame, capped: bool = False) -> tuple[Floats, Floats]:
        """The mean and deviation of log10 seconds, with a column for each solver."""
        matrix = self.encode(features)
        mean, deviation = np.empty((2, len(matrix), len(self.solvers)))
        for solvers, blend in self.groups:
            columns = [self.solvers.index(solver) for solver in solvers]
            mean[:, columns], deviation[:, columns] = blend.predict(matrix, capped)
        return mean, deviation

    def predict(
        self, features: pd.DataFrame, solver: str | None = None, level: float = 0.8
    ) -> pd.DataFrame:
        """For each row: seconds, low, high and solver, which by default is the selected one.

        The range from low to high holds the true time with the probability `level`.
        """
        if solver is not None and solver not in self.solvers:
            raise InputError(f"the model knows {', '.join(self.solvers)}, and not {solver!r}")
        means, deviations = self.log_times(features)
        if solver is not None:
            columns = np.full(len(means), self.solvers.index(solver))
        elif self.portfolio:
            columns = self.portfolio.pick(self.encode(features))
        else:
            columns = means.argmin(axis=1)
        cells = np.arange(len(means)), columns
        mean, margin = means[cells], half_width(level) * deviations[cells]
        times = {"seconds": mean, "low": mean - margin, "high": mean + margin}
        frame: pd.DataFrame = 10 ** pd.DataFrame(times, index=features.index)
        return frame.assign(solver=np.array(self.solvers)[columns])

    def forecast(
        self, features: Mapping[str, Any], solver: str | None = None, level: float = 0.8
    ) -> TimeForecast:
        """`predict` for one instance."""
        row = self.predict(pd.DataFrame([features]), solver, level).iloc[0]
        return TimeForecast(str(row.solver), float(row.seconds), float(row.low), float(row.high))

    @property
    def presolvers(self) -> list[tuple[str, float]]:
        """Solvers to try before the selected one, each for so many seconds."""
        steps = self.portfolio.presolvers if self.portfolio else []
        return [(self.solvers[column], seconds) for column, seconds in steps]

    def encode(self, features: pd.DataFrame) -> Floats:
        """A feature that is absent counts as missing, but some must be there."""
        if self.levels.keys().isdisjoint(map(str, features.columns)):
            raise InputError(f"none of the model's features is given, such as {self.features[0]!r}")
        codes = [*self.missing, *pd.to_numeric(pd.Series(self.missing), errors="coerce").dropna()]
        return encode(features.mask(features.isin(codes)) if codes else features, self.levels)


def _held_out_together(runs: Runs) -> Labels:
    """An instance's runs or, in a study of settings on a few instances, a setting's repeats."""
    instances, names = pd.factorize(runs.features.index)
    return instances if len(names) >= LEAST_ROWS else runs.cases


def half_width(level: float) -> float:
    """In deviations, of a range that covers this share of the runs."""
    if not 0 < level < 1:
        raise InputError(f"the level must be between 0 and 1, not {level}")
    return float(stdtrit(TAIL_DEGREES, (1 + level) / 2) * np.sqrt(1 - 2 / TAIL_DEGREES))
