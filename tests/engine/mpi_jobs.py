"""What the tests run under a real mpiexec: `python -m tests.engine.mpi_jobs JOB`."""

import json
import os
import signal
import sys
import threading
import time

import numpy as np
import pytest

import pebblpy

from .compiled_problems import Subset
from .problems import Chain, DividedTree, Endless, Knapsack, RandomTree, links
from .scenarios import CRITERIA


def agreement(comm):
    for seed, criteria in enumerate(CRITERIA):
        order = ["best", "depth", "breadth", "dive"][seed % 4]
        for problem in (
            Knapsack(11, seed),
            DividedTree(300, seed, padding=3000),
            Subset(12, 4, seed),
        ):
            serial = pebblpy.solve(problem, **criteria)
            result = pebblpy.solve(problem, comm=comm, order=order, cluster_size=4, **criteria)
            assert (result.ranks, result.value) == (comm.size, serial.value)
            assert result.solutions == serial.solutions or not criteria
    assert pebblpy.on_each_rank(comm, lambda: comm.rank) == list(range(comm.size))
    return "agreed"


def balancing(comm):
    class Slow(Endless):
        def prepare(self, node):
            time.sleep(0.002)
            return node

    statistics = pebblpy.solve(Slow(), comm=comm, cluster_size=4, node_limit=3000).statistics
    return {"transfers": statistics.transfers, "nodes": [rank.nodes for rank in statistics.ranks]}


class Heavy(pebblpy.Problem):
    """Nodes and solutions of 50 MB. Rank 0 dawdles, so that the others get some."""

    def root(self):
        return np.zeros(1, np.int64)

    def bound(self, node):
        assert len(node) == 1 or np.array_equal(node, self._filled(node[0]))
        time.sleep(0.5 * (pebblpy.context().rank == 0))
        return 0

    def solutions(self, node):
        return [(int(node[0]), (pebblpy.context().rank, node))] * (len(node) > 1)

    def branch(self, node):
        return [self._filled(first) for first in range(1, 5)] if len(node) == 1 else []

    def _filled(self, first):
        return np.arange(first, first + 6_250_000)


def heavy(comm):
    result = pebblpy.solve(Heavy(), comm=comm, best=4)
    for value, (_, array) in result.solutions:
        assert np.array_equal(array, Heavy()._filled(value))
    return [[value, finder] for value, (finder, _) in result.solutions]


def own_messages(comm):
    """The caller's messages on the same communicator are left alone."""
    sent = comm.isend("mine", (comm.rank + 1) % comm.size)
    half = comm.Split(comm.rank % 2)
    values = [pebblpy.solve(Knapsack(9, 1), comm=c).value for c in (comm, half, comm)]
    half.Free()
    received = comm.recv()
    sent.wait()
    return [received, len(set(values))]


def failure(comm, where, rank):
    def fail(place):
        if where == place and comm.rank == int(rank):
            threading.Thread(target=time.sleep, args=[600]).start()
            raise KeyError("on purpose")
        if where == "killed" and place == "bound" and comm.rank == int(rank):
            os.kill(os.getpid(), signal.SIGKILL)

    class Failing(Endless):
        def warm_up(self):
            fail("warm_up")

        def bound(self, node):
            fail("bound")
            return super().bound(node)

    fail("script")
    pebblpy.solve(Failing(), comm=comm)


def signal_to_one_rank(comm):
    class Signalling(Endless):
        def bound(self, node):
            if comm.rank == comm.size - 1:
                os.kill(os.getpid(), signal.SIGUSR1)
            return super().bound(node)

    return pebblpy.solve(Signalling(), comm=comm).status


def endings(comm, folder):
    """Every rank gets a deep solution, a refused start, and a callback's error with the result."""
    heard = []
    result = pebblpy.solve(Chain(3000), comm=comm, best=2, on_solutions=heard.append)
    assert [len(links(found)) for _, found in result.solutions] == [3000, 3000]
    assert comm.rank or heard[-1] is result.solutions
    with pytest.raises(pebblpy.InputError, match="start"):
        pebblpy.solve(Endless(), comm=comm, start=[1], checkpoint=folder)
    with pytest.raises(ZeroDivisionError) as caught:
        pebblpy.solve(Endless(), comm=comm, progress=lambda _: 1 / 0, checkpoint=folder)
    resumed = pebblpy.solve(Endless(), comm=comm, checkpoint=folder, time_limit=0)
    return resumed.resumed_nodes == caught.value.search_result.nodes > 0


def other_instances(comm):
    problem = Knapsack(9, seed=1)
    problem.rank = comm.rank
    assert pebblpy.solve(problem, comm=comm).status == "optimal"
    try:
        pebblpy.solve(Knapsack(9, seed=comm.rank // 2), comm=comm)
    except pebblpy.InputError as error:
        return str(error)


def other_searches(comm):
    problem, errors = Knapsack(9, seed=1), []
    for capacity, best in (problem.capacity, 2 + comm.rank), (20 + comm.rank, 2):
        problem.capacity = capacity
        try:
            pebblpy.solve(problem, comm=comm, best=best)
        except pebblpy.InputError as error:
            errors.append(str(error))
    return errors


def unshared_folder(comm, folder):
    """Rank 1 is refused the folder, as it would be on a machine that does not mount it."""
    if comm.rank == 1:
        import tempfile

        tempfile.TemporaryFile = lambda dir: open(dir / "absent" / "probe", "wb")  # noqa: SIM115, PTH123
    try:
        pebblpy.solve(RandomTree(9, 1), comm=comm, checkpoint=folder)
    except pebblpy.InputError as error:
        return str(error)


if __name__ == "__main__":
    world = pebblpy.world()
    answers = world.gather(globals()[sys.argv[1]](world, *sys.argv[2:]))
    if world.rank == 0:
        assert all(answer == answers[0] for answer in answers)
        print(json.dumps(answers[0]))
