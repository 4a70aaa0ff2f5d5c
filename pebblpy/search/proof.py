"""What a search has proved: its true bound, and the status that this earns."""

import math
from numbers import Rational

from ..result import Status
from .repository import Repository

NEGLIGIBLE = 1e-9
"""`optimal` may rest on rounding, or on a tolerance of ours, up to this share of the answer."""


def true_bound(repository: Repository, elsewhere: float) -> float:
    """A cost that no solution is below, given one for all that the repository has not seen."""
    bound = min(repository.closed_bound, elsewhere)
    return min(bound - repository.rounding_error(bound), repository.given_cutoff)


def final_status(repository: Repository, forgone: float) -> Status:
    """For a search with no open node, from the least bound that any rank has discarded."""
    if repository.best < math.inf:
        return "gap" if _falls_short(repository, forgone, repository.best) else "optimal"
    cutoff = repository.given_cutoff
    in_doubt = true_bound(repository, forgone) < cutoff < math.inf
    return "gap" if in_doubt and _falls_short(repository, forgone, cutoff) else "infeasible"


def _falls_short(repository: Repository, forgone: float, answer: float) -> bool:
    if (error := repository.rounding_error(answer)) and error > NEGLIGIBLE * abs(answer):
        return True
    if forgone >= repository.below or forgone >= answer:
        return False
    if repository.gap:
        return True
    # A compiled step rounds in its own way, and an earlier run may have had a wider tolerance.
    tolerance, shortfall = repository.tolerance(answer), answer - forgone
    if isinstance(answer, Rational) and not tolerance and shortfall >= 1:
        return True
    return shortfall > tolerance + NEGLIGIBLE * (abs(answer) + tolerance)
