"""What every command does around its work: logging, signals, output files and printing."""

import dataclasses
import json
import logging
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from numbers import Real
from pathlib import Path
from typing import Any

import typer

import pebblpy
from pebblpy.files import check_writable

from .display import Display

INTERRUPTED = 75


class Shell:
    def __init__(self, as_json: bool, quiet: bool) -> None:
        self.comm = pebblpy.world()
        self.is_root = self.comm is None or self.comm.rank == 0
        self.as_json = as_json
        self.display = Display(enabled=self.is_root and not quiet)
        self._stdout = sys.stdout

    def check_outputs(self, *outputs: Path | None, inputs: tuple[Path | str, ...] = ()) -> None:
        """Refuse, before the work starts, paths that cannot be written or would cost a file."""

        def check() -> None:
            taken = {Path(path).resolve() for path in inputs}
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

    def exit_if_interrupted(self, status: str) -> None:
        # A launcher may end the job at the first exit, so all wait until rank 0 has written.
        pebblpy.on_root(self.comm, lambda: None)
        if status == "interrupted":
            raise typer.Exit(INTERRUPTED)


@contextmanager
def open_shell(as_json: bool, quiet: bool) -> Iterator[Shell]:
    """Within this, signals stop searches well, and only `Shell.show` reaches standard output."""
    shell = Shell(as_json, quiet)
    log = logging.getLogger("pebblpy")
    log.setLevel(logging.INFO if shell.display.enabled else logging.WARNING)
    log.addHandler(shell.display)
    if not shell.is_root:
        sys.stderr = sys.__stderr__  # the words have parsed, so what follows may differ by rank
    try:
        with pebblpy.catch_signals(), redirect_stdout(sys.stderr):
            yield shell
    finally:
        shell.display.close()
        log.removeHandler(shell.display)


def to_json(value: Any) -> str:
    """Strict JSON, with null for a number that is not finite."""
    return json.dumps(plain_data(value), allow_nan=False)


def plain_data(value: Any) -> Any:
    """The value in the types that JSON has."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {str(key): plain_data(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain_data, value), key=lambda item: (len(str(item)), str(item)))
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    return str(value)
