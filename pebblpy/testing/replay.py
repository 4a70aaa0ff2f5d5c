"""Expanding the same nodes in a new process, where strings hash otherwise and no state is kept.

The problem travels as a pickle through a pipe, as it does between ranks.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .expansion import Expansion
from .outcome import Outcome
from .walk import Visit, Walk, expander_for, shortened

MOST_NODES = 300
"""Of each walk."""

_UNPICKLABLE = pickle.PicklingError, TypeError, AttributeError, ValueError, RecursionError
_PROGRAM = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"import {__name__} as replay; replay.serve()"
)


class ReplayError(Exception):
    """Why another process could not follow. It says nothing against the problem."""


def frozen(value: Any) -> bytes:
    """A pickle of ``[value]`` that also holds the classes which a script or a notebook defines."""
    from joblib import wrap_non_picklable_objects

    with suppress(*_UNPICKLABLE):  # the plain form loads sooner, and joblib's fails on dimod
        if b"__main__" not in (plain := pickle.dumps([value])):
            return plain
    try:
        return pickle.dumps(wrap_non_picklable_objects([value], keep_wrapper=False))
    except _UNPICKLABLE as error:
        raise ReplayError(error) from None


def replayed(
    problem: bytes, walks: list[Walk], hash_seed: int, seconds: float
) -> Iterator[tuple[Walk, Visit, Outcome]]:
    """The other process's outcomes, parents first, for as long as it had time."""
    visits = [(walk, visit) for walk in walks for visit in _in_another_order(walk)]
    places = {visit: place for place, (_, visit) in enumerate(visits)}
    orders = [
        (walk.expander.witness.enumerating, v.parent and places[v.parent], v.number, v.incumbent)
        for walk, v in visits
    ]
    request = pickle.dumps(sys.path) + problem + frozen(orders)
    answers, failure = _ask(request, hash_seed, seconds)
    with suppress(EOFError, pickle.UnpicklingError):
        for walk, visit in visits:
            yield walk, visit, pickle.load(answers)
    if failure:
        raise ReplayError(failure)


def _in_another_order(walk: Walk) -> list[Visit]:
    """Level by level, and the last one first."""
    unhurried = walk.expanded[:-1] if walk.expander.hurried else walk.expanded
    return sorted(unhurried[:MOST_NODES], key=lambda visit: -len(visit.lineage()))[::-1]


def _ask(request: bytes, hash_seed: int, seconds: float) -> tuple[io.BytesIO, str]:
    """What the process answered, and its last words if it failed."""
    try:
        finished = subprocess.run(
            [sys.executable, "-c", _PROGRAM],
            input=request,
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            capture_output=True,
            timeout=min(seconds, 1e6),
        )
    except subprocess.TimeoutExpired as late:
        return io.BytesIO(late.stdout or b""), ""
    last_words = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return io.BytesIO(finished.stdout), (last_words or "it crashed") * bool(finished.returncode)


class _Text(str):
    """Stands for a value in a message."""

    __repr__ = str.__str__


def serve() -> None:
    """Nodes are made afresh from the root, so that their sets have this process's order."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # for whatever the problem prints
    (problem,), (orders,) = (pickle.load(sys.stdin.buffer) for _ in range(2))
    expanders = {enumerating: expander_for(problem, enumerating) for enumerating in (False, True)}
    done: list[Expansion] = []
    for enumerating, parent, number, incumbent in orders:
        expander = expanders[enumerating]
        node = expander.root() if parent is None else done[parent].children[number].node
        done.append(expander.expand(node, incumbent))
        pickle.dump(Outcome.of(expander, done[-1], lambda value: _Text(shortened(value))), answers)
        answers.flush()
