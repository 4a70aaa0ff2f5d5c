"""Cross-validate the hardness models on six public tables, beside scikit-learn's plain models.

No figure depends on the machine's load. It takes about four minutes on one core.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from reporting import DATA, print_table, verdict
from sklearn.model_selection import KFold

from pebblpy.apps.hardness import Runs, RuntimeForest, RuntimeRidge, Selector, read_runs
from pebblpy.apps.hardness.models.model import half_width
from pebblpy.apps.hardness.models.portfolio import par10
from pebblpy.apps.lpboost import Reading

SHORTEST = 0.005
HUTTER = {
    "hutter2014-HAND-minisat": (
        "SAT_Competition_RACE_HAND-minisat",
        "SAT_Competition_RACE_HAND-feat",
    ),
    "hutter2014-INDU-minisat": (
        "SAT_Competition_RACE_INDU-minisat",
        "SAT_Competition_RACE_INDU-feat",
    ),
    "hutter2014-BIGMIX-cplex": ("BIGMIX-cplex", "BIGMIX-train_test-features-withfilename"),
}
REGRESSION = {
    "forest": "Forest",
    "rmse_forest": "Plain forest",
    "ridge": "Ridge",
    "rmse_ridge_logfeat": "Log-feature ridge",
    "coverage": "In the 80% range",
}
SELECTION = {
    "alone": "Pick alone",
    "presolved": "With presolvers",
    "with_features": "And feature cost",
    "gap_closed": "Plain forests",
}


def load(data: Path, name: str) -> Runs:
    if name not in HUTTER:
        return read_runs(data / "aslib" / name)
    times, features = (data / f"hutter2014/{stem}.csv.gz" for stem in HUTTER[name])
    reading = Reading(no_header=True, missing=("-512",))
    runs = read_runs(times, features=features, cutoff=3600, reading=reading)
    folds = np.empty(len(runs))
    for fold, (_, rows) in enumerate(KFold(10, shuffle=True, random_state=0).split(folds)):
        folds[rows] = fold
    return replace(runs, folds=folds)


def held_out(runs: Runs) -> list[np.ndarray]:
    return [runs.folds == fold for fold in np.unique(runs.folds)]


def regression(runs: Runs) -> tuple[float, float, float]:
    """The forest's RMSE, the ridge's, and the share of runs within the forest's 80% range."""
    table, times = runs.features.to_numpy(float), np.log10(runs.seconds.clip(SHORTEST))
    forest, ridge, excess = np.empty((3, *times.shape))
    for held in held_out(runs):
        known, new, censored = table[~held], table[held], runs.censored[~held]
        model = RuntimeForest().fit(known, times[~held], censored)
        forest[held] = model.predict(new)
        mean, deviation = model.predict(new, return_std=True, capped=False)
        excess[held] = (times[held] - mean) / deviation
        for solver, column in enumerate(times[~held].T):
            ridge[held, solver] = (
                RuntimeRidge().fit(known, column, censored[:, solver]).predict(new)
            )
    errors = (np.sqrt(((each - times) ** 2).mean(axis=0)).mean() for each in (forest, ridge))
    return *errors, (np.where(runs.censored, excess, abs(excess)) <= half_width(0.8)).mean()


def gaps_closed(runs: Runs, seed: int) -> np.ndarray:
    """By the pick alone; with the presolvers; and with the features' cost as well."""
    table, seconds = runs.features.to_numpy(float), runs.solving_times
    taken = np.empty((len(runs), 3))
    for held in held_out(runs):
        selector = Selector(runs.cutoff, random_state=seed).fit(table[~held], runs.seconds[~held])
        taken[held] = selector.portfolio_.stages(
            table[held], seconds[held], runs.feature_seconds[held]
        )
    costs = par10(seconds, runs.cutoff)
    single, oracle = costs.mean(axis=0).min(), costs.min(axis=1).mean()
    return (single - par10(taken, runs.cutoff).mean(axis=0)) / (single - oracle)


def print_figures(figures: pd.DataFrame, label: str, titles: dict[str, str]) -> None:
    rows = figures[list(titles)].map("{:.3f}".format).itertuples()
    print_table([label, *titles.values()], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA / "hardness")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    figures = pd.read_csv(arguments.data / "baselines.csv", index_col="table")
    tables = {name: load(arguments.data, name) for name in figures.index}

    figures[["forest", "ridge", "coverage"]] = [regression(runs) for runs in tables.values()]
    print_figures(figures, "Table", REGRESSION)

    gaps = figures[["gap_closed"]].dropna()
    gaps[["alone", "presolved", "with_features"]] = [
        np.mean([gaps_closed(tables[name], seed) for seed in range(arguments.seeds)], axis=0)
        for name in gaps.index
    ]
    gaps.loc["mean"] = gaps.mean()
    print_figures(gaps, "Gap closed", SELECTION)

    gain = 1 - (figures.forest / figures.rmse_forest).mean()
    of_means = 1 - figures.forest.mean() / figures.rmse_forest.mean()
    bigmix, closed = figures.forest["hutter2014-BIGMIX-cplex"], gaps.presolved["mean"]
    wins = (figures.ridge < figures.rmse_ridge_logfeat).sum()
    rows = [
        (
            "RMSE below the plain forest's",
            verdict("5%", gain >= 0.05),
            f"{gain:.1%} (of the mean RMSE: {of_means:.1%})",
        ),
        ("RMSE on BIGMIX", verdict("0.60 or less", bigmix <= 0.6), f"{bigmix:.4f}"),
        ("Tables where the ridge wins", verdict("6", wins == 6), wins),
        ("Gap closed", verdict("0.37", closed >= 0.37), f"{closed:.3f}"),
    ]
    print_table(["Figure", "Target", "Measured"], rows)


if __name__ == "__main__":
    main()
