import sys

import pytest

from pebblpy.apps.knapsack import Knapsack
from tests.knapsack.on_ranks import check_optima
from tests.support import run, shared


def test_the_optima_serially():
    check_optima(shared("data/knapsack"), Knapsack)


@pytest.mark.parametrize("ranks", [2, 3, 8, 16])
def test_the_optima_under_mpiexec(ranks):
    folder = shared("data/knapsack")
    done = run(sys.executable, "-m", "tests.knapsack.on_ranks", folder, ranks=ranks)
    assert done.stdout == f"agreed on {ranks} ranks\n", done.stderr
