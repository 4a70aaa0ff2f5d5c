"""From KIND and the names of solvers to the family that can time them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pebblpy
from pebblpy import InputError

from .. import kinds
from ..factories import import_factory
from ..instance_options import as_flags

if TYPE_CHECKING:
    from ...hardness import Family

ANNEALED_ONLY = ("modularity", "xorsat")
KINDS = f"sat, {', '.join(ANNEALED_ONLY)}, {kinds.CHOICES}"


def family_for(
    kind: str,
    solvers: Sequence[str],
    targets: Path | None = None,
    files: Sequence[str] = (),
    **layout: Any,
) -> "Family":
    """A kind that has both exact search and annealers gets the annealers only if one is named."""
    from ... import hardness

    name = kind.lower()
    names_annealer = any(solver.partition(":")[0] != "exact" for solver in solvers)
    if name in ANNEALED_ONLY or (name in kinds.BINARY_KINDS and names_annealer):
        from ...anneal.tts.files import read_targets

        return hardness.Annealers(name, read_targets(targets, files) if targets else {}, layout)
    if targets:
        raise InputError("--targets is for annealers; name one with --solver")
    if name == "sat":
        if layout:
            raise InputError(f"sat takes no {as_flags(layout)[0]}")
        return hardness.SatSolvers()
    if name not in ("mma", "knapsack", *kinds.BINARY_KINDS) and ".py:" not in kind:
        raise InputError(f"KIND must be {KINDS}, not {kind!r}")
    file, _, function = kind.rpartition(":")
    factory = import_factory(Path(file), function) if file else None
    return hardness.ExactSearch(partial(_problem, kind, layout), Path(name).name, factory)


def _problem(
    kind: str,
    layout: dict[str, Any],
    path: str,
    method: Any = None,
    max_degree: Any = None,
    heuristic: Any = None,
) -> pebblpy.BaseProblem[Any]:
    if method not in (None, "dominance", "published"):
        raise InputError(f"the method must be dominance or published, not {method!r}")
    if max_degree is not None and not (isinstance(max_degree, int) and max_degree >= 0):
        raise InputError(f"max_degree must be a whole number, not {max_degree!r}")
    finder = None if heuristic is None else str(heuristic)
    return kinds.load(kind, [path], method, max_degree, heuristic=finder, **layout).problem
