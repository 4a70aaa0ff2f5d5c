"""The default fit: seed rules from the LP, follow a path of penalties, and choose by validation.

Each step of the path advances the model of all rows and that of each fold. These tasks depend on
nothing but their input, so the result is the same however the team shares them.
"""

import math
from dataclasses import dataclass, field

from .examples import Votes
from .folds import FOLDS, Fold
from .job import Job, Outcome
from .learner import Learner, Polished
from .path import Path, Step
from .penalty import Penalty
from .result import Account, Status
from .seeding import Seeds, find_seeds
from .validation import Calibration, Scored

PRICING_WORK = 2.5e9
"""Nodes times examples times features, over all exact searches of a fit."""
SEEDING_SHARE = 0.2
"""The part of the nodes that the LP may use."""
WEIGHT_DECIMALS = 2


@dataclass
class State:
    """All that a checkpoint holds."""

    seeds: dict[int, Seeds] | None = None
    path: Path = field(default_factory=Path)
    polished: Polished | None = None


def fit_by_validation(job: Job, folds: list[Fold]) -> Outcome:
    return _Selection(job, folds).run()


class _Selection:
    """All ranks keep the same state."""

    def __init__(self, job: Job, folds: list[Fold]) -> None:
        self.job, self.examples, self.team = job, job.examples, job.team
        self.learners = [Learner(job, self.examples), *(Learner(job, f.training) for f in folds)]
        self.judges = [self.examples, *(fold.held_out for fold in folds)]
        totals = self.examples.class_totals
        self.prior: list[Votes] = [{(): math.log(total / totals[0])} for total in totals]
        saved = self.team.on_root(lambda: job.journal.saved)
        self.state: State = saved or State()
        self.stop: Status | None = None
        self.cut_short: Step | None = None

    def run(self) -> Outcome:
        while len(self.examples.ranges) and not (self.state.polished or self.stop):
            if self.state.seeds is None:
                self._seed()
            elif upcoming := self.state.path.upcoming(self.examples, self.job.settings.max_rules):
                self._advance(*upcoming)
            else:
                self._polish()
            self.job.journal.save_if_due(lambda: self.state)
        if self.job.journal.save(lambda: self.state) and self.state.polished:
            self.job.journal.forget_searches()
        return self._outcome()

    def _was_stopped(self) -> bool:
        """Work that a limit cut short is not kept, so that resuming does not change the model."""
        self.stop = next(filter(None, self.team.on_each_rank(self.job.reason_to_stop)), None)
        return self.stop is not None

    def _seed(self) -> None:
        classes = self.examples.scored_classes
        nodes = int(SEEDING_SHARE * self._nodes / len(classes))
        seeds = self.team.map(lambda label: find_seeds(self.job, label, nodes), classes)
        if not self._was_stopped():
            self.state.seeds = dict(zip(classes, seeds, strict=True))

    def _advance(self, penalty: Penalty, origin: Step | None) -> None:
        path = self.state.path
        seeds = {label: each.rules for label, each in (self.state.seeds or {}).items()}
        # Noise grows with the root of the rows. The seeds saw every row, so no fold gets them.
        on_fold = penalty._replace(strength=penalty.strength * math.sqrt(1 - 1 / FOLDS))

        def advance(index: int) -> tuple[list[Votes], Scored]:
            start = origin.models[index] if origin else self.prior
            own_penalty, own_seeds = (on_fold, {}) if index else (penalty, seeds)
            votes = self.learners[index].advance(start, len(path), own_penalty, own_seeds)
            return votes, Scored.of(self.judges[index], votes)

        models, scored = zip(*self.team.map(advance, range(len(self.learners))), strict=True)
        step = Step.judged(penalty, list(models), list(scored))
        if self._was_stopped():
            self.cut_short = step
        else:
            path.add(step)
            with self.job.journal.saving_on_error(lambda: self.state):
                self.job.progress(step.point)

    def _polish(self) -> None:
        step, learner = self.state.path.chosen, self.learners[0]
        budget = self._nodes - sum(each.nodes for each in self._seeds)
        self.job.journal.save(lambda: self.state)
        polished = self.team.on_root(lambda: learner.polish(step.models[0], step.penalty, budget))
        if not self._was_stopped():
            self.state.polished = polished

    @property
    def _nodes(self) -> int:
        """The budget for exact pricing."""
        examples, limit = self.examples, self.job.settings.node_limit
        affordable = int(PRICING_WORK / (max(len(examples), 500) * max(len(examples.ranges), 50)))
        return (affordable if limit is None else limit) if examples.fits_engine else 0

    @property
    def _seeds(self) -> list[Seeds]:
        return list((self.state.seeds or {}).values())

    def _outcome(self) -> Outcome:
        path, seeds = self.state.path, self._seeds
        step = path.chosen if path else self.cut_short
        unpolished = Polished(step.models[0] if step else self.prior, False, 0, 0)
        polished = self.state.polished or unpolished
        account = Account(
            self.stop or "complete",
            _proof(polished, self.job.settings.max_degree),
            searches=polished.searches + sum(each.searches for each in seeds),
            nodes=polished.nodes + sum(each.nodes for each in seeds),
            history=tuple(seeds[-1].history) if seeds else (),
            lp=None,
            path=path.points,
        )
        calibration = step.calibration if step else Calibration.none(self.examples.classes)
        remedy = "no rule held up in validation"
        return Outcome(_final_votes(polished.votes, calibration), 1.0, account, remedy)


def _final_votes(votes: list[Votes], calibration: Calibration) -> list[Votes]:
    """Calibrated and rounded, with the first class's intercept moved to 0."""
    scale, shifts = calibration
    scaled = [{rule: scale * weight for rule, weight in each.items()} for each in votes]
    first = scaled[0][()] + shifts[0]
    for each, shift in zip(scaled, shifts, strict=True):
        each[()] += shift - first
    return [{r: round(float(w), WEIGHT_DECIMALS) for r, w in each.items()} for each in scaled]


def _proof(polished: Polished, max_degree: int | None) -> str:
    scope = f" of up to {max_degree} conditions" if max_degree else ""
    pricing = (
        f"Exact search found the rules{scope} that agree best with the residuals, and none helps."
        if polished.is_exact
        else "Pricing was in part heuristic, so a better rule may exist."
    )
    return f"{pricing} The choice of rules is not proved optimal."
