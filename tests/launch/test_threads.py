"""Under a launcher, BLAS and numba keep to one thread in each rank."""

import json
import sys

import pytest

from tests.support import run

SCRIPT = """
import json, numpy, threadpoolctl, pebblpy
{before}
comm = pebblpy.world()
import numba, scipy.linalg
blas = {{pool["num_threads"] for pool in threadpoolctl.threadpool_info()}}
numba.config.reload_config()  # as every compilation does
if comm.rank == 0:
    print(json.dumps([sorted(blas), numba.get_num_threads()]))
"""


@pytest.mark.parametrize("before", ["", "import numba", "import numba; numba.get_num_threads()"])
def test_pools_are_limited_whenever_they_were_loaded(before):
    unset = [f"--unset={pool}_NUM_THREADS" for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA")]
    done = run("env", *unset, sys.executable, "-c", SCRIPT.format(before=before), ranks=2)
    assert json.loads(done.stdout) == [[1], 1], done.stderr


def test_a_number_in_the_environment_is_kept():
    wanted = {f"{pool}_NUM_THREADS": "2" for pool in ("OMP", "NUMBA")}
    done = run(sys.executable, "-c", SCRIPT.format(before=""), ranks=2, env=wanted)
    blas, numba = json.loads(done.stdout)
    assert (max(blas), numba) == (2, 2)
