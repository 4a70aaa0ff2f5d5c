"""Instances from the user's files, with targets from a table."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from pebblpy import InputError
from pebblpy.files import PathLike, read_text, unpacked_name

from ..problems.files import read_formulation
from ..problems.formulation import Formulation
from ..problems.xorsat import Xorsat
from .studies import Instance

HEADER = re.compile(r"^.*\bvalue\b.*", re.IGNORECASE | re.MULTILINE)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def read_instances(
    kind: str, paths: Sequence[PathLike], targets: PathLike | None = None, **layout: Any
) -> list[Instance]:
    """Without a table of `targets`, each has its bound, if any, as its target.

    `layout` goes to `read_formulation`.
    """
    known = read_targets(targets, paths) if targets else {}
    problems = {str(path): read_formulation(kind, path, **layout) for path in paths}
    return [
        Instance(name, _size(problem), problem, known.get(name, problem.bound))
        for name, problem in problems.items()
    ]


def read_targets(table: PathLike, paths: Sequence[PathLike]) -> dict[str, float]:
    """Each path's value in a CSV table, where it may be listed by its name alone."""
    by_path, by_name = defaultdict(set), defaultdict(set)
    for file, value in _rows(table):
        by_path[PurePath(file)].add(value)
        by_name[unpacked_name(file)].add(value)
    targets = {}
    for path in paths:
        values = by_path[PurePath(path)] or by_name[unpacked_name(path)]
        if len(values) != 1:
            raise InputError(
                f"{table}: it needs one value for {unpacked_name(path)}, not {len(values)}"
            )
        [targets[str(path)]] = values
    return targets


def _rows(table: PathLike) -> Iterator[tuple[str, float]]:
    """The rows below the line that names the columns. Any title above it is skipped."""
    text = read_text(table)
    header = next((line for line in HEADER.finditer(text) if _columns(line[0])), None)
    if header is None:
        raise InputError(f"{table}: expected a CSV table, with the columns file and value")
    separator, columns = _separator(header[0]), _columns(header[0])
    file, value = columns.index("file"), columns.index("value")
    rows = csv.reader(io.StringIO(text[header.end() :]), delimiter=separator, skipinitialspace=True)
    try:
        for row in rows:
            if not "".join(row).strip():
                continue
            if len(row) < len(columns) or "".join(row[len(columns) :]).strip():
                raise ValueError(f"{len(row)} cells, but the table has {len(columns)} columns")
            yield row[file].strip().replace("\\", "/"), _number(row[value].strip(), separator)
    except (ValueError, csv.Error) as error:
        line = text.count("\n", 0, header.start()) + rows.line_num
        raise InputError(f"{table}, line {line}: {error}") from None


def _separator(header: str) -> str:
    return max(",;\t", key=header.count)


def _columns(line: str) -> list[str]:
    """The names in a header, and none if this line is not one."""
    bare = re.sub(r'"[^"]*"', lambda cell: re.sub('[",;\t]', "", cell[0]), line)
    names = [cell.strip() for cell in bare.lower().rstrip(",;\t ").split(_separator(line))]
    return names if names.count("file") == names.count("value") == 1 else []


def _number(cell: str, separator: str) -> float:
    """Semicolons come from countries where 1.234 is over a thousand."""
    if (grouped := GROUPED.fullmatch(cell)) and (grouped[1] == "," or separator == ";"):
        raise ValueError(
            f"{cell!r} can be read in two ways; write thousands with no mark, "
            "and decimals with a fourth digit"
        )
    with suppress(ValueError):
        if math.isfinite(value := float(cell.replace(",", "."))):
            return value
    raise ValueError(f"the value {cell!r} is not a finite number")


def _size(problem: Formulation[Any]) -> int:
    if isinstance(problem, Xorsat):
        return problem.size + len(problem.clauses)
    return problem.graph.size if hasattr(problem, "graph") else len(problem.model())
