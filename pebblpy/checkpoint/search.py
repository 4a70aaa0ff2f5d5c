"""Saving and restoring a search: rank 0 keeps the folder, and each rank its own blocks."""

import gc
import logging
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from .. import codec
from ..errors import InputError, ProblemError, errors_in
from ..parallel.messages import Ticket
from ..parallel.waves import Question, Script
from ..search.repository import Entry
from .blocks import Block, DamagedBlockError, read_block, write_blocks
from .folder import LOCK_FILE, CheckpointFolder
from .identity import SearchIdentity

if TYPE_CHECKING:
    from ..parallel.rank import Rank

Failure = TypeVar("Failure")

log = logging.getLogger("pebblpy")


class SearchCheckpoint:
    def __init__(self, rank: "Rank") -> None:
        problem, options = rank.problem, rank.options
        assert options.checkpoint is not None
        identity = SearchIdentity(problem, options)
        self._rank, self._fingerprint = rank, identity.fingerprint
        self._folder = CheckpointFolder(options.checkpoint, identity.saved, identity.check)
        self._path = self._folder.path.resolve()

    def __enter__(self) -> Self:
        self._folder.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.__exit__()
        self._fingerprint.note_caches()

    def restore(self) -> Script[int | None]:
        """Returns how many nodes the earlier runs expanded, or None if there were none."""
        if failure := (yield Probe(self._path)):
            raise InputError(f"{self._folder.path}: cannot hold checkpoints: {failure}")
        for state in self._folder.candidates():
            failure = yield Restore(self._path, state["blocks"])
            if isinstance(failure, DamagedBlockError):
                log.warning("%s", failure)
                continue
            if failure:
                raise InputError(f"{self._folder.path}: cannot be resumed: {failure}")
            self._rank.repository.forgone = state["forgone"]
            log.info("Resuming from %s, after %d nodes.", self._folder.path, state["nodes"])
            return int(state["nodes"])
        return None

    def save(self, nodes: int, trial: bool) -> Script[None]:
        """Call it when no message is in flight. Only a trial can fail and end the search."""
        saved: Saved = yield Save(self._path, self._folder.blocks_prefix())
        if not saved.failure:
            self._folder.save({"nodes": nodes, "forgone": saved.forgone, "blocks": saved.blocks})
            return
        self._folder.abandon(str(saved.failure))
        if trial and isinstance(saved.failure, ProblemError):
            raise InputError("this problem's search cannot be saved in a checkpoint")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The garbage collector would go through the growing pool many times, and double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _first(*failures: Failure | None) -> Failure | None:
    return next(filter(None, failures), None)


@dataclass(frozen=True)
class Probe(Question):
    """Can every rank write to the folder that rank 0 has locked?"""

    folder: Path

    def answer(self, rank: "Rank", own: None, below: dict[int, str | None]) -> str | None:
        failure = None
        try:
            tempfile.TemporaryFile(dir=self.folder).close()
            (self.folder / LOCK_FILE).stat()
        except OSError as error:
            failure = f"on rank {rank.post.rank}, {error.strerror}. All ranks must share the folder"
        return _first(failure, *below.values())


class Saved(NamedTuple):
    blocks: list[Block]
    forgone: float
    failure: Exception | None


@dataclass(frozen=True)
class Save(Question):
    folder: Path
    prefix: str

    @_collector_paused()
    def arrive(self, rank: "Rank") -> Saved:
        entries = [[e.cost, e.identity, e.solution] for e in rank.repository.entries()]
        path = self.folder / f"{self.prefix}-{rank.post.rank}.blocks"
        blocks: list[Block] = []
        failure: Exception | None = None
        try:
            blocks = write_blocks(path, {"solutions": entries, "nodes": _open_nodes(rank)})
        except OSError as error:
            failure = OSError(f"on rank {rank.post.rank}, {error.strerror}")
        except ProblemError as error:
            failure = error
        return Saved(blocks, rank.repository.forgone, failure)

    def answer(self, rank: "Rank", own: Saved, below: dict[int, Saved]) -> Saved:
        blocks, forgone, failures = zip(own, *below.values(), strict=True)
        return Saved(list(chain(*blocks)), min(forgone), _first(*failures))


def _open_nodes(rank: "Rank") -> Iterator[list[Any]]:
    for bound, depth, node in rank.explorer:
        yield [bound, depth, rank.explorer.pack(node)]
    at_hub = rank.hub.tokens if rank.hub else ()
    for bound, depth, data in chain(at_hub, rank.worker.kept.values() if rank.worker else ()):
        if not isinstance(data, Ticket):
            yield [bound, depth, codec.decode(data)]


@dataclass(frozen=True)
class Restore(Question):
    """Deals the blocks among the workers. The answer is what went wrong, if anything."""

    folder: Path
    blocks: list[Block]

    @_collector_paused()
    def arrive(self, rank: "Rank") -> Exception | None:
        rank.explorer.take_all()  # what came from a newer checkpoint that proved damaged
        seats = rank.post.layout.seats
        own = self.blocks[seats[rank.post.rank] :: len(seats)] if rank.worker else []
        try:
            for block in own:
                _adopt(rank, block[0], read_block(self.folder, block))
                if rank.memory_pressure() == "critical":
                    return MemoryError("it needs more ranks, or more memory for each")
        except (DamagedBlockError, InputError, ProblemError) as error:
            return error
        return None

    def answer(self, rank: "Rank", own: Any, below: dict[int, Any]) -> Any:
        return _first(own, *below.values())


def _adopt(rank: "Rank", kind: str, items: list[Any]) -> None:
    if kind == "solutions":
        for item in items:
            rank.repository.add(_checked(rank, Entry(*item)))
        return
    push, unpack = rank.explorer.pool.push, rank.explorer.unpack
    for bound, depth, data in items:
        push(bound, depth, unpack(data))


def _checked(rank: "Rank", entry: Entry) -> Entry:
    """Nodes were pruned against the saved value, so a solution that lacks it spoils them too."""
    saved = rank.repository.value(entry.cost)
    with errors_in("a solution in it is not one of this instance"):
        value, solution = rank.problem.checked_solution(saved, entry.solution)
        if not math.isclose(value, saved, abs_tol=rank.repository.tolerance(entry.cost)):
            raise InputError(f"its value is {value}, and was saved as {saved}")
    if solution is entry.solution:
        return entry
    identity = entry.identity and codec.content(rank.problem.identity(solution))
    return Entry(rank.repository.sign * value, identity, solution)
