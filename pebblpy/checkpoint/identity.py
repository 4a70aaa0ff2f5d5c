"""Whether a checkpoint belongs to this search."""

import logging
import sys
from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..fingerprint.problem import COMPARED_APART, DECLARED, TUNING, Fingerprint
from ..options import Options
from ..problem import BaseProblem
from . import format_1
from .folder import check_same

log = logging.getLogger("pebblpy")


class SearchIdentity:
    """The problem and the options that change the answer. `saved` goes into each checkpoint."""

    def __init__(self, problem: BaseProblem[Any], options: Options) -> None:
        self._problem, self._forced = problem, options.force_resume
        self.fingerprint = Fingerprint(problem)
        self.saved: dict[str, Any] = {
            "settings": {
                "problem": type(problem).__name__,
                "sense": problem.sense,
                "node format": problem.node_format,
                **{f"{name} option": value for name, value in options.criteria.items()},
            },
            "tolerance": problem.tolerance or 0,
            "python": "{}.{}".format(*sys.version_info),
            "digests": self.fingerprint.for_checkpoint(self._forced),
        }

    def check(self, theirs: dict[str, Any], version: int) -> None:
        """Refuse the identity that a checkpoint of this format version holds, if it is another."""
        if version == 1:
            settings, digests = format_1.split_identity(theirs)
            check_same(settings, self.saved["settings"])
            self._check_format_1_digests(digests)
            return
        check_same(theirs["settings"], self.saved["settings"])
        if (tolerance := theirs["tolerance"]) > self.saved["tolerance"]:
            raise InputError(
                f"this checkpoint is of a run with a larger tolerance ({tolerance}, and now "
                f"{self._problem.tolerance}), which has discarded nodes that this one needs. "
                "Name another folder"
            )
        same_python = theirs["python"] == self.saved["python"]
        aside = "" if same_python else f" (it was saved under Python {theirs['python']})"
        self._check_digests(theirs["digests"], self.saved["digests"], aside)

    def _check_format_1_digests(self, theirs: dict[str, bytes]) -> None:
        ours = format_1.digests_of(self._problem)
        if theirs.get("tolerance") != ours.get("tolerance"):
            raise InputError("this checkpoint is of a run with another tolerance")
        for name in (*TUNING, *COMPARED_APART):
            theirs.pop(name, None)
            ours.pop(name, None)
        self._check_digests(theirs, ours)

    def _check_digests(
        self, theirs: Mapping[str, Any], ours: Mapping[str, Any], aside: str = ""
    ) -> None:
        changed = [name for name in {**ours, **theirs} if theirs.get(name) != ours.get(name)]
        shared = [name for name in changed if name in theirs and name in ours]
        changed = shared or [name for name in changed if not self.fingerprint.is_lazy(name)]
        if not changed:
            return
        if DECLARED in shared and self._problem.fingerprint() is not None:
            raise InputError(
                "this checkpoint is of another instance: its data differs. Repeat that run's "
                "command, or name another folder"
            )
        if not self._forced:
            raise InputError(
                f"this checkpoint is of another instance: its {changed[0]} differs{aside}. Name "
                "another folder to start afresh. If the saved nodes and solutions still hold, as "
                "after a better bound or a change in a counter, resume with --force-resume "
                "(force_resume=True). Defining fingerprint() leaves such counters out for good"
            )
        log.warning("Resuming as asked, although the problem's %s differs.", changed[0])
