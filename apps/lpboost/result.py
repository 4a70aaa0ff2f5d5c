"""What a fit returns, and what it reports on the way."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from .model import Model
from .settings import Settings

Status = Literal[
    "complete",
    "optimal",
    "rule_limit",
    "work_limit",
    "time_limit",
    "memory_limit",
    "interrupted",
]

_MEANINGS: dict[Status, str] = {
    "complete": "the search for rules ran its course",
    "optimal": "no rule can improve these weights",
    "rule_limit": "the LP's optimum has too many rules, so the lightest were dropped",
    "work_limit": "the search for rules used up its budget before a proof",
    "time_limit": "time ran out; this is the best model so far",
    "memory_limit": "memory ran out; this is the best model so far",
    "interrupted": "stopped by a signal; this is the best model so far",
}


@dataclass(frozen=True)
class Round:
    """The LP after a round. No combination of rules has an objective above `bound`."""

    nu: float
    rounds: int
    objective: float
    bound: float
    searches: int
    """Exact searches that ran to their end."""
    nodes: int

    def __str__(self) -> str:
        return (
            f"nu {self.nu:.3g}  round {self.rounds}  objective {self.objective:z.10f}  "
            f"bound {self.bound:z.10f}  {self.nodes:,} nodes"
        )


@dataclass(frozen=True)
class Validation:
    """How models made like this one, on part of the training rows, did on the other rows."""

    accuracy: float
    log_loss: float
    fold_accuracies: tuple[float, ...]

    def __str__(self) -> str:
        return f"{self.accuracy:.1%}, log-loss {self.log_loss:.4f}"


@dataclass(frozen=True)
class PathPoint:
    """The model at one step of the path."""

    penalty: float
    """On the size of the weights. It falls while the model grows."""
    fee: float
    """For each condition. It rises while the model is pruned."""
    rules: int
    conditions: int
    train_loss: float
    validation: Validation | None
    chosen: bool = False

    def __str__(self) -> str:
        validated = f"  validation {self.validation}" if self.validation else ""
        return f"penalty {self.penalty:.3g}  fee {self.fee:g}  {self.rules} rules{validated}"


class Accuracy(NamedTuple):
    rows: int
    correct: int

    @property
    def share(self) -> float:
        return self.correct / self.rows

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.correct:,} of {self.rows:,} rows)"


@dataclass(frozen=True)
class Account:
    """How a model was found."""

    status: Status
    proof: str
    """What was proved, and what was not."""
    searches: int
    """Exact searches that ran to their end."""
    nodes: int
    history: tuple[Round, ...]
    """The LP after each round, for each nu in turn. With several classes, for the last class."""
    lp: Round | None
    """Without a refit, the LP whose weights the model has."""
    path: tuple[PathPoint, ...]
    """With a refit, accuracy against size, step by step."""

    @property
    def validation(self) -> Validation | None:
        return next((point.validation for point in self.path if point.chosen), None)


@dataclass(frozen=True)
class FitResult(Account):
    model: Model
    settings: Settings
    train: Accuracy
    holdout: Accuracy | None
    warnings: tuple[str, ...]
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """The fields that ``--json`` prints."""
        return {
            "status": self.status,
            "proof": self.proof,
            "rows": self.train.rows,
            "rules": [rule.to_dict() for rule in self.model.rules],
            "intercepts": self.model.intercepts,
            "train_accuracy": self.train.share,
            "validation": self.validation and asdict(self.validation),
            "holdout_rows": self.holdout.rows if self.holdout else 0,
            "holdout_accuracy": self.holdout.share if self.holdout else None,
            "path": [asdict(point) for point in self.path],
            "max_rules": self.settings.max_rules,
            "max_degree": self.settings.max_degree,
            **(asdict(self.lp) if self.lp else {}),
            "searches": self.searches,
            "nodes": self.nodes,
            "warnings": list(self.warnings),
            "seconds": self.seconds,
        }

    def facts(self) -> dict[str, str]:
        """The summary, by heading."""
        lp = self.lp
        facts = {
            "rules": len(self.model.rules),
            "train accuracy": self.train,
            "validation accuracy": self.validation,
            "held-out accuracy": self.holdout,
            "status": f"{self.status}: {_MEANINGS[self.status]}",
            "LP objective": lp and f"{lp.objective:z.12f} at nu = {lp.nu:.4g}",
            "proven bound": lp and f"{lp.bound:z.12f}",
            "proof": self.proof,
            "work": f"rounds {lp.rounds if lp else len(self.path)}, exact searches "
            f"{self.searches}, nodes {self.nodes:,}, seconds {self.seconds:.2f}",
        }
        return {name: str(fact) for name, fact in facts.items() if fact is not None}

    def __str__(self) -> str:
        summary = [f"{name:<21}{fact}" for name, fact in self.facts().items()]
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join([str(self.model), "", *summary, *warnings])
