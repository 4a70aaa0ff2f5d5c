"""However a search ends, its callbacks hear the result, its work is saved and its memory freed."""

import gc
import weakref

import numpy as np
import pytest

import pebblpy

from .compiled_problems import Subset
from .problems import Endless, Knapsack, Leaves

RUNNERS = {
    "serial": pebblpy.solve,
    "threads": lambda problem, **options: pebblpy.solve(problem, workers=3, **options),
    "simulated": lambda problem, **options: pebblpy.simulate(
        problem, pebblpy.Machine(5, 0.01), **options
    ),
}
on_every_transport = pytest.mark.parametrize("run", RUNNERS.values(), ids=RUNNERS)


def fail(_):
    raise KeyError("on purpose")


@on_every_transport
@pytest.mark.parametrize("best", [None, 20])
def test_on_solutions_hears_the_result_last(run, best, tmp_path):
    for _ in ("fresh", "resumed"):
        heard = []
        result = run(Knapsack(9, 1), best=best, checkpoint=tmp_path, on_solutions=heard.append)
        assert heard[-1] == result.solutions


@on_every_transport
@pytest.mark.parametrize("callback", ["progress", "on_solutions"])
def test_a_callbacks_exception_is_raised_once_the_search_is_saved(run, callback, tmp_path):
    with pytest.raises(KeyError, match="on purpose") as caught:
        run(Endless(), checkpoint=tmp_path, **{callback: fail})
    stopped = caught.value.search_result
    resumed = pebblpy.solve(Endless(), checkpoint=tmp_path, node_limit=0)
    assert stopped.status == "interrupted"
    assert (resumed.nodes, resumed.value) == (stopped.nodes, stopped.value)
    assert stopped.nodes > 0


def test_a_failure_of_the_last_callback_keeps_the_proof():
    heard = []
    with pytest.raises(KeyError) as caught:
        pebblpy.solve(Leaves(2, 1), progress=fail, on_solutions=heard.append)
    assert caught.value.search_result.status == "optimal"
    assert heard[-1] == caught.value.search_result.solutions


@on_every_transport
@pytest.mark.parametrize("pair", [(1, "refused"), (1,), (float("nan"), 0), ("one", 0)])
def test_a_bad_start_is_refused_before_anything_is_saved(run, pair, tmp_path):
    class Checking(Knapsack):
        def checked_solution(self, value, solution):
            if solution == "refused":
                raise pebblpy.InputError("it does not fit")
            return value, solution

    with pytest.raises(pebblpy.InputError, match=r"start\[1\]: "):
        run(Checking(5, 1), start=[(0, ()), pair], checkpoint=tmp_path)
    assert not list(tmp_path.iterdir())


class Tracked(Subset):
    """Notes each workspace that it hands out."""

    def __init__(self, references, fails):
        super().__init__(60, 30, seed=1)
        self.references, self.fails = references, fails

    def fingerprint(self):
        return self.gains

    def workspace(self):
        gains, most, totals = super().workspace()
        totals = np.copy(totals)
        self.references.append(weakref.ref(totals))
        return gains, most, totals

    def decode(self, value, words):
        return fail(value) if self.fails else super().decode(value, words)


@on_every_transport
@pytest.mark.parametrize("ending", ["limit", "callback", "problem"])
def test_a_finished_solve_frees_its_memory_without_the_collector(run, ending):
    pebblpy.solve(Subset(2, 1, 0))  # compiling leaves cycles of numba's own
    references = []
    problem = Tracked(references, fails=ending == "problem")
    references.append(weakref.ref(problem))
    progress = fail if ending == "callback" else lambda _: None
    gc.disable()
    try:
        try:
            run(problem, best=10**4, time_limit=0.3, progress=progress)
        except KeyError:
            assert ending != "limit"
        del problem
        assert [reference() for reference in references] == [None] * len(references)
    finally:
        gc.enable()
