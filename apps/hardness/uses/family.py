"""What it takes to time a solver: a job, its outcome, and a family of solvers that runs it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

from .parameters import Setting, split_solver

MOMENT = 0.01


@dataclass(frozen=True)
class Job:
    path: str
    solver: str
    """A name, perhaps with fixed parameters: ``sa:num_sweeps=100``."""
    cutoff: float
    seed: int = 0
    setting: Setting = field(default_factory=dict)
    target: float | None = None


@dataclass(frozen=True)
class Outcome:
    seconds: float
    finished: bool
    answer: str = ""


class Family(ABC):
    """Subclass it to time a solver of your own."""

    default_solver: str

    @property
    def label(self) -> str:
        """Runs may share a table only if their families have the same label."""
        return type(self).__name__

    @abstractmethod
    def features(self, path: str) -> dict[str, float]: ...

    def shape(self, path: str) -> dict[str, float]:
        """Those of the features that are the same every time."""
        return self.features(path)

    def fingerprint(self, path: str) -> Any:
        """What an instance's times depend on besides its file and this class's code.

        Return the solver's command or version, say. When it changes, `collect` runs again.
        """
        return None

    @abstractmethod
    def solve(self, job: Job, name: str, parameters: Setting) -> Outcome:
        """Run the solver `name`. It stops at the job's cut-off, and once `pebblpy.signalled()`."""

    def target(self, path: str, cutoff: float) -> float | None:
        """The value that a run must reach, for solvers that cannot tell when they are done."""
        return None

    def warm_up(self, job: Job) -> None:
        """A moment's run loads the solver's code, and shows early whether it is refused."""
        self.run(replace(job, cutoff=MOMENT))

    def run(self, job: Job) -> Outcome:
        name, fixed = split_solver(job.solver)
        outcome = self.solve(job, name, fixed | job.setting)
        in_time = outcome.finished and outcome.seconds < job.cutoff
        return outcome if in_time else Outcome(job.cutoff, finished=False)
