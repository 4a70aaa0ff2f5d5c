import importlib
import sys
from textwrap import dedent

import pytest


class Project:
    """A user's files, which a test edits and imports afresh, as the next run would."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, **sources):
        for name, source in sources.items():
            (self.folder / f"{name}.py").write_text(dedent(source))

    def edit(self, old, new):
        [path] = [path for path in self.folder.glob("*.py") if old in path.read_text()]
        path.write_text(path.read_text().replace(old, new))

    def load(self, name):
        self.forget()
        importlib.invalidate_caches()
        return importlib.import_module(name)

    def forget(self):
        for path in self.folder.glob("*.py"):
            sys.modules.pop(path.stem, None)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # it goes by whole seconds
    yield (project := Project(tmp_path))
    project.forget()
