import json
import math
import sys

import pytest

from pebblpy.memory import cgroup_limit
from pebblpy.units import parse_duration, parse_size
from tests.support import run

PROGRAM = """
import json, sys, psutil, pebblpy
from tests.engine.problems import Wide
limit = psutil.Process().memory_info().rss + 120e6
result = pebblpy.solve(Wide(*json.loads(sys.argv[1])), order="breadth", memory_limit=limit)
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps([result.status, result.nodes, result.bound, peak / limit]))
"""


def search_wide(*arguments):
    if sys.platform != "linux":
        pytest.skip("peak memory is read from Linux's /proc")
    return json.loads(run("python", "-c", PROGRAM, json.dumps(arguments)).stdout)


def test_a_search_that_would_not_fit_goes_depth_first_and_finishes():
    status, nodes, _, share_of_limit = search_wide(15, 40_000)  # 1.3 GB breadth-first
    assert (status, nodes) == ("infeasible", 2**16 - 1)
    assert share_of_limit < 1


def test_a_search_that_cannot_fit_stops_with_its_bound():
    status, _, bound, share_of_limit = search_wide(10**6, 40_000)
    assert (status, bound) == ("memory_limit", 0)
    assert share_of_limit < 1


@pytest.mark.parametrize(
    ("membership", "files", "limit"),
    [
        ("0::/job/step", {"job/memory.max": "5000", "job/step/memory.max": "max"}, 5000),
        ("3:cpu:/x\n2:memory:/job", {"memory/job/memory.limit_in_bytes": "7000"}, 7000),
        ("0::/", {}, math.inf),
    ],
)
def test_the_tightest_cgroup_limit_is_found(tmp_path, membership, files, limit):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cgroup_limit(tmp_path) == limit


def test_units():
    assert [parse_size(size) for size in ("500MB", "2 GiB", "4g", 10)] == [5e8, 2**31, 2**32, 10]
    assert [parse_duration(time) for time in ("90s", "10m", "2H", 1e-7)] == [90, 600, 7200, 1e-7]
