"""What the tutorial promises beyond its blocks: the tree, the debugger and real ranks."""

import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from knapsack import Knapsack
from knapsack_compiled import CompiledKnapsack

import pebblpy
from pebblpy.testing import search_tree
from tests.support import ENVIRONMENT, ROOT, run

EXAMPLE = ROOT / "examples/knapsack.py"


def test_the_problem_is_no_longer_than_pybnbs_first_example():
    assert len(EXAMPLE.read_text().splitlines()) <= 65


@pytest.mark.parametrize("size", [20, 70])
def test_the_compiled_form_searches_the_same_tree(size):
    forms = Knapsack(size, seed=2), CompiledKnapsack(size, seed=2)
    plain, compiled = (pebblpy.solve(form, order="depth") for form in forms)
    assert (plain.solutions, plain.nodes) == (compiled.solutions, compiled.nodes)


def test_the_example_script_runs_under_mpiexec():
    assert run("python", EXAMPLE, ranks=2).stdout.count("optimal") == 1


def test_a_breakpoint_in_bound_works_under_the_command(tmp_path):
    line = "        decided, room, value, _ = node\n"
    source = EXAMPLE.read_text().replace(line, f"{line}        if not decided: breakpoint()\n")
    (tmp_path / "paused.py").write_text(source)
    command = "pebblpy", "solve", tmp_path / "paused.py:Knapsack", "5", "--json"
    finished = subprocess.run(
        command, input="p room\nc\n", capture_output=True, text=True, env=ENVIRONMENT, timeout=180
    )
    assert f"(Pdb) {Knapsack(5).capacity}" in finished.stderr
    assert finished.stdout.startswith('{"status": "optimal"')


def test_the_tree_is_that_of_a_depth_first_solve():
    rows = search_tree(Knapsack(9), node_limit=1000).rows
    result = pebblpy.solve(Knapsack(9), order="depth")
    assert sum(row.bound is not None for row in rows) == result.nodes
    assert [row.improves_to for row in rows if row.improves_to][-1] == result.value
    assert {row.fate for row in rows} == {"branched", "leaf", "pruned"}


def test_the_tutorial_shows_the_tree_as_it_is_printed_and_drawn(tmp_path):
    tree = search_tree(Knapsack(size=4), node_limit=9)
    tree.draw(tmp_path / "tree.svg")
    assert f"```text\n{tree}\n```" in (ROOT / "docs/tutorial.md").read_text()
    assert (tmp_path / "tree.svg").read_text() == (ROOT / "docs/tree.svg").read_text()


class Markup(Knapsack):
    class Node(tuple):
        def __repr__(self):
            return '</text><script a="b">&\x1b[2J\n'

    def root(self):
        return self.Node(super().root())

    def pack(self, node):
        return tuple(node)


def test_a_nodes_text_stays_text(tmp_path):
    (tree := search_tree(Markup(3))).draw(tmp_path / "tree.svg")
    label = '</text><script a="b">&?[2J'
    assert ElementTree.parse(tmp_path / "tree.svg").find(".//{*}text").text == label
    assert str(tree).startswith(f"{label}  bound")


def test_the_compiled_form_is_exact_with_huge_whole_values():
    for seed in range(20):
        plain, compiled = Knapsack(12, seed), CompiledKnapsack(12, seed)
        items = [(weight // 100, weight // 100 * 10**12 + weight % 7) for weight, _ in plain.items]
        plain.items = sorted(items, key=lambda item: -item[1] / item[0])
        plain.capacity = compiled.capacity = 30
        compiled.items = np.array(plain.items)
        result = pebblpy.solve(compiled)
        assert result.value == result.bound == pebblpy.solve(plain).value
