"""With NUMBA_DISABLE_JIT=1, kernels run as Python and do what their machine code does."""

import pebblpy
from pebblpy.apps import knapsack, mma
from pebblpy.compiled import highest_bit, kernel, lowest_bit, popcount, shift_right
from tests.support import run

from .compiled_problems import Subset


@kernel
def _operations(word):
    return popcount(word), lowest_bit(word), highest_bit(word), shift_right(word, word & 3)


def answers():
    yield from ([*map(int, _operations(word))] for word in (0, 1, 12, -1, -8, 2**62 + 1, -(2**63)))
    for problem in (
        Subset(9, 3, 1),
        knapsack.Knapsack(knapsack.random_instance("uncorrelated", 70), table_states=100),
        mma.DominanceMMA(mma.random_instance(70, 3, 14, seed=1), heuristic=None),  # two words a set
        mma.DominanceMMA(mma.random_instance(9, 70, 2, seed=1), max_degree=2, heuristic=None),
        mma.PublishedMMA(mma.random_instance(70, 3, 2, seed=1)),
    ):
        for best in None, 3:
            result = pebblpy.solve(problem, best=best)
            yield result.status, result.bound, result.nodes, result.solutions


def test_operations_and_searches_give_the_same_answers():
    program = f"from {__name__} import answers; print(*answers(), sep='\\n')"
    printed = run("python", "-c", program, env={"NUMBA_DISABLE_JIT": "1"})
    assert printed.stderr == ""
    assert printed.stdout.splitlines() == [*map(str, answers())]
