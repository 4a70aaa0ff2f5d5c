"""What a fit returns, and what it reports on the way."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from .model import Model

Stop = Literal["optimal", "work_limit", "time_limit", "memory_limit", "interrupted"]
Status = Stop | Literal["converged"]
"""A refitted model is never called optimal: `converged` says that the LP behind it was."""


@dataclass(frozen=True)
class Round:
    """The LP after a round. No combination of rules has an objective above `bound`."""

    rounds: int
    objective: float
    bound: float
    searches: int
    """Exact searches so far."""
    nodes: int


class Accuracy(NamedTuple):
    rows: int
    correct: int

    @property
    def share(self) -> float:
        return self.correct / self.rows

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.correct:,} of {self.rows:,} rows)"


@dataclass(frozen=True)
class FitResult:
    model: Model
    status: Status
    lp: Round
    nu: float
    max_degree: int | None
    train: Accuracy
    holdout: Accuracy | None
    warnings: tuple[str, ...]
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """The fields that ``--json`` prints."""
        return {
            "status": self.status,
            "rows": self.train.rows,
            "rules": [{"text": rule.text, **asdict(rule)} for rule in self.model.rules],
            "intercepts": self.model.intercepts,
            "train_accuracy": self.train.share,
            "holdout_rows": self.holdout.rows if self.holdout else 0,
            "holdout_accuracy": self.holdout.share if self.holdout else None,
            "nu": self.nu,
            "max_degree": self.max_degree,
            **asdict(self.lp),
            "warnings": list(self.warnings),
            "seconds": self.seconds,
        }

    def __str__(self) -> str:
        lp = self.lp
        scope = f", over rules of up to {self.max_degree} conditions" if self.max_degree else ""
        facts = {
            "rules": len(self.model.rules),
            "train accuracy": self.train,
            "held-out accuracy": self.holdout,
            "status": f"{self.status}: {_MEANINGS[self.status]}",
            "LP objective": f"{lp.objective:z.12f} at nu = {self.nu:.4g}",
            "proven bound": f"{lp.bound:z.12f}{scope}",
            "work": f"rounds {lp.rounds}, exact searches {lp.searches}, nodes {lp.nodes:,}, "
            f"seconds {self.seconds:.2f}",
        }
        summary = [f"{name:<19}{fact}" for name, fact in facts.items() if fact is not None]
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join([str(self.model), "", *summary, *warnings])


_MEANINGS = {
    "optimal": "no rule can improve these weights",
    "converged": "the LP is proved optimal; these rules are a refitted selection",
    "work_limit": "the search for rules used up its budget before a proof",
    "time_limit": "time ran out before a proof",
    "memory_limit": "memory ran out before a proof",
    "interrupted": "stopped by a signal before a proof",
}
