"""Predicted against actual run times."""

from typing import Any

import numpy as np

from pebblpy.files import PathLike

from ...anneal.figures import figure_at
from .encoding import Floats, Mask


def plot_predictions(
    actual: Floats, predicted: Floats, path: PathLike, censored: Mask | None = None
) -> None:
    """Save a picture of two arrays of log10 seconds."""
    with figure_at(path, (5, 5)) as figure:
        draw_predictions(figure.subplots(), actual, predicted, censored)


def draw_predictions(
    axes: Any, actual: Floats, predicted: Floats, censored: Mask | None = None
) -> None:
    actual, predicted = np.ravel(actual), np.ravel(predicted)
    stopped = np.zeros(len(actual), bool) if censored is None else np.ravel(censored)
    ends = 10 ** np.array(
        [np.nanmin([actual, predicted]) - 0.2, np.nanmax([actual, predicted]) + 0.2]
    )
    axes.fill_between(ends, ends / 2, ends * 2, color="0.92", label="within a factor of 2")
    axes.plot(ends, ends, color="0.6", linewidth=0.8)
    for rows, marker, label in ((~stopped, "o", "finished"), (stopped, ">", "timed out")):
        if rows.any():
            times = 10 ** actual[rows], 10 ** predicted[rows]
            axes.scatter(*times, s=9, marker=marker, alpha=0.5, linewidths=0, label=label)
    error = np.sqrt(np.nanmean((actual - predicted) ** 2))
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, title=f"RMSE of log10: {error:.2f}")
    axes.set(xlabel="actual seconds", ylabel="predicted seconds")
    axes.legend(loc="upper left", frameon=False)
