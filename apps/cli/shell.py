"""What every command does around its work: logging, signals, output files and printing."""

import dataclasses
import json
import logging
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from numbers import Real
from pathlib import Path
from typing import Any

import typer

import pebblpy
from pebblpy.files import check_writable, write_text
from pebblpy.nesting import at_any_depth

from .display import Display

INTERRUPTED = 75

log = logging.getLogger("pebblpy")


class Shell:
    def __init__(self, as_json: bool, quiet: bool) -> None:
        self.comm = pebblpy.world()
        self.is_root = self.comm is None or self.comm.rank == 0
        self.as_json = as_json
        self.display = Display(enabled=self.is_root and not quiet)
        self._stdout = sys.stdout
        self._all_saved = True

    def check_outputs(
        self, *outputs: Path | None, inputs: tuple[Path | str, ...] = (), folder: Path | None = None
    ) -> None:
        """Refuse, before the work starts, paths that cannot be written or would cost a file."""

        def check() -> None:
            taken = {Path(path).resolve() for path in inputs}
            if folder:  # the checkpoints', which may also hold the outputs
                taken.add(folder.resolve())
                with suppress(OSError):  # the search refuses it with the cause
                    folder.mkdir(parents=True, exist_ok=True)
            for path in filter(None, outputs):
                check_writable(path)
                if path.resolve() in taken:
                    raise pebblpy.InputError(
                        f"{path}: this command needs that file for another use"
                    )
                taken.add(path.resolve())

        pebblpy.on_root(self.comm, check)

    def show(self, fields: dict[str, Any], text: str) -> None:
        """Print the result, in the form that was asked for."""
        self.display.close()
        if self.is_root:
            print(to_json(fields) if self.as_json else text, file=self._stdout, flush=True)

    def save(self, path: Path | None, text: Callable[[], str]) -> None:
        """Write an output file, if it was asked for."""
        if path and self.is_root:
            self._all_saved &= save(path, text())

    def finish(self, status: str) -> None:
        """Exit with the status that the run has earned."""
        # A launcher may end the job at the first exit, so all wait until rank 0 has written.
        pebblpy.on_root(self.comm, lambda: None)
        if status == "interrupted":
            raise typer.Exit(INTERRUPTED)
        if not self._all_saved:
            raise typer.Exit(1)


@contextmanager
def open_shell(as_json: bool, quiet: bool, searches: bool = True) -> Iterator[Shell]:
    """Within this, signals stop searches well, and only `Shell.show` reaches standard output."""
    shell = Shell(as_json, quiet)
    log.setLevel(logging.INFO if shell.display.enabled else logging.WARNING)
    log.addHandler(shell.display)
    if not shell.is_root:
        sys.stderr = sys.__stderr__  # the words have parsed, so what follows may differ by rank
    try:
        with pebblpy.catch_signals() if searches else nullcontext(), redirect_stdout(sys.stderr):
            yield shell
    finally:
        shell.display.close()
        log.removeHandler(shell.display)


def save(path: Path, text: str) -> bool:
    """Write a file. A full disk is reported, and does not cost the search or its result."""
    try:
        write_text(path, text + "\n")
    except OSError as error:
        log.warning("%s was not written: %s.", path, error.strerror)
        return False
    return True


def to_json(value: Any) -> str:
    """Strict JSON, with null for a number that is not finite."""
    plain = plain_data(value)
    try:
        return json.dumps(plain, allow_nan=False)
    except RecursionError:
        return "".join(_json_pieces(plain))


def _json_pieces(plain: Any) -> Iterator[str]:
    """What `json.dumps` would give, at any depth. Text that waits on the stack is in a tuple."""
    waiting = [plain]
    while waiting:
        value = waiting.pop()
        if isinstance(value, tuple):
            yield value[0]
        elif isinstance(value, list | dict):
            is_list = isinstance(value, list)
            yield "[" if is_list else "{"
            waiting.append(("]" if is_list else "}",))
            for place, item in reversed(list(enumerate(value))):
                comma = ", " if place else ""
                waiting += (
                    [item, (comma,)]
                    if is_list
                    else [value[item], (f"{comma}{json.dumps(item)}: ",)]
                )
        else:
            yield json.dumps(value)


def plain_data(value: Any) -> Any:
    """The value in the types that JSON has."""
    return at_any_depth(_plain, value)


def _plain(value: Any, known: dict[int, Any]) -> Any:
    if known and id(value) in known:
        return known[id(value)]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {str(key): _plain(item, known) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        items = [_plain(item, known) for item in value]
        return sorted(items, key=lambda item: (len(str(item)), str(item)))
    if isinstance(value, list | tuple):
        return [_plain(item, known) for item in value]
    return str(value)
