"""The results of `pebblpy tts`, as JSON fields and as text."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from .display import aligned, number

if TYPE_CHECKING:
    from ..anneal.tts.contest import Standing
    from ..anneal.tts.statistics import Fit, Point
    from ..anneal.tts.studies import Study

Result = tuple[dict[str, Any], str]

EDGE_NOTE = "* The best run length is at the edge of those tried: change --sweeps or --time-limit."
QUICK_NOTE = "< Most of this time went on starting the runs, so the fit leaves it out."


def study_result(study: "Study", quantiles: list[float], smallest: int) -> Result:
    points = [each for quantile in quantiles for each in study.points(quantile)]
    fits = [each for quantile in quantiles for each in study.fits(quantile, smallest)]
    fields = {
        "points": [{k: v for k, v in vars(each).items() if k != "resampled"} for each in points],
        "fits": fits,
        "runs": [
            {"method": each.method, "instance": each.instance, "sweeps": sweeps, **tally._asdict()}
            for each in study.measurements
            for sweeps, tally in each.tallies.items()
        ],
    }
    parts = [_table([_point_row(each) for each in points]), _table(list(map(_fit_row, fits)))]
    parts += [EDGE_NOTE] * any(each.at_edge for each in points)
    parts += [QUICK_NOTE] * any(each.too_quick for each in points)
    return fields, "\n\n".join(filter(None, parts))


def contest_result(standings: "list[Standing]") -> Result:
    rows = [
        {
            "method": each.method,
            "solved": f"{each.solved}/{len(each.values)}",
            "mean shortfall": number(each.shortfall, 4),
            "seconds": f"{each.seconds:.3g}",
        }
        for each in standings
    ]
    return {"standings": [asdict(each) for each in standings]}, _table(rows)


def _point_row(point: "Point") -> dict[str, str]:
    return {
        "method": point.method,
        "quantile": f"{point.quantile:g}",
        "n": str(point.size),
        "solved": f"{point.solved}/{point.instances}",
        "seconds": f"{'<' * point.too_quick}{point.seconds:.3g}",
        "95% interval": _interval(point.low, point.high) if point.low < math.inf else "-",
        "sweeps": f"{point.sweeps or '-'}{'*' * point.at_edge}",
    }


def _fit_row(fit: "Fit") -> dict[str, str]:
    return {
        "method": fit.method,
        "quantile": f"{fit.quantile:g}",
        "n": f"{fit.sizes[0]} to {fit.sizes[-1]}",
        "alpha": f"{fit.alpha:.4f}{'*' * fit.at_edge}",
        "alpha's interval": _interval(*fit.alpha_interval),
        "beta": f"{fit.beta:.2f}",
        "beta's interval": _interval(*fit.beta_interval),
    }


def _interval(low: float, high: float) -> str:
    return f"{low:.3g} to {high:.3g}"


def _table(rows: list[dict[str, str]]) -> str:
    return aligned([list(rows[0]), *(list(row.values()) for row in rows)]) if rows else ""
