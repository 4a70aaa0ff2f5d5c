"""A folder of checkpoints: locked, versioned, checksummed and committed atomically.

A checkpoint is a manifest, ``pebblpy-N.checkpoint``, and any number of files of blocks,
``pebblpy-N-RUN-RANK.blocks``. Blocks are written first and the manifest last, by a rename, so a
checkpoint exists whole or not at all. A manifest is a line with the format's version, the
encoded contents, and the SHA-256 of both.
"""

import hashlib
import logging
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from .. import codec
from ..errors import InputError, errors_in
from ..files import PathLike, check_writable, replacing, sync_folder

FORMAT_VERSION = 2
GENERATIONS_KEPT = 2
LOCK_FILE = "pebblpy.lock"

_HEADER = b"pebblpy checkpoint %d\n"
_MANIFEST = re.compile(r"pebblpy-(\d+)\.checkpoint")
_BLOCKS = re.compile(r"pebblpy-(\d+)-([0-9a-f]{8})-\d+\.blocks")
_DRAFT = re.compile(r"\.pebblpy-\d+\.checkpoint\.[0-9a-f]{8}\.tmp")

log = logging.getLogger("pebblpy")


class CheckpointFolder:
    """Held by one process, as a context manager. Every refusal is an `InputError`.

    `identity` names what the checkpoints belong to: the instance, and each option that changes
    the answer. A saved one must equal it, unless there is a ``check(saved, version)`` to judge
    that and raise an `InputError`. `version` is the format of the state that was loaded last.
    """

    def __init__(
        self,
        path: PathLike,
        identity: dict[str, Any],
        check: Callable[[dict[str, Any], int], None] | None = None,
    ) -> None:
        self.path = Path(path)
        self.version = FORMAT_VERSION
        self._identity = identity
        self._check = check or (lambda saved, _: check_same(saved, identity))
        self._run = secrets.token_hex(4)
        self._good: list[int] = []

    def __enter__(self) -> Self:
        import filelock

        self._lock = filelock.FileLock(self.path / LOCK_FILE, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            check_writable(self.path / LOCK_FILE)
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{self.path}: another run is using this checkpoint folder") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot hold checkpoints: {error.strerror}") from None
        self._next = max(self._generations(_MANIFEST), default=0) + 1
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def load(self) -> Any:
        """The state in the newest sound checkpoint, or None if none was ever written."""
        return next(self.candidates(), None)

    def candidates(self) -> Iterator[Any]:
        """Saved states, newest first. Ask for the next only if this one's blocks are damaged."""
        generations = sorted(self._generations(_MANIFEST), reverse=True)
        for generation in generations:
            path = self._manifest(generation)
            if (contents := self._read(path)) is not None:
                with errors_in(str(self.path)):
                    self._check(contents["identity"], self.version)
                self._good = [generation]
                yield contents["state"]
            log.warning("The checkpoint %s is damaged.", path)
        # Only a crash in the very first save leaves blocks and no manifest.
        if generations or max(self._generations(_BLOCKS), default=0) > 1:
            raise InputError(
                f"{self.path}: every checkpoint here is damaged. Restore the folder from a copy, "
                "or name another one to start afresh"
            )

    def blocks_prefix(self) -> str:
        """What the names of the next checkpoint's block files must start with."""
        return f"pebblpy-{self._next}-{self._run}"

    def save(self, state: Any) -> bool:
        """Commit a checkpoint. A failure is logged and leaves the earlier ones as they were."""
        body = _HEADER % FORMAT_VERSION + codec.encode({"identity": self._identity, "state": state})
        try:
            with replacing(self._manifest(self._next)) as file:
                file.write(body + hashlib.sha256(body).digest())
        except OSError as error:
            self.abandon(str(error.strerror))
            return False
        sync_folder(self.path)
        self._good = [*self._good, self._next][-GENERATIONS_KEPT:]
        self._remove_outdated()
        self._next += 1
        return True

    def abandon(self, cause: str) -> None:
        """Give up on the checkpoint that is being written, and free its space."""
        log.warning("No checkpoint was written to %s: %s. Earlier ones are kept.", self.path, cause)
        for path in self.path.glob(f"{self.blocks_prefix()}-*.blocks"):
            with suppress(OSError):
                path.unlink()

    def _manifest(self, generation: int) -> Path:
        return self.path / f"pebblpy-{generation}.checkpoint"

    def _generations(self, pattern: re.Pattern[str]) -> list[int]:
        matches = (pattern.fullmatch(path.name) for path in self.path.iterdir())
        return [int(match[1]) for match in matches if match]

    def _read(self, path: Path) -> Any:
        """A manifest's contents, or None if it is damaged."""
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        body, checksum = data[:-32], data[-32:]
        if hashlib.sha256(body).digest() != checksum:
            return None
        for version in range(1, FORMAT_VERSION + 1):
            if body.startswith(header := _HEADER % version):
                self.version = version
                return codec.decode(body.removeprefix(header))
        raise InputError(f"{path}: this checkpoint needs a newer version of pebblpy")

    def _remove_outdated(self) -> None:
        for path in sorted(self.path.iterdir(), key=lambda path: path.suffix == ".blocks"):
            if self._is_outdated(path.name):
                with suppress(OSError):
                    path.unlink()

    def _is_outdated(self, name: str) -> bool:
        match = _MANIFEST.fullmatch(name) or _BLOCKS.fullmatch(name)
        return int(match[1]) not in self._good if match else bool(_DRAFT.fullmatch(name))


def check_same(saved: dict[str, Any], identity: dict[str, Any]) -> None:
    """Refuse a saved identity that is not this one, naming the first entry that differs."""
    for name in {**saved, **identity}:
        theirs, ours = saved.get(name), identity.get(name)
        if theirs != ours:
            detail = "" if isinstance(ours, bytes) else f" ({theirs}, and now {ours})"
            raise InputError(
                f"this checkpoint is of a run with another {name}{detail}. "
                "Repeat that run's command, or name another folder"
            )
