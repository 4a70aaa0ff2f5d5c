"""Predicted against actual run times."""

from pathlib import Path
from typing import Any

import numpy as np

from pebblpy import InputError
from pebblpy.files import PathLike, replacing
from pebblpy.lazy import import_extra

from .encoding import Floats, Mask

FORMATS = ("png", "svg", "pdf")


def check_plot(path: PathLike) -> str:
    """The picture's format. Refuses one that could not be drawn."""
    if (suffix := Path(path).suffix[1:].lower()) not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in .{', .'.join(FORMATS)}")
    import_extra("matplotlib", "plots")
    return suffix


def plot_predictions(
    actual: Floats, predicted: Floats, path: PathLike, censored: Mask | None = None
) -> None:
    """Save a picture of two arrays of log10 seconds."""
    suffix = check_plot(path)
    figure = import_extra("matplotlib.figure", "plots").Figure((5, 5), layout="constrained")
    draw_predictions(figure.subplots(), actual, predicted, censored)
    with replacing(path) as file:
        figure.savefig(file, format=suffix, dpi=130)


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
