"""Nodes and solutions that are nested deeply, as a linked list of decisions is."""

import json
from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import pytest

import pebblpy
from pebblpy import codec
from pebblpy.apps.cli.shell import to_json
from pebblpy.nesting import deep_copy
from pebblpy.testing import check_problem

from .problems import Chain, links


@dataclass
class Link:
    step: int
    rest: Any


class Pair(NamedTuple):
    step: int
    rest: Any


LINKS = {
    "tuple": lambda step, rest: (step, rest),
    "list": lambda step, rest: [2**70 + step, {0.5}, rest],
    "dict": lambda step, rest: {(1, "step"): step, "rest": rest},
    "deque": lambda step, rest: deque([step, rest]),
    "dataclass": Link,
    "named tuple": Pair,
}


def chain(link, depth):
    value = None
    for step in range(depth):
        value = link(step, value)
    return value


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
@pytest.mark.parametrize("depth", [250, 510, 1100])
def test_deep_values_are_copied_and_encoded_whole(link, depth):
    value = chain(link, depth)
    data = codec.encode(value)
    for twin in codec.decode(data), deep_copy(value):
        assert type(twin) is type(value)
        assert codec.encode(twin) == data
        assert codec.content(twin) == codec.content(value)
    assert codec.content(value) != codec.content(chain(link, depth - 1))


def test_a_value_that_contains_itself_is_refused():
    loop = [1]
    loop.append((loop,))
    for function in codec.encode, codec.content:
        with pytest.raises(pebblpy.ProblemError, match="contains itself"):
            function(loop)


def test_deep_json_is_what_the_library_would_write():
    level = {"a\n": [1.5, "b", None, [], {}], "rest": "HOLE"}
    before, after = json.dumps(level).split('"HOLE"')
    value = chain(lambda _, rest: level | {"rest": rest}, 2000)
    is_same = to_json(value) == before * 2000 + "null" + after * 2000  # a diff would take minutes
    assert is_same


@pytest.mark.parametrize("depth", [400, 5000])
def test_a_linked_list_of_decisions_is_solved_listed_and_resumed(depth, tmp_path):
    assert links(pebblpy.solve(Chain(depth)).solution) == [1] * depth
    pebblpy.solve(Chain(depth), best=2, checkpoint=tmp_path, node_limit=depth)
    machine = pebblpy.Machine(3, 0.001)
    listed = pebblpy.simulate(Chain(depth), machine, best=2, checkpoint=tmp_path)
    assert [links(found)[0] for _, found in listed.solutions] == [1, 0]


class NearlyDecided(Chain):
    def root(self):
        return self.depth - 2, chain(LINKS["tuple"], self.depth - 2)


class Overstated(NearlyDecided):
    def bound(self, node):
        return 0


def test_a_deep_problem_can_be_checked():
    assert check_problem(NearlyDecided(520), processes=1, time_limit=30).whole_tree
    with pytest.raises(pebblpy.ProblemError, match="the bound 0 is invalid"):
        check_problem(Overstated(1100), processes=0, time_limit=30)
