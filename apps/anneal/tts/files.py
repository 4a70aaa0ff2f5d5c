"""Instances from the user's files, with targets from a table."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from pebblpy import InputError
from pebblpy.files import PathLike, read_text

from ..problems.files import read_formulation
from ..problems.formulation import Formulation
from ..problems.xorsat import Xorsat
from .studies import Instance


def read_instances(
    kind: str, paths: Sequence[PathLike], targets: PathLike | None = None
) -> list[Instance]:
    """Without a table of `targets`, each has its bound, if any, as its target."""
    known = read_targets(targets, paths) if targets else {}
    problems = {str(path): read_formulation(kind, path) for path in paths}
    return [
        Instance(name, _size(problem), problem, known.get(name, problem.bound))
        for name, problem in problems.items()
    ]


def read_targets(table: PathLike, paths: Sequence[PathLike]) -> dict[str, float]:
    """Each path's value in a CSV table, where it may be listed by its name alone."""
    by_path, by_name = defaultdict(set), defaultdict(set)
    for file, value in _rows(table):
        by_path[PurePath(file)].add(value)
        by_name[_name(file)].add(value)
    targets = {}
    for path in paths:
        values = by_path[PurePath(path)] or by_name[_name(path)]
        if len(values) != 1:
            raise InputError(f"{table}: it needs one value for {_name(path)}, not {len(values)}")
        [targets[str(path)]] = values
    return targets


def _rows(table: PathLike) -> Iterator[tuple[str, float]]:
    text = read_text(table)
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        filled = (row for row in rows if "".join(row).strip())
        columns = [name.strip().lower() for name in next(filled)]
        file, value = columns.index("file"), columns.index("value")
        for row in filled:
            if len(row) != len(columns) or not math.isfinite(float(row[value])):
                raise ValueError
            yield row[file].strip(), float(row[value])
    except (StopIteration, ValueError, csv.Error):
        raise InputError(
            f"{table}, line {max(rows.line_num, 1)}: expected a CSV table, whose header "
            "has the columns file and value, and whose values are finite numbers"
        ) from None


def _name(path: PathLike) -> str:
    return PurePath(path).name.removesuffix(".gz")


def _size(problem: Formulation[Any]) -> int:
    if isinstance(problem, Xorsat):
        return problem.size + len(problem.clauses)
    return problem.graph.size if hasattr(problem, "graph") else len(problem.model())
