"""The cache of compiled kernels: cold, shared, damaged and impossible to write."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import ENVIRONMENT, ROOT, run

from .cluster import finish

COLD_START = """
import json, pebblpy
from numba.core import event
from tests.engine.compiled_problems import Subset
comm, problem = pebblpy.world(), Subset(12, 4, seed=1)
with event.install_recorder("numba:compile") as compilations:
    value = pebblpy.solve(problem, comm=comm).value
compiled = comm.gather(bool(compilations.buffer))
if comm.rank == 0:
    print(json.dumps([value == max(problem.every_solution())[0], compiled]))
"""

TINY = """
import sys
from pebblpy.compiled import kernel

@kernel(allocates=False)
def double(x):
    return x + x

print(double(eval(sys.argv[1])), "loaded" if double.stats.cache_hits else "compiled")
"""


@pytest.fixture
def tiny(tmp_path):
    """The command for a program with one kernel, installed in a folder of its own."""
    program = tmp_path / "install/tiny.py"
    program.parent.mkdir()
    program.write_text(TINY)
    return ["env", "--unset=NUMBA_CACHE_DIR", "--unset=XDG_CACHE_HOME", sys.executable, program]


@pytest.fixture
def read_only(tiny):
    tiny[-1].parent.chmod(0o555)
    as_any_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    return [*as_any_user, *tiny]


def test_on_a_cold_cache_only_rank_0_compiles(tmp_path):
    settings = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(ROOT)}
    done = run(sys.executable, "-c", COLD_START, ranks=4, env=settings)
    assert json.loads(done.stdout) == [True, [True, False, False, False]], done.stderr


def test_jobs_that_compile_at_once_keep_their_own_code(tiny):
    jobs = [
        subprocess.Popen([*tiny, number], env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)
        for number in ("2", "1.5")
    ]
    assert [finish(job).stdout for job in jobs] == ["4 compiled\n", "3.0 compiled\n"]
    assert [run(*tiny, number).stdout for number in ("2", "1.5")] == ["4 loaded\n", "3.0 loaded\n"]


def test_a_read_only_install_caches_at_home_and_replaces_damaged_files(read_only, tmp_path):
    home = {"HOME": str(tmp_path)}
    assert run(*read_only, 2, env=home).stdout == "4 compiled\n"
    [index] = tmp_path.glob(".cache/numba/*/*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert run(*read_only, 2, env=home).stdout == "4 compiled\n"
    assert run(*read_only, 2, env=home).stdout == "4 loaded\n"


def test_with_no_writable_folder_it_runs_and_warns_once(read_only, tmp_path):
    done = run(*read_only, 2, ranks=2, env={"HOME": str(tmp_path / "install")})
    assert done.stdout.count("compiled") == 2
    assert done.stderr.count("Set NUMBA_CACHE_DIR") == 1
