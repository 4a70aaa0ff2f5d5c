"""`check_problem`: does a problem keep the rules that the engine relies on?"""

import math
import random
from dataclasses import dataclass
from typing import Any

from ..clock import clock
from ..errors import ProblemError
from ..parallel.exchange import exchanges_data
from ..problem import BaseProblem, DivisibleProblem, Problem
from ..units import parse_duration
from .bounds import BoundAudit, beats
from .expansion import Expander
from .plain import PlainExpander
from .repeats import Repeats
from .replay import ReplayError, frozen, replayed
from .walk import Visit, Walk, expander_for, naming, shortened

START_UP_SECONDS = 5.0
"""What the other processes together may take beyond the time limit, for their imports."""


@dataclass(frozen=True)
class Coverage:
    """How much a check that passed has seen."""

    nodes: int
    solutions: int
    whole_tree: bool
    """Whether it saw every node, and so tried every bound against every solution."""
    replayed_nodes: int
    """How many nodes another process has expanded too."""
    omission: str
    """What it had to leave out and why, if anything."""

    def __str__(self) -> str:
        extent = "the whole tree" if self.whole_tree else "a part of the tree"
        replays = f", {self.replayed_nodes:,} of them in another process too"
        return (
            f"No fault in {extent}: {self.solutions:,} solutions at {self.nodes:,} nodes"
            f"{replays * bool(self.replayed_nodes)}. {self.omission}"
        ).strip()


def check_problem(
    problem: BaseProblem[Any],
    *,
    time_limit: float | str = 5.0,
    node_limit: int = 10_000,
    processes: int = 6,
    seed: int = 0,
) -> Coverage:
    """Raise a `ProblemError` that names a node where the problem breaks a rule.

    It walks the tree twice: as an enumeration that prunes nothing, and as a plain solve. Each
    walk ends after `node_limit` nodes or a third of `time_limit`. In the last third, up to
    `processes` new processes, one after another, repeat some of a Python problem's nodes.
    """
    seconds = parse_duration(time_limit) / 3
    expanders = [expander_for(problem, enumerating) for enumerating in (True, False)]
    problem.warm_up()
    # A problem that exchanges data learns as it goes, and only ramp-up needs ranks to agree.
    repeatable = isinstance(problem, DivisibleProblem) or not exchanges_data(problem)
    elsewhere = _OtherProcesses(problem, processes * (repeatable and isinstance(problem, Problem)))

    def checked_walk(expander: Expander) -> Walk:
        expander.deadline = clock() + seconds
        walk = Walk(expander, random.Random(seed))
        for visit in walk:
            _check_node(walk, visit, repeatable)
            if len(walk.expanded) >= node_limit or clock() >= expander.deadline:
                break
        return walk

    unpruned = checked_walk(expanders[0])
    BoundAudit(unpruned).conclude()
    pruned = checked_walk(expanders[1])
    _check_optimum(unpruned, pruned)
    elsewhere.check([unpruned, pruned], seconds)
    visits = unpruned.expanded + pruned.expanded
    return Coverage(
        nodes=len(visits),
        solutions=sum(len(visit.expansion.solutions) for visit in visits if visit.expansion),
        whole_tree=not unpruned.open and not pruned.open,
        replayed_nodes=len(elsewhere.visits),
        omission=elsewhere.omission if repeatable else "With exchange(), ranks may differ.",
    )


def _check_node(walk: Walk, visit: Visit, repeatable: bool) -> None:
    expander: Any = walk.expander
    try:
        with naming(visit):
            repeats = Repeats(expander, visit)
            repeats.check_identities()
            if repeatable:
                repeats.check_ranks()
            if isinstance(expander, PlainExpander):
                repeats.check_packing(expander, repeatable)
            elif repeatable and expander.witness.enumerating:
                repeats.check_hints(expander, stranger=walk.expanded[len(walk.expanded) // 2])
    except ProblemError:
        if not expander.hurried:
            raise


def _check_optimum(unpruned: Walk, pruned: Walk) -> None:
    """A search for one optimum may drop dominated solutions, but not all of the best."""
    witness = pruned.expander.witness
    proved = pruned.best.value if pruned.best else witness.value(math.inf)
    if not pruned.open and unpruned.best and beats(witness, unpruned.best.value, proved):
        raise ProblemError(
            f"a bound or a rule that prunes is invalid: a plain solve ends with the value {proved},"
            f" and misses {shortened(unpruned.best.solution)}, with the value "
            f"{unpruned.best.value}\n  at {unpruned.best_at}"
        )


class _OtherProcesses:
    """There are several, since two strings keep their order in half of all processes."""

    def __init__(self, problem: BaseProblem[Any], count: int) -> None:
        self.visits: set[Visit] = set()
        self.omission = ""
        self._count = count
        try:
            self._untouched = frozen(problem) if count else b""
        except ReplayError as error:
            self._give_up(error)

    def check(self, walks: list[Walk], seconds: float) -> None:
        deadline = clock() + seconds + START_UP_SECONDS
        try:
            for hash_seed in range(1, self._count + 1):
                if (seconds_left := deadline - clock()) > 0:
                    self._check_in_one(walks, hash_seed, seconds_left)
        except ReplayError as error:
            self._give_up(error)

    def _check_in_one(self, walks: list[Walk], hash_seed: int, seconds: float) -> None:
        cause = "in another process. Sort a set of strings before use, and keep no state"
        for walk, visit, outcome in replayed(self._untouched, walks, hash_seed, seconds):
            with naming(visit):
                Repeats(walk.expander, visit).expect(outcome, cause)
            self.visits.add(visit)

    def _give_up(self, error: ReplayError) -> None:
        self._count, self.omission = 0, f"Another process could not take part: {error}."
