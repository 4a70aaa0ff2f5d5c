"""Helpers that tests of every package share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
BIN = Path(sys.executable).parent
ENVIRONMENT = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def shared(relative):
    """A path in the folder of public data beside the checkout. Skips the test without it."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"the public data file ../shared/{relative} is absent")
    return path


def launched(*command, ranks=None):
    """The words of a command, under a real mpiexec if `ranks` is given."""
    return [*(["mpiexec", "-n", str(ranks)] if ranks else []), *map(str, command)]


def run(*command, ranks=None, timeout=180, env=None, cwd=ROOT):
    return subprocess.run(
        launched(*command, ranks=ranks),
        capture_output=True,
        text=True,
        timeout=timeout,
        env=ENVIRONMENT | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
    )


def pebblpy(*arguments, **options):
    return run("pebblpy", *arguments, **options)
