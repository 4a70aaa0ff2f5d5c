"""The manual's Python examples run, and its links lead somewhere."""

import re

import pytest

from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES_WITH_EXAMPLES = ["problems", "solving", "parallel", "mma", "knapsack", "classifier"]


@pytest.mark.parametrize("name", PAGES_WITH_EXAMPLES)
def test_the_examples_run(name, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{name}.md").read_text(), re.S)
    assert examples
    for number, example in enumerate(examples):
        (script := tmp_path / f"example_{number}.py").write_text(example)
        finished = run("python", script, cwd=tmp_path)
        assert finished.returncode == 0, finished.stderr


def test_the_example_script_runs_under_mpiexec():
    assert run("python", "examples/knapsack.py", ranks=2).stdout.count("optimal") == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
