"""What both kinds of fit work with, and what they give back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pebblpy

from ..anneal.finders.finder import Finder
from .examples import Examples, Votes
from .journal import Journal
from .result import Account, PathPoint, Round, Status
from .settings import Settings
from .team import Team

Progress = Callable[[Round | PathPoint], None]


@dataclass(frozen=True)
class Job:
    """Every rank has one. Only rank 0's has a journal that saves, and reports progress."""

    examples: Examples
    settings: Settings
    team: Team
    deadline: float
    journal: Journal
    progress: Progress
    finder: Finder | None = None
    """One for all the searches, so that a paid service's cap, or its failure, holds for all."""

    def reason_to_stop(self) -> Status | None:
        return reason_to_stop(self.deadline)


class Outcome(NamedTuple):
    votes: list[Votes]
    """For each class. With two, the second has all the rules."""
    log_odds_per_point: float
    account: Account
    remedy: str
    """What to do if the model turns out constant."""


def reason_to_stop(deadline: float) -> Status | None:
    if pebblpy.signalled():
        return "interrupted"
    return "time_limit" if pebblpy.clock() >= deadline else None
