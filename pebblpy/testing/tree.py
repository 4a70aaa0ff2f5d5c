"""The top of a depth-first search, as text or as a drawing."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any, Literal, NamedTuple

from ..files import PathLike, write_text
from ..problem import BaseProblem
from .bounds import beats
from .walk import Visit, Walk, expander_for, shortened

Fate = Literal["branched", "leaf", "pruned", "open"]

LABEL_LENGTH = 60
ROW, INDENT, LETTER = 22, 20, 7.9
"""In pixels."""
COLOURS = {"branched": "#2563eb", "leaf": "#334155", "pruned": "#dc2626", "open": "#ffffff"}
IMPROVES = "#15803d"


class Row(NamedTuple):
    depth: int
    node: Any
    bound: float | None
    improves_to: float | None
    """The value of a better solution than the search had before."""
    fate: Fate

    def remarks(self) -> str:
        remarks = [] if self.bound is None else [f"bound {_number(self.bound)}"]
        remarks += [] if self.improves_to is None else [f"finds {_number(self.improves_to)}"]
        return ", ".join(remarks + [self.fate] * (self.fate in ("pruned", "open")))


@dataclass(frozen=True)
class SearchTree:
    """Print it, save it with `draw`, or show it in a notebook."""

    rows: tuple[Row, ...]
    """In the order of the search."""

    def __str__(self) -> str:
        lines, later_sibling = [], self._later_siblings()
        stems: list[str] = []
        for row, continues in zip(self.rows, later_sibling, strict=True):
            del stems[max(row.depth - 1, 0) :]
            twig = ("|- " if continues else "`- ") * (row.depth > 0)
            label = shortened(row.node, LABEL_LENGTH)
            lines.append(f"{''.join(stems)}{twig}{label}  {row.remarks()}".rstrip())
            stems += ["|  " if continues else "   "] * (row.depth > 0)
        return "\n".join(lines)

    def draw(self, path: PathLike) -> None:
        """Save it as an SVG file."""
        write_text(path, self._repr_svg_())

    def _repr_svg_(self) -> str:
        edges, marks, width = [], [], 0.0
        latest_y = {}
        for place, row in enumerate(self.rows):
            x, y = INDENT * (row.depth + 1), ROW * (place + 1)
            latest_y[row.depth] = y
            if row.depth:
                edges.append(f"M{x - INDENT} {latest_y[row.depth - 1]}V{y}H{x}")
            label, remarks = shortened(row.node, LABEL_LENGTH), row.remarks()
            fill = COLOURS[row.fate] if row.improves_to is None else IMPROVES
            ink = "#64748b" if row.fate == "open" else fill
            marks.append(
                f"<g><title>{escape(shortened(row.node))}</title>"
                f'<circle cx="{x}" cy="{y}" r="5" fill="{fill}" stroke="{ink}"/>'
                f'<text x="{x + 10}" y="{y + 4}">{escape(label)}'
                f'<tspan dx="10" fill="{ink}">{remarks}</tspan></text></g>'
            )
            width = max(width, x + 30 + LETTER * len(label + remarks))
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" '
                f'height="{ROW * (len(self.rows) + 1)}" font-family="monospace" font-size="13">',
                '<rect width="100%" height="100%" fill="white"/>',
                f'<path d="{"".join(edges)}" fill="none" stroke="#94a3b8"/>',
                *marks,
                "</svg>\n",
            ]
        )

    def _later_siblings(self) -> list[bool]:
        """For each row, whether it has one."""
        answers, depths_below = [], set[int]()
        for row in reversed(self.rows):
            answers.append(row.depth in depths_below)
            depths_below = {depth for depth in depths_below if depth < row.depth} | {row.depth}
        return answers[::-1]


def search_tree(problem: BaseProblem[Any], node_limit: int = 50) -> SearchTree:
    """The first nodes of a depth-first search for the optimum, with their bounds and fates."""
    walk = Walk(expander_for(problem, enumerating=False))
    list(islice(walk, node_limit))
    return SearchTree(tuple(_rows(walk)))


def _rows(walk: Walk) -> Iterator[Row]:
    witness, still_open = walk.expander.witness, set(walk.open)
    stack = [(walk.root, 0)]
    while stack:
        visit, depth = stack.pop()
        stack += [(child, depth + 1) for child in reversed(visit.children)]
        values = [found.value for found in visit.expansion.solutions] if visit.expansion else []
        best = min(values, key=lambda value: witness.sign * value, default=None)
        if best is not None and visit.incumbent and not beats(witness, best, visit.incumbent.value):
            best = None
        fate = "open" if visit in still_open else _fate(walk, visit)
        yield Row(depth, visit.node, visit.bound, best, fate)


def _fate(walk: Walk, visit: Visit) -> Fate:
    if visit.children:
        return "branched"
    return "pruned" if not visit.expansion or walk.is_pruned(visit) else "leaf"


def _number(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{float(value):.10g}"
