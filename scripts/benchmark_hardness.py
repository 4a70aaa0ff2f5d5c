"""Cross-validate the hardness models on six public tables, beside scikit-learn's plain models.

No figure depends on the machine's load. It takes about four minutes on one core.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from pebblpy.apps.hardness import Runs, RuntimeForest, RuntimeRidge, Selector, read_runs
from pebblpy.apps.hardness.models.model import half_width
from pebblpy.apps.hardness.models.portfolio import elapsed, par10
from pebblpy.apps.lpboost import Reading

DATA = Path(__file__).resolve().parents[2] / "shared/data/hardness"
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
    table, seconds, taken = (
        runs.features.to_numpy(float),
        runs.solving_times,
        np.empty((3, len(runs))),
    )
    for held in held_out(runs):
        selector = Selector(runs.cutoff, random_state=seed).fit(table[~held], runs.seconds[~held])
        picks, steps = selector.predict(table[held]), selector.presolvers_
        taken[0, held] = elapsed(seconds[held], picks, [])
        taken[1, held] = elapsed(seconds[held], picks, steps)
        taken[2, held] = elapsed(seconds[held], picks, steps, runs.feature_seconds[held])
    costs = par10(seconds, runs.cutoff)
    single, oracle = costs.mean(axis=0).min(), costs.min(axis=1).mean()
    return (single - par10(taken, runs.cutoff).mean(axis=1)) / (single - oracle)


def show(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def start_table(*names: str) -> None:
    print()
    show(*names)
    show(*["---"] * len(names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    baselines = pd.read_csv(arguments.data / "baselines.csv", index_col="table")
    tables = {name: load(arguments.data, name) for name in baselines.index}

    start_table("Table", "Forest", "Plain forest", "Ridge", "Log-feature ridge", "In the 80% range")
    for name, runs in tables.items():
        forest, ridge, coverage = regression(runs)
        baselines.loc[name, ["forest", "ridge"]] = forest, ridge
        plain = baselines.loc[name]
        show(name, forest, plain.rmse_forest, ridge, plain.rmse_ridge_logfeat, f"{coverage:.0%}")

    start_table("Gap closed", "Pick alone", "With presolvers", "And feature cost", "Plain forests")
    gaps = []
    for name in baselines.dropna(subset="gap_closed").index:
        gaps.append(np.mean([gaps_closed(tables[name], s) for s in range(arguments.seeds)], axis=0))
        show(name, *gaps[-1], baselines.gap_closed[name])
    show("mean", *np.mean(gaps, axis=0), baselines.gap_closed.mean())

    start_table("Figure", "Target", "Measured")
    gain = 1 - (baselines.forest / baselines.rmse_forest).mean()
    of_means = 1 - baselines.forest.mean() / baselines.rmse_forest.mean()
    show("RMSE below the plain forest's", "5%", f"{gain:.1%} (of the mean RMSE: {of_means:.1%})")
    show("RMSE on BIGMIX", "0.60 or less", f"{baselines.forest['hutter2014-BIGMIX-cplex']:.4f}")
    show("Tables where the ridge wins", 6, (baselines.ridge < baselines.rmse_ridge_logfeat).sum())
    show("Gap closed", "0.37", np.mean(gaps, axis=0)[1])


if __name__ == "__main__":
    main()
