"""What the benchmarks share: where the public data lies, and tables in Markdown."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pebblpy

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"

T = TypeVar("T")
Row = Sequence[object]


def print_table(header: Iterable[str], rows: Iterable[Row]) -> None:
    """Each row is printed as soon as it has been measured. A short one gets empty cells."""
    names = list(header)
    print("|", " | ".join(names), "|")
    print("|" + "---|" * len(names))
    for row in rows:
        print("|", " | ".join([*map(str, row), *[""] * (len(names) - len(row))]), "|", flush=True)
    print()


def verdict(target: str, met: bool) -> str:
    return f"{target}, {'met' if met else '**missed**'}"


def timed(function: Callable[..., T], *arguments: Any, **keywords: Any) -> tuple[float, T]:
    """The seconds of a call, without compilation, and its result."""
    started = pebblpy.clock()
    result = function(*arguments, **keywords)
    return pebblpy.clock() - started, result
