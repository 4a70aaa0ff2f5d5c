import json
import shlex
import sys

from tests.support import run


def test_the_benchmark_tells_right_values_from_wrong_ones():
    answer = json.dumps({"value": 0.097668042595, "nodes": 1, "seconds": 1000})
    baseline = shlex.join([sys.executable, "-c", f"print({answer!r})"])
    finished = run(sys.executable, "scripts/benchmark_mma.py", "--baseline", baseline, "--quick")
    rows = {
        line.split("|")[1].strip(): line for line in finished.stdout.splitlines() if "|" in line
    }
    assert "WRONG" not in rows["500 10 8 1"]
    assert "WRONG" in rows["5000 5 8 1"]
    assert finished.returncode == 1
