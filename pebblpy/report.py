"""One self-contained HTML page about a search."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .charts import Bar, Point, bar_chart, legend, step_chart, time_unit
from .page import page
from .result import RankStatistics, Result, Statistics

ACTIVITIES = ("busy", "heuristic", "messaging", "idle")
MOST_ROWS = 16
LARGEST_PLOTTED = 1e300
TOO_BRIEF = "<p>The search ended too soon to leave a history.</p>"

STYLE = """
.incumbent, .busy, .moved { --colour: var(--blue); }
.heuristic, .open { --colour: var(--green); }
.messaging { --colour: var(--orange); }
.idle { --colour: var(--grey); }
"""

OUTCOMES = {
    "optimal": "The search finished, and proved its result.",
    "infeasible": "The search finished, and proved that there is no solution.",
    "gap": "The search finished, and proved its result to within the gap.",
    "time_limit": "The search stopped at its time limit.",
    "node_limit": "The search stopped at its node limit.",
    "memory_limit": "The search stopped at its memory limit.",
    "interrupted": "A signal stopped the search.",
}


def report_page(result: Result[Any], title: str) -> str:
    """The summary, the course of the search and the load on the ranks. It needs no other file."""
    statistics = result.statistics
    sections = {
        "Incumbent and bound": _convergence(statistics),
        "Open nodes": _open_nodes(statistics),
        "Load on the ranks": _load(statistics.ranks),
        "Nodes moved between ranks": _transfers(statistics),
    }
    return page(title, OUTCOMES[result.status], _summary(result), sections, STYLE)


def _summary(result: Result[Any]) -> dict[str, str]:
    unit, unit_seconds = time_unit(result.seconds)
    resumed = f", {result.resumed_nodes:,} from earlier runs" if result.resumed_nodes else ""
    return {
        "Status": result.status.replace("_", " "),
        "Value": _number(result.value),
        "Bound": _number(result.bound),
        "Gap": "unknown" if result.gap == math.inf else f"{100 * float(result.gap):.3g}%",
        "Solutions": f"{len(result.solutions):,}",
        f"Nodes{resumed}": f"{result.nodes:,}",
        "Time": f"{result.seconds / unit_seconds:.4g} {unit}",
        "Ranks": f"{result.ranks:,}",
    }


def _number(value: float | None) -> str:
    if value is None:
        return "none"
    return f"{value:,}" if isinstance(value, int) else f"{float(value):,.12g}".replace("inf", "∞")


def _convergence(statistics: Statistics) -> str:
    if len(statistics.history) < 2:
        return TOO_BRIEF
    series = {
        "incumbent": _finite((moment.seconds, moment.value) for moment in statistics.history),
        "bound": _finite((moment.seconds, moment.bound) for moment in statistics.history),
    }
    if not any(series.values()):
        return "<p>There was no solution and no finite bound to draw.</p>"
    labels = {name: name if points else f"no finite {name}" for name, points in series.items()}
    return legend(labels) + step_chart(series)


def _open_nodes(statistics: Statistics) -> str:
    points = [(moment.seconds, moment.open_nodes) for moment in statistics.history]
    return TOO_BRIEF if len(points) < 2 else step_chart({"open": points}, counts=True)


def _finite(points: Iterable[tuple[float, float | None]]) -> list[Point]:
    return [(x, float(y)) for x, y in points if y is not None and abs(y) < LARGEST_PLOTTED]


def _load(ranks: Sequence[RankStatistics]) -> str:
    bars = [Bar(label, _shares(group), _mean_nodes(group)) for label, group in _rows(ranks)]
    overall = {name: f"{name} {share:.1%}" for name, share in _shares(ranks).items()}
    return legend(overall) + bar_chart(bars, "how the ranks spent their time")


def _rows(ranks: Sequence[RankStatistics]) -> Iterator[tuple[str, Sequence[RankStatistics]]]:
    """A row for each rank, or else for groups of them and for the extremes that those hide."""
    if len(ranks) <= MOST_ROWS:
        yield from ((f"{rank.role} {rank.rank}", [rank]) for rank in ranks)
        return
    if hubs := [rank for rank in ranks if rank.role == "hub"]:
        yield _count(len(hubs), "hub"), hubs
    workers = [rank for rank in ranks if rank.role != "hub"]
    size = math.ceil(len(workers) / MOST_ROWS)
    for group in (workers[start : start + size] for start in range(0, len(workers), size)):
        first, last = group[0].rank, group[-1].rank
        yield f"workers {first} to {last}" if first < last else f"worker {first}", group
    for label, pick in (("busiest", max), ("least busy", min)):
        extreme = pick(workers, key=lambda rank: rank.busy)
        yield f"{label}: {extreme.rank}", [extreme]


def _shares(ranks: Sequence[RankStatistics]) -> dict[str, float]:
    seconds = {name: sum(getattr(rank, name) for rank in ranks) for name in ACTIVITIES}
    total = sum(seconds.values())
    return {name: spent / total if total else 0.0 for name, spent in seconds.items()}


def _mean_nodes(ranks: Sequence[RankStatistics]) -> str:
    mean = round(sum(rank.nodes for rank in ranks) / len(ranks))
    return _count(mean, "node") + " each" * (len(ranks) > 1)


def _transfers(statistics: Statistics) -> str:
    moved = statistics.transfers
    if not (most := max(moved.values(), default=0)):
        return "<p>No node moved.</p>"
    bars = [
        Bar(name, {"moved": moved[name] / most}, _count(moved[name], "node"))
        for name in sorted(moved, key=moved.__getitem__, reverse=True)
    ]
    return bar_chart(bars, "nodes moved by each mechanism")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
