"""The random 3-SAT study of Nudelman and others, with Minisat. It takes about two minutes.

Times are CPU seconds. The second set of formulas has the ratio fixed at the threshold.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pysat.solvers import Minisat22
from reporting import print_table
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_predict

from pebblpy.apps.hardness import (
    HierarchicalModel,
    RuntimeForest,
    RuntimeRidge,
    cost_of_omission,
    random_formula,
    sat_features,
)
from pebblpy.apps.hardness.models.plots import draw_predictions

FOLDS = KFold(5, shuffle=True, random_state=0)


def measure(variables: int, ratios: np.ndarray, first_seed: int) -> pd.DataFrame:
    rows = []
    for seed, ratio in enumerate(ratios, start=first_seed):
        formula = random_formula(variables, ratio, seed)
        with Minisat22(bootstrap_with=formula.clauses()) as solver:
            started = time.process_time()
            satisfiable = solver.solve()
            seconds = max(time.process_time() - started, 1e-5)
        rows.append({"time": np.log10(seconds), "sat": satisfiable, **sat_features(formula)})
    return pd.DataFrame(rows)


def features_of(runs: pd.DataFrame) -> pd.DataFrame:
    """Without the one that has the threshold built in, so that the models must find it."""
    return runs.drop(columns=["time", "sat", "ratio_from_threshold"])


def ranking(runs: pd.DataFrame) -> str:
    costs = cost_of_omission(features_of(runs), runs.time)
    return ", ".join(f"{name} {cost:.0f}" for name, cost in costs.items())


def mean_seconds(runs: pd.DataFrame) -> pd.Series:
    """By ratio, over a sliding window."""
    seconds = pd.Series(10 ** runs.time.to_numpy(), runs.ratio)
    return seconds.rolling(len(runs) // 5, center=True, min_periods=1, win_type="triang").mean()


def predictions(runs: pd.DataFrame) -> dict[str, np.ndarray]:
    table, found = features_of(runs).to_numpy(), {}
    for name, flat in (("ridge", RuntimeRidge()), ("forest", RuntimeForest())):
        found[f"flat {name}"] = cross_val_predict(flat, table, runs.time, cv=FOLDS)
        found[f"hierarchical {name}"] = cross_val_predict(
            HierarchicalModel(flat), table, runs.time, cv=FOLDS, params={"classes": runs.sat}
        )
    return found


def error(runs: pd.DataFrame, predicted: np.ndarray) -> str:
    return f"{root_mean_squared_error(runs.time, predicted):.3f}"


def draw(runs: pd.DataFrame, curve: pd.Series, found: dict[str, np.ndarray], path: Path) -> None:
    figure = Figure((12, 4), layout="constrained")
    peak, *others = figure.subplots(1, 3)
    for label, group in runs.groupby(runs.sat.map({True: "satisfiable", False: "unsatisfiable"})):
        peak.scatter(group.ratio, 10**group.time, s=9, alpha=0.5, linewidths=0, label=label)
    peak.plot(curve.index, curve, color="black", label="mean")
    peak.axvline(4.26, color="0.6", linewidth=0.8)
    peak.set(yscale="log", xlabel="clauses / variables", ylabel="seconds")
    peak.set_title(f"The peak is at {curve.idxmax():.2f}")
    peak.legend(loc="lower right", frameon=False)
    for axes, name in zip(others, ("flat ridge", "hierarchical ridge"), strict=True):
        draw_predictions(axes, runs.time.to_numpy(), found[name])
        axes.set_title(f"{name.capitalize()}: RMSE {error(runs, found[name])}")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variables", type=int, default=175)
    parser.add_argument("--formulas", type=int, default=1000, help="and half as many at 4.26")
    parser.add_argument("--plot", type=Path, metavar="FILE.png")
    arguments = parser.parse_args()
    count = arguments.formulas
    varied = measure(arguments.variables, np.linspace(3.26, 5.26, count), 0)
    fixed = measure(arguments.variables, np.full(count // 2, 4.26), count)
    curve, found = mean_seconds(varied), [predictions(varied), predictions(fixed)]

    crossover = varied.ratio[varied.sat.sum()]  # as many are unsatisfiable below as not above
    rows = [
        ("Peak of the mean time (expected near 4.26)", f"{curve.idxmax():.2f}", ""),
        ("Half are satisfiable at", f"{crossover:.2f}", ""),
        ("Importance", ranking(varied), ranking(fixed)),
        *(
            (f"RMSE, {name}", error(varied, found[0][name]), error(fixed, found[1][name]))
            for name in found[0]
        ),
    ]
    print_table(["Figure", "Ratio from 3.26 to 5.26", "Ratio 4.26"], rows)
    if arguments.plot:
        draw(varied, curve, found[0], arguments.plot)


if __name__ == "__main__":
    main()
