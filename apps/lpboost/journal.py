"""A fit's checkpoints: its own state, and a subfolder for the exact search in progress."""

import hashlib
import logging
import math
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from pebblpy import clock, files
from pebblpy.checkpoint import CheckpointFolder, check_same

from .columns import Floats
from .dataset import Dataset
from .migration import was_read_otherwise
from .settings import Settings

SEARCH_PREFIX = "pebblpy-search-"
RESTARTED = "pebblpy-restarted"

log = logging.getLogger("pebblpy")


class Journal:
    """Without a folder it saves nothing, so that a fit need not ask whether it has one."""

    def __init__(self, folder: CheckpointFolder | None = None, every: float = math.inf) -> None:
        self.folder, self.every = folder, every
        self.saved: Any = None
        """The state that an earlier run left, if any."""
        self.outdated: Any = None
        """In its place, one that was made for other features or folds, and can only give hints."""
        self._loaded = folder.load() if folder else None
        self._examples = b""
        self._due = clock() + every

    def begin(self, examples: bytes, fits_format_1: Callable[[], bool]) -> None:
        """Resume the earlier run's state if it was made for the examples with this digest.

        Another release may code the same table otherwise. Format 1 recorded no such digest.
        """
        self._examples = examples
        if not self.folder or self._loaded is None:
            return
        if self.folder.version == 1:
            state, fits = self._loaded, fits_format_1()
        else:
            state, fits = self._loaded["state"], self._loaded["examples"] == examples
        if fits:
            self.saved = state
            log.info("Resuming the fit from %s.", self.folder.path)
        else:
            self.outdated = state
            self.forget_searches()
            log.warning(
                "Resuming the fit from %s, but doing its steps again: another version of pebblpy "
                "saved them, for other features, weights or folds.",
                self.folder.path,
            )

    def save_if_due(self, state: Callable[[], Any]) -> None:
        if clock() >= self._due:
            self.save(state)

    def save(self, state: Callable[[], Any]) -> bool:
        self._due = clock() + self.every
        if self.folder is None:
            return False
        return self.folder.save({"examples": self._examples, "state": state()})

    @contextmanager
    def saving_on_error(self, state: Callable[[], Any]) -> Iterator[None]:
        """For a user's callback, whose exception should not cost the work so far."""
        try:
            yield
        except BaseException:
            self.save(state)
            raise

    def search_folder(self, weights: Floats) -> Path | None:
        """Where the exact search with these weights keeps its own checkpoints."""
        name = SEARCH_PREFIX + hashlib.sha256(weights.tobytes()).hexdigest()[:16]
        return self.folder.path.resolve() / name if self.folder else None

    def forget_searches(self, keep: Path | None = None) -> None:
        """Call it once their results are saved."""
        if not self.folder:
            return
        for path in self.folder.path.glob(SEARCH_PREFIX + "[0-9a-f]" * 16):
            if path.resolve() != keep:
                shutil.rmtree(path, ignore_errors=True)


class _UnknownTableError(Exception):
    """A checkpoint of format 1, which may or may not be of this table."""


@contextmanager
def open_journal(
    path: files.PathLike, every: float, data: Dataset, settings: Settings
) -> Iterator[Journal]:
    identity = {"problem": "fit", "table": data.digest(), **settings.identity()}

    def check(saved: dict[str, Any], version: int) -> None:
        if version == 1 and saved.get("table") != identity["table"] and was_read_otherwise(data):
            check_same(saved | {"table": identity["table"]}, identity)
            raise _UnknownTableError
        check_same(saved, identity)

    with ExitStack() as held:
        try:
            journal = Journal(held.enter_context(CheckpointFolder(path, identity, check)), every)
        except _UnknownTableError:
            inner = Path(path, RESTARTED)
            journal = Journal(held.enter_context(CheckpointFolder(inner, identity)), every)
            log.warning(
                "The checkpoint in %s is of a version of pebblpy that read dates and ordered "
                "columns as categories. It is left as it is, and this fit saves in %s.",
                path,
                inner,
            )
        yield journal
