"""Textbook LPBoost: rank 0 runs the LP and the heuristic, and the whole team prices exactly."""

import math

import numpy as np

from pebblpy import InputError, clock

from .boosting import MAX_GAP, Boosting, Budget
from .examples import Examples, Votes
from .job import Job, Outcome
from .result import Account
from .validation import Scored, calibrate

NU_PER_MINORITY_SHARE = 0.7
"""From twice the rarer class's share upwards, the LP gives that class up."""
HEURISTIC_SHARE = 0.8
"""The part of a time limit after which a fit turns to its bound."""


def fit_plain(job: Job) -> Outcome:
    if (classes := job.examples.classes) > 2:
        raise InputError(f"plain LPBoost needs two classes, not {classes}; drop --plain to refit")
    if not job.examples.fits_engine:
        raise InputError("the table has too many columns for plain LPBoost; drop --plain to refit")
    team = job.team
    boosting: Boosting

    def start() -> None:
        nonlocal boosting
        boosting = _start(job)

    team.on_root(start)
    while search := team.on_root(lambda: boosting.next_search()):
        result = search.run(
            job.finder,
            workers=team.workers,
            comm=team.comm,
            checkpoint_every=job.journal.every,
            progress=lambda moment: boosting.watch_search(moment),
        )
        if team.is_root:
            boosting.finish_search(result)
    return team.on_root(lambda: _outcome(job, boosting))


def _start(job: Job) -> Boosting:
    settings, now = job.settings, clock()
    # A run that can be resumed is better spent on the objective.
    exact_from = math.inf if job.journal.folder else now + HEURISTIC_SHARE * (job.deadline - now)
    budget = Budget(nodes=settings.node_limit, deadline=job.deadline, exact_from=exact_from)
    nu = settings.nu or NU_PER_MINORITY_SHARE * job.examples.minority_share(1)
    return Boosting(job.examples, 1, nu, settings.max_degree, budget, job.progress, job.journal)


def _outcome(job: Job, boosting: Boosting) -> Outcome:
    examples, settings = job.examples, job.settings
    uncapped, had_margin = boosting.votes, boosting.state.objective > MAX_GAP
    if settings.max_rules:
        boosting.shrink(settings.max_rules)
    assert boosting.stop
    lp = boosting.state
    votes: list[Votes] = [{(): 0.0}, boosting.votes]
    remedy = _remedy(job, boosting)
    if settings.max_rules and had_margin and lp.objective <= MAX_GAP:
        # So few rules have no margin, and then the LP is as happy with none at all.
        votes[1] = _heaviest(uncapped, settings.max_rules, examples)
        remedy = "raise --max-rules, or drop --plain"
    scope = f" of up to {settings.max_degree} conditions" if settings.max_degree else ""
    proof = f"No weighting of rules{scope} on these thresholds has an objective above the bound."
    account = Account(boosting.stop, proof, lp.searches, lp.nodes, (*boosting.history,), lp, ())
    return Outcome(votes, _log_odds_per_point(Scored.of(examples, votes)), account, remedy)


def _heaviest(votes: Votes, count: int, examples: Examples) -> Votes:
    """The heaviest rules, under the intercept that classifies the most examples rightly."""
    rules = sorted(filter(None, votes), key=lambda rule: -abs(votes[rule]))[:count]
    kept: Votes = {(): 0.0} | {rule: votes[rule] for rule in rules}
    levels, level_of = np.unique(examples.scores([kept])[0].round(9), return_inverse=True)
    signed = np.where(examples.labels == 1, examples.weights, -examples.weights)
    positive_below = np.append(0, np.bincount(level_of, signed).cumsum())
    edges = np.r_[levels[0] - 1, levels, levels[-1] + 1]
    cut = int(positive_below.argmin())
    return kept | {(): -float(edges[cut] + edges[cut + 1]) / 2}


def _log_odds_per_point(scored: Scored) -> float:
    spread = float(np.abs(scored.scores).mean()) or 1.0
    return calibrate(scored._replace(scores=scored.scores / spread), shifting=False).scale / spread


def _remedy(job: Job, boosting: Boosting) -> str:
    if boosting.state.objective <= MAX_GAP:
        return "raise --nu, or drop --plain"
    return f"lower --nu below the rarer class's share, {job.examples.minority_share(1):.3g}"
