"""The default fit: seed rules from the LP, follow a path of penalties, and choose by validation.

Each step of the path advances the model of all rows and that of each fold. These tasks depend on
nothing but their input, so the result is the same however the team shares them.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .examples import Examples, Votes
from .job import Job, Outcome
from .learner import Learner, Polished
from .penalty import Penalty
from .result import Account, PathPoint, Status, Validation
from .seeding import Seeds, find_seeds
from .validation import FOLDS, Calibration, Scored, calibrate, make_folds

PENALTY_RATIO = 0.6
LEAST_PENALTY = 0.03
PATIENCE = 2
"""The path ends after this many steps that do not improve validation."""
LEAST_IMPROVEMENT = 1e-3
"""The share by which a step must lower the log-loss, to be chosen over an earlier one."""
PRICING_WORK = 3e9
"""Nodes times examples times features, over all exact searches of a fit."""
SEEDING_SHARE = 0.2
"""The part of the nodes that the LP may use."""
WEIGHT_DECIMALS = 2


class Step(NamedTuple):
    point: PathPoint
    votes: list[Votes]
    calibration: Calibration


@dataclass
class State:
    """All that a checkpoint holds."""

    fold_votes: list[list[Votes]]
    seeds: dict[int, Seeds] | None = None
    steps: list[Step] = field(default_factory=list)
    polished: Polished | None = None


def fit_by_validation(job: Job) -> Outcome:
    return _Selection(job).run()


class _Selection:
    """All ranks keep the same state."""

    def __init__(self, job: Job) -> None:
        self.job, self.examples, self.team = job, job.examples, job.team
        folds = make_folds(self.examples, job.settings.seed)
        self.learners = [
            Learner(job, each) for each in (self.examples, *(f.training for f in folds))
        ]
        self.judges = [self.examples, *(fold.held_out for fold in folds)]
        totals = self.examples.class_totals
        self.prior: list[Votes] = [{(): math.log(total / totals[0])} for total in totals]
        saved = self.team.on_root(lambda: job.journal.saved)
        self.state: State = saved or State([self.prior] * len(folds))
        self.stop: Status | None = None
        self.cut_short: Step | None = None

    def run(self) -> Outcome:
        while len(self.examples.ranges) and not (self.state.polished or self.stop):
            if self.state.seeds is None:
                self._seed()
            elif penalty := self._next_penalty():
                self._advance(penalty)
            else:
                self._polish()
            self.job.journal.save_if_due(lambda: self.state)
        self.job.journal.save(lambda: self.state)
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

    def _next_penalty(self) -> float | None:
        if not (steps := self.state.steps):
            return _first_penalty(self.examples)
        stale = sum(step.point.rules > 0 for step in steps[self._chosen + 1 :])
        penalty = PENALTY_RATIO * steps[-1].point.penalty
        return penalty if penalty > LEAST_PENALTY and stale < PATIENCE else None

    def _advance(self, penalty: float) -> None:
        state = self.state
        models = [state.steps[-1].votes if state.steps else self.prior, *state.fold_votes]
        seeds = {label: each.rules for label, each in (state.seeds or {}).items()}

        def advance(index: int) -> tuple[list[Votes], Scored]:
            # Noise grows with the root of the rows. The seeds have seen the held-out rows.
            strength, offered = (
                (penalty * math.sqrt(1 - 1 / FOLDS), {}) if index else (penalty, seeds)
            )
            learner = self.learners[index]
            votes = learner.advance(
                models[index], self._penalty(strength), len(state.steps), offered
            )
            return votes, Scored.of(self.judges[index], votes)

        (votes, fitted), *folds = self.team.map(advance, range(len(models)))
        step = _judged(penalty, votes, fitted, [scored for _, scored in folds])
        if self._was_stopped():
            self.cut_short = step
            return
        state.steps.append(step)
        state.fold_votes = [votes for votes, _ in folds]
        self.job.progress(step.point)

    def _polish(self) -> None:
        point, votes, _ = self.state.steps[self._chosen]
        budget = self._nodes - sum(each.nodes for each in self._seeds)
        learner, penalty = self.learners[0], self._penalty(point.penalty)
        polished = self.team.on_root(lambda: learner.polish(votes, penalty, budget))
        if not self._was_stopped():
            self.state.polished = polished

    def _penalty(self, strength: float) -> Penalty:
        return Penalty.of(strength, self.examples.copies.sum(), self.job.settings.max_rules)

    @property
    def _nodes(self) -> int:
        """The budget for exact pricing."""
        examples, limit = self.examples, self.job.settings.node_limit
        affordable = int(PRICING_WORK / (max(len(examples), 500) * max(len(examples.ranges), 50)))
        return (affordable if limit is None else limit) if examples.fits_engine else 0

    @property
    def _seeds(self) -> list[Seeds]:
        return list((self.state.seeds or {}).values())

    @property
    def _chosen(self) -> int:
        """The step with the best validation or, with no folds, the last."""
        chosen, least = 0, math.inf
        for index, step in enumerate(self.state.steps):
            loss = step.point.validation.log_loss if step.point.validation else -index
            if loss < least - LEAST_IMPROVEMENT * abs(loss):
                chosen, least = index, loss
        return chosen

    def _outcome(self) -> Outcome:
        steps, seeds = self.state.steps, self._seeds
        step = steps[self._chosen] if steps else self.cut_short
        polished = self.state.polished or Polished(step.votes if step else self.prior, False, 0, 0)
        account = Account(
            self.stop or "complete",
            _proof(polished, self.job.settings.max_degree),
            searches=polished.searches + sum(each.searches for each in seeds),
            nodes=polished.nodes + sum(each.nodes for each in seeds),
            history=tuple(seeds[-1].history) if seeds else (),
            lp=None,
            path=tuple(replace(each.point, chosen=each is step) for each in steps),
        )
        calibration = step.calibration if step else Calibration.none(self.examples.classes)
        remedy = "no rule makes another class the likeliest; the probabilities may still be of use"
        return Outcome(_final_votes(polished.votes, calibration), 1.0, account, remedy)


def _first_penalty(examples: Examples) -> float:
    """Strong enough to keep out noise, and all but the best few rules."""
    totals = examples.class_totals
    variance = float((totals * (1 - totals / totals.sum())).max())
    return max(variance / 10, 1.5 * math.sqrt(variance))


def _judged(penalty: float, votes: list[Votes], fitted: Scored, folds: list[Scored]) -> Step:
    calibration, validation = Calibration.none(len(votes)), None
    if folds:
        calibration = calibrate(held_out := Scored.joining(folds))
        held_out = calibration.apply(held_out)
        by_fold = tuple(calibration.apply(fold).accuracy for fold in folds)
        validation = Validation(held_out.accuracy, held_out.log_loss, by_fold)
    rules = [rule for each in votes for rule in each if rule]
    point = PathPoint(penalty, len(rules), sum(map(len, rules)), fitted.log_loss, validation)
    return Step(point, votes, calibration)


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
