"""Work that ranks share through a folder. Each result is on disk before the next task starts."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

import pebblpy
from pebblpy import InputError

Record = dict[str, Any]
Task = TypeVar("Task")


class Ledger:
    def __init__(self, folder: Path, comm: "pebblpy.Communicator | None") -> None:
        self.folder, self.comm = folder, comm
        self._own = folder / f"rank-{comm.rank if comm else 0}.jsonl"
        self._ticket = folder / "next-task"

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("rank-*.jsonl"))

    def records(self) -> list[Record]:
        """Those of every rank and of earlier attempts. A line that a kill cut short is skipped."""
        records = []
        for path in self.files():
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):
                    records.append(json.loads(line))
        return records

    def work(
        self, tasks: Sequence[Task], do: Callable[[Task], Record], report: Callable[[int], None]
    ) -> bool:
        """Each rank takes the next task that is free. Gives whether no signal stopped any rank."""
        pebblpy.on_root(self.comm, lambda: self._ticket.write_text("0"))
        fault = None
        try:
            while not pebblpy.signalled() and (number := self._take(1)) < len(tasks):
                report(number)
                record = do(tasks[number])
                if not pebblpy.signalled():  # or it would pass for a time-out
                    self._append(record)
        except InputError as error:
            fault = error
            self._take(len(tasks))
        if faults := list(filter(None, pebblpy.on_each_rank(self.comm, lambda: fault))):
            raise faults[0]
        return not any(pebblpy.on_each_rank(self.comm, pebblpy.signalled))

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _take(self, count: int) -> int:
        with FileLock(self._ticket.with_suffix(".lock")):
            number = int(self._ticket.read_text())
            self._ticket.write_text(str(number + count))
        return number

    def _append(self, record: Record) -> None:
        with self._own.open("a") as file:
            file.write("\n" + json.dumps(record))
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def open_ledger(folder: Path, comm: "pebblpy.Communicator | None") -> Iterator[Ledger]:
    with ExitStack() as stack:

        def claim() -> None:
            try:
                folder.mkdir(exist_ok=True)
                stack.enter_context(FileLock(folder / "lock", timeout=0))
            except Timeout:
                raise InputError(f"{folder}: another run is collecting here") from None
            except OSError as error:
                raise InputError(f"{folder}: cannot be written: {error.strerror}") from None

        pebblpy.on_root(comm, claim)
        yield Ledger(folder, comm)
