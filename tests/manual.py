"""Runs the `python` and `sh` blocks of a page, in this process and in the current folder.

- A Python block that starts with `# name.py` is saved under that name.
- `pebblpy` and `python` commands are run, on one rank and with any time limit cut short.
- A script under scripts/ is a long benchmark: it must exist, and have the options named.
- A line or block with a `needs` comment is only parsed, as is a command of another program.
"""

import ast
import glob
import re
import runpy
import shlex
import subprocess
import sys
from itertools import dropwhile
from pathlib import Path
from unittest.mock import patch

from typer.main import get_command
from typer.testing import CliRunner

from pebblpy.apps.cli.app import app
from tests.support import ROOT

NEEDS = re.compile(r"#.*\bneeds\b", re.I)
TIME_LIMIT = "0.2"
FILE_OF_KIND = {"mma": "instance.txt", "knapsack": "items.txt"}
"""What the placeholder FILE stands for."""


def blocks(page):
    """The language and the text of each block that is meant to be run."""
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(), re.S | re.M)


def file_name(code):
    named = re.match(r"# (\w+\.py)\n", code)
    return named and named[1]


def run_python(code, number):
    if re.search(r"^\s*# Needs\b", code, re.M):
        imports = [s for s in ast.parse(code).body if isinstance(s, ast.Import | ast.ImportFrom)]
        code = "\n".join(map(ast.unparse, imports))
    (script := Path(file_name(code) or f"block_{number}.py")).write_text(code)
    _run_script([str(script)])


def run_shell(code):
    subprocess.run(["bash", "-n"], input=code, text=True, check=True)
    for line in code.replace("\\\n", " ").splitlines():
        try:
            _run_line(line)
        except BaseException as error:
            error.add_note(f"in the line: {line}")
            raise


def _run_line(line):
    # A synopsis stands for its shortest use.
    words = shlex.split(
        re.sub(r" \[[A-Z-].*\]", "", line.replace(" KIND ", " mma ")), comments=True
    )
    match _unlaunched(words):
        case ["pebblpy", *arguments] if NEEDS.search(line):
            _parse_command(_redirection(arguments)[0])
        case ["pebblpy", *arguments]:
            _run_command(*_redirection(_made_concrete(arguments)))
        case ["python", script, *arguments] if script.startswith("scripts/"):
            source = (ROOT / script).read_text()
            options = [word.partition("=")[0] for word in arguments if word.startswith("--")]
            assert [option for option in options if f'"{option}"' not in source] == []
        case ["python", script, *arguments] if script.endswith(".py") and not NEEDS.search(line):
            _run_script([script, *_made_concrete(arguments)])
        case [script, *_] if script.startswith("scripts/"):
            assert (ROOT / script).exists()


def _unlaunched(words):
    """The command that a launcher or a job script would start."""
    if words[:1] in (["mpiexec"], ["srun"]):
        return list(dropwhile(lambda word: word not in ("pebblpy", "python"), words))
    if words[:1] == ["sbatch"]:
        script, *arguments = dropwhile(lambda word: not word.endswith(".sbatch"), words)
        command = re.findall(r"^[^#\n]* pebblpy (solve|fit) ", (ROOT / script).read_text(), re.M)
        return ["pebblpy", *command, *arguments]
    return words


def _made_concrete(arguments):
    concrete = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before == "--time-limit":
            word = TIME_LIMIT
        elif word == "FILE":
            word = FILE_OF_KIND[before]
        concrete += sorted(glob.glob(word)) or [word]  # noqa: PTH207
    return concrete


def _redirection(arguments):
    return (arguments[:-2], arguments[-1]) if ">" in arguments else (arguments, None)


def _run_command(arguments, output):
    finished = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert finished.exit_code == 0, finished.output
    if output:
        Path(output).write_text(finished.stdout)


def _parse_command(arguments):
    command = get_command(app)
    while hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    command.make_context("pebblpy", arguments)


def _run_script(argv):
    folder = str(Path(argv[0]).resolve().parent)
    with patch.object(sys, "argv", argv), patch.object(sys, "path", [folder, *sys.path]):
        runpy.run_path(argv[0], run_name="__main__")
