"""Time to solution against size, beside the lines published for 3R3X."""

import math
from typing import Any

import numpy as np

from pebblpy.files import PathLike

from ..figures import figure_at
from .statistics import Fit, Point
from .studies import Study

PUBLISHED = {
    "quasi-greedy on a GPU": (0.0171, -5.9),
    "Digital Annealer": (0.0185, -3.56),
    "simulated bifurcation": (0.0217, -2.6),
    "parallel tempering": (0.0248, -0.97),
    "D-Wave Advantage": (0.08, -6.0),
}
"""Alpha and beta of the median, by Kowalsky, Albash, Hen and Lidar (2021), on their machines."""

_DASHES = ("-", "--", "-.", ":", (0, (8, 3, 1, 3, 1, 3)))


def plot(
    study: Study, path: PathLike, quantile: float = 0.5, smallest: int = 0, published: bool = True
) -> None:
    """Fits start at the size `smallest`. A hollow mark is only an upper bound."""
    points = study.points(quantile)
    fits = {line.method: line for line in study.fits(quantile, smallest)}
    with figure_at(path, (9, 5.5)) as figure:
        axes = figure.subplots()
        axes.set_yscale("log")
        for place, method in enumerate(dict.fromkeys(each.method for each in points)):
            own = [each for each in points if each.method == method and each.seconds < math.inf]
            _draw_method(axes, method, own, fits.get(method), f"C{place}")
        if published:
            sizes = np.array(axes.get_xlim())
            for (name, (alpha, beta)), dashes in zip(PUBLISHED.items(), _DASHES, strict=True):
                label = f"published: {name}, {alpha}"
                style = {"color": "0.55", "linestyle": dashes, "linewidth": 1, "zorder": 1}
                axes.plot(sizes, 10 ** (alpha * sizes + beta), label=label, **style)
            axes.set_xlim(*sizes)
            tops = [each.seconds for each in points if each.seconds < math.inf]
            axes.set_ylim(top=min(axes.get_ylim()[1], 1e4 * max(tops, default=1)))
        axes.set_xlabel("n = 2N" if published else "variables")
        axes.set_ylabel(f"time to solution in seconds, quantile {quantile:g}")
        axes.grid(alpha=0.2)
        figure.legend(loc="outside right center", frameon=False, title="method, slope")


def _draw_method(axes: Any, method: str, points: list[Point], fit: Fit | None, colour: str) -> None:
    for each in points:
        top = min(each.high, 100 * each.seconds)
        axes.vlines(each.size, each.low, top, colour, "-" if top == each.high else ":")
        face = "white" if each.at_edge or each.too_quick else colour
        axes.plot(each.size, each.seconds, "o", color=colour, markerfacecolor=face)
    note = f", {fit.alpha:.4f}" if fit else "" if points else ", too few successes"
    axes.plot([], [], "o-", color=colour, label=method.replace("$", r"\$") + note)
    if fit:
        sizes = np.array(fit.sizes)
        axes.plot(sizes, 10 ** (fit.alpha * sizes + fit.beta), color=colour)
