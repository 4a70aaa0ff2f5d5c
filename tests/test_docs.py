"""Every command and Python block in the manual runs, and its links lead somewhere.

tests/manual.py has the rules, and tests/samples/manual the files that the commands name.
"""

import re
import shutil
import socket
import sys
from pathlib import Path

import pytest

from tests import manual
from tests.support import ROOT

each_page = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """A working folder with the sample files and no network, whose modules are then forgotten."""
    shutil.copytree(ROOT / "tests/samples/manual", tmp_path, dirs_exist_ok=True)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    for owner, name in (socket, "getaddrinfo"), (socket.socket, "connect"):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("the page uses the network"))
    before = set(sys.modules)
    yield
    for name in sys.modules.keys() - before:
        if Path(vars(sys.modules[name]).get("__file__") or "/").is_relative_to(tmp_path):
            del sys.modules[name]


@each_page
def test_the_blocks_run(page, readers_folder):
    for number, (language, code) in enumerate(manual.blocks(page), 1):
        if language == "python":
            manual.run_python(code, number)
        else:
            manual.run_shell(code)


@pytest.mark.parametrize(
    "line",
    [
        "pebblpy solve mma FILE --no-such-option",
        "pebblpy solve mma big.txt --no-such-option  # needs a day",
        "sbatch --ntasks=4 slurm/solve.sbatch mma absent.txt",
        "mpiexec -n 2 python absent.py",
        "python scripts/benchmark_pybnb.py --no-such-option",
        "pip install '.[mpich]",
    ],
)
def test_a_wrong_command_would_be_noticed(line, readers_folder):
    with pytest.raises(Exception, match=r"no-such-option|absent|bash"):
        manual.run_shell(line)


@each_page
def test_a_listing_of_an_example_is_that_file(page):
    for _, code in manual.blocks(page):
        if (name := manual.file_name(code)) and (example := ROOT / "examples" / name).exists():
            assert code == f"# {name}\n{example.read_text()}"


@each_page
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
