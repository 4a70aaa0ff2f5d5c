"""Instances from the user's files, with targets from a table."""

import csv
import io
import math
from collections.abc import Sequence
from pathlib import PurePath

from pebblpy import InputError
from pebblpy.files import PathLike, read_text

from ..problems.files import read_formulation
from ..problems.xorsat import Xorsat
from .studies import Instance


def read_instances(
    kind: str, paths: Sequence[PathLike], targets: PathLike | None = None
) -> list[Instance]:
    """`targets` is a CSV table with the columns file and value. XORSAT's default target is 0."""
    known = _read_targets(targets) if targets else {}
    instances = []
    for path in paths:
        problem = read_formulation(kind, path)
        if isinstance(problem, Xorsat):
            size = problem.size + len(problem.clauses)
        else:
            size = problem.graph.size if hasattr(problem, "graph") else len(problem.model())
        values = known.get(_stem(path), {problem.bound} if not targets else set())
        if len(values) != 1:
            raise InputError(f"{targets}: it needs one value for {_stem(path)}, not {len(values)}")
        instances.append(Instance(str(path), size, problem, *values))
    return instances


def _read_targets(path: PathLike) -> dict[str, set[float | None]]:
    rows = csv.reader(io.StringIO(read_text(path)), skipinitialspace=True)
    targets: dict[str, set[float | None]] = {}
    try:
        filled = (row for row in rows if "".join(row).strip())
        columns = [name.strip().lower() for name in next(filled)]
        file, value = columns.index("file"), columns.index("value")
        for row in filled:
            if len(row) != len(columns) or not math.isfinite(float(row[value])):
                raise ValueError
            targets.setdefault(_stem(row[file].strip()), set()).add(float(row[value]))
    except (StopIteration, ValueError, csv.Error):
        raise InputError(
            f"{path}, line {max(rows.line_num, 1)}: expected a table with commas, whose header "
            "has the columns file and value, and whose values are finite numbers"
        ) from None
    return targets


def _stem(path: PathLike) -> str:
    return PurePath(path).name.removesuffix(".gz")
