"""Seeded simulated runs, each checked against the serial search and against its own tree."""

import math
import random
import tempfile
from contextlib import contextmanager
from unittest.mock import patch

import pebblpy
from pebblpy.parallel import leader
from pebblpy.parallel.post import Post
from pebblpy.parallel.termination import Sweep

from .problems import DividedTree, RandomTree, expected_values, values

CRITERIA = [
    {},
    {},
    {"best": 1},
    {"best": 7},
    {"best": 1000},
    {"within_abs": 2.5},
    {"within_rel": 0.5},
    {"cutoff": 0.25},
    {"best": 5, "within_abs": 1, "within_rel": 0.9, "cutoff": -1},
]


def check_scenario(seed):
    draw = random.Random(seed)
    problem = draw.choice([RandomTree, RandomTree, DividedTree])(
        size=draw.choice([1, 2, 10, 60, 60, 300]),
        seed=seed,
        shape=draw.choice(["bushy", "bushy", "bushy", "thin", "chain"]),
        feasible=draw.choice([0, 0.05, 0.3, 0.9]),
        sense=draw.choice(["minimize", "maximize"]),
        padding=draw.choice([0, 3000]),  # too large for a token, or not
    )
    criteria = draw.choice(CRITERIA)
    serial = pebblpy.solve(problem, **criteria)
    assert values(serial) == expected_values(problem, **criteria)

    problem.visits.clear()
    if draw.random() < 0.3:
        result = _run_in_instalments(problem, criteria, draw)
    else:
        result = _run(problem, criteria, draw)

    assert (result.status, result.bound) == (serial.status, serial.bound)
    assert result.solutions == serial.solutions if criteria else result.value == serial.value
    assert result.nodes == problem.visits.total()
    assert max(problem.visits.values()) == 1, "a node was searched twice"
    assert _unprunable(problem, result, criteria) <= problem.visits.keys(), "a node was lost"


def _run(problem, criteria, draw, **options):
    ranks = round(200 ** draw.random() ** 1.5)
    machine = pebblpy.Machine(
        ranks,
        node_seconds=draw.choice([1e-3, 5e-3, 0.02]),
        latency=draw.choice([5e-6, 1e-3, 1e-2]),
        jitter=draw.choice([0, 1, 2.5]),
    )
    with _audited_pauses(draw, chance=draw.choice([0, 0.03])):
        return pebblpy.simulate(
            problem,
            machine,
            order=draw.choice(["best", "depth", "breadth", "dive"]),
            cluster_size=draw.choice([1, 2, 3, 5, 16, 64]),
            seed=draw.randrange(10**6),
            **criteria,
            **options,
        )


@contextmanager
def _audited_pauses(draw, chance):
    """Pause at random, as a checkpoint timer would, and check that each pause is really quiet."""
    posts = []
    make_post, drain, must_pause = Post.__init__, leader.drain, leader.Leader._must_pause

    def make_listed_post(post, *arguments):
        posts.append(post)
        make_post(post, *arguments)

    def audited_drain():
        tally = yield from drain()
        assert sum(post.sent - post.received for post in posts) == 0, "a sweep ended early"
        return tally

    def may_pause(self):
        return must_pause(self) or (self._rank.phase == "searching" and draw.random() < chance)

    with (
        patch.object(Post, "__init__", make_listed_post),
        patch.object(leader, "drain", audited_drain),
        patch.object(leader.Leader, "_must_pause", may_pause),
    ):
        yield


def _run_in_instalments(problem, criteria, draw):
    """Stops at limits, and resumes on other machines. A node in flight at a stop would be lost."""
    optimum = min((problem.sign * value for value in expected_values(problem)), default=math.inf)
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(3):
            limit = draw.choice(
                [{"node_limit": draw.randrange(60)}, {"time_limit": draw.random() / 5}]
            )
            stopped = _run(problem, criteria, draw, checkpoint=folder, **limit)
            assert problem.sign * stopped.bound <= optimum
        return _run(problem, criteria, draw, checkpoint=folder)


def _unprunable(problem, result, criteria):
    """The nodes that every search must visit: no cutoff can prune any of their ancestors."""
    costs = [problem.sign * value for value in values(result)]
    if not costs:
        limit = problem.sign * criteria["cutoff"] if "cutoff" in criteria else math.inf
    else:
        limit = math.inf if criteria == {"best": 1000} else costs[-1]
    needed, waiting = set(), [0]
    while waiting:
        needed.add(node := waiting.pop())
        if problem.bounds[node] < limit:
            waiting += problem.children[node]
    return needed


def drain_without_confirming():
    """The termination check with only its first sweep."""
    return (yield Sweep())
