"""Line and bar charts as inline SVG. A series' name is its CSS class, which gives its colour."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

WIDTH, PLOT_HEIGHT, MARGIN = 840, 200, 12
ROW_HEIGHT = 22
LETTER_WIDTH = 7.5
TIME_UNITS = {"µs": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0}

Point = tuple[float, float]
Series = Mapping[str, Sequence[Point]]


class Bar(NamedTuple):
    label: str
    parts: Mapping[str, float]
    """Shares of the full width."""
    note: str


class Axis:
    """Maps a range, widened to round ticks, onto pixels."""

    def __init__(self, low: float, high: float, finest_step: float = 0.0) -> None:
        span = max(high - low if high - low > 1e-12 * abs(high) else abs(high) or 1.0, 1e-300)
        power = 10.0 ** math.floor(math.log10(span / 5))
        step = max(next(m * power for m in (1, 2, 5, 10, 20) if m * power >= span / 5), finest_step)
        first, last = math.floor(low / step), math.ceil(high / step)
        self.ticks = [step * multiple for multiple in range(first, max(last, first + 1) + 1)]

    def position(self, value: float, start: float, end: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + share * (end - start), 1)


def time_unit(seconds: float) -> tuple[str, float]:
    """The largest unit that the duration holds twice, and its length."""
    fitting = [unit for unit in TIME_UNITS.items() if seconds >= 2 * unit[1]]
    return fitting[-1] if fitting else ("µs", TIME_UNITS["µs"])


def legend(labels: Mapping[str, str]) -> str:
    entries = (f'<li class="{name}">{escape(label)}</li>' for name, label in labels.items())
    return f"<ul>{''.join(entries)}</ul>"


def step_chart(series: Series, *, counts: bool = False) -> str:
    """Values over seconds, each held until the next. Counts are whole and start at 0."""
    times, values = _coordinates(series)
    unit, unit_seconds = time_unit(max(times))
    across = Axis(0, max(times) / unit_seconds)
    up = Axis(0, max(values), finest_step=1) if counts else Axis(min(values), max(values))
    scaled = {name: [(x / unit_seconds, y) for x, y in points] for name, points in series.items()}
    return _plot(scaled, across, up, f"{{:g}} {unit}", _steps, "over time")


def point_chart(series: Series, tick: str, *, joined: bool = True) -> str:
    """Values over whole numbers, which `tick` formats: ``"round {:g}"``."""
    counts, values = _coordinates(series)
    across, up = Axis(0, max(counts), finest_step=1), Axis(min(values), max(values))
    return _plot(series, across, up, tick, _line if joined else _dots, "as a chart")


def bar_chart(bars: Sequence[Bar], description: str) -> str:
    """One horizontal stack a row, between its label and its note."""
    left = _room_for(bar.label for bar in bars)
    right = WIDTH - _room_for(bar.note for bar in bars)
    shapes = []
    for row, bar in enumerate(bars):
        x, middle = left, (row + 0.5) * ROW_HEIGHT
        shapes += [_text(left - 8, middle, bar.label, "end"), _text(WIDTH, middle, bar.note, "end")]
        for name, share in bar.parts.items():
            width = share * (right - left)
            place = f'x="{x:.1f}" y="{middle - 8}" width="{width:.1f}" height="16"'
            shapes.append(f'<rect class="{name}" {place}/>')
            x += width
    return _svg(len(bars) * ROW_HEIGHT, description, shapes)


def _coordinates(series: Series) -> tuple[Sequence[float], Sequence[float]]:
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    return xs, ys


def _plot(
    series: Series,
    across: Axis,
    up: Axis,
    tick_format: str,
    draw: Callable[[Sequence[Point]], str],
    description: str,
) -> str:
    labels = [f"{tick:,.15g}" for tick in up.ticks]
    left, right = max(_room_for(labels), 72), WIDTH - 3 * MARGIN
    top, bottom = MARGIN, MARGIN + PLOT_HEIGHT

    def place(x: float, y: float) -> Point:
        return across.position(x, left, right), up.position(y, bottom, top)

    shapes = []
    for tick, label in zip(up.ticks, labels, strict=True):
        y = up.position(tick, bottom, top)
        shapes.append(f'<line x1="{left}" x2="{right}" y1="{y}" y2="{y}"/>')
        shapes.append(_text(left - 8, y, label, "end"))
    for tick in across.ticks:
        x = across.position(tick, left, right)
        shapes.append(_text(x, bottom + 18, tick_format.format(tick), "middle"))
    for name, points in series.items():
        if points:
            shapes.append(f'<g class="{name}">{draw([place(*point) for point in points])}</g>')
    return _svg(bottom + 30, f"{' and '.join(series)} {description}", shapes)


def _steps(points: Sequence[Point]) -> str:
    """With a dot at the end, which is all there is to see of a single point."""
    (first_x, first_y), (last_x, last_y) = points[0], points[-1]
    moves = "".join(f"H{x}V{y}" for x, y in dict.fromkeys(points[1:-1]))
    return f'<path d="M{first_x} {first_y}{moves}H{last_x}V{last_y}"/>{_dots(points[-1:])}'


def _line(points: Sequence[Point]) -> str:
    corners = "L".join(f"{x} {y}" for x, y in dict.fromkeys(points))
    return f'<path d="M{corners}"/>{_dots(points[-1:])}'


def _dots(points: Sequence[Point]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="4"/>' for x, y in points)


def _room_for(labels: Iterable[str]) -> float:
    return LETTER_WIDTH * max(map(len, labels)) + MARGIN


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(height: float, description: str, shapes: Iterable[str]) -> str:
    label = f'role="img" aria-label="{escape(description)}"'
    return f'<svg viewBox="0 0 {WIDTH} {height}" {label}>{"".join(shapes)}</svg>'
