"""A fit's checkpoints: its own state, and a subfolder for the exact search in progress."""

import hashlib
import logging
import math
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pebblpy import clock, files
from pebblpy.checkpoint import CheckpointFolder

from .columns import Floats

SEARCH_PREFIX = "pebblpy-search-"

log = logging.getLogger("pebblpy")


class Journal:
    """Without a folder it saves nothing, so that a fit need not ask whether it has one."""

    def __init__(self, folder: CheckpointFolder | None = None, every: float = math.inf) -> None:
        self.folder, self.every = folder, every
        self.saved = folder.load() if folder else None
        """The state that an earlier run left, if any."""
        self._due = clock() + every
        if folder and self.saved is not None:
            log.info("Resuming the fit from %s.", folder.path)

    def save_if_due(self, state: Callable[[], Any]) -> None:
        if clock() >= self._due:
            self.save(state)

    def save(self, state: Callable[[], Any]) -> bool:
        self._due = clock() + self.every
        return self.folder is not None and self.folder.save(state())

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


@contextmanager
def open_journal(path: files.PathLike, every: float, identity: dict[str, Any]) -> Iterator[Journal]:
    with CheckpointFolder(path, {"problem": "fit", **identity}) as folder:
        yield Journal(folder, every)
