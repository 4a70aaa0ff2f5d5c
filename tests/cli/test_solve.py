"""`solve` and `simulate` as whole processes."""

import json
import os
import signal
import subprocess
import time

import pytest

from tests.engine.problems import Knapsack, expected_values
from tests.support import ENVIRONMENT, ROOT, launched, pebblpy, run

KNAPSACK = ("tests/engine/problems.py:Knapsack", 12, 5)
ENDLESS = "tests/engine/problems.py:Endless"
FIELDS = {"status", "value", "bound", "gap", "nodes", "resumed_nodes", "seconds", "ranks"}


def result_of(*words, **options):
    finished = pebblpy(*words, "--json", **options)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout, parse_constant=pytest.fail)


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_users_problem_is_enumerated_into_one_json_object(ranks, tmp_path):
    output = tmp_path / "solutions.json"
    result = result_of("solve", *KNAPSACK, "--best", 5, "-o", output, ranks=ranks)
    assert result.keys() == FIELDS | {"solutions"}
    assert result["ranks"] == (ranks or 1)
    assert [s["value"] for s in result["solutions"]] == expected_values(Knapsack(12, 5), best=5)
    assert json.loads(output.read_text()) == result


def test_the_readable_result_and_quiet():
    finished = pebblpy("solve", *KNAPSACK, "--quiet")
    assert finished.stdout.startswith(
        f"status   optimal\nvalue    {expected_values(Knapsack(12, 5))[0]}"
    )
    assert finished.stderr == ""


def test_unknown_numbers_are_null():
    result = result_of("solve", ENDLESS, "--node-limit", 0)
    assert (result["status"], result["value"], result["bound"]) == ("node_limit", None, None)


def test_only_rank_0_calls_the_factory_and_its_prints_stay_out_of_the_result(tmp_path):
    (tmp_path / "random.py").write_text(
        "import sys; sys.path.append('.')\n"
        "from tests.engine.problems import Knapsack\n"
        "def make(size: int):\n    print('reading')\n    return Knapsack(size, 1)\n"
    )
    finished = pebblpy("solve", f"{tmp_path}/random.py:make", 8, "--json", ranks=3)
    assert json.loads(finished.stdout)["status"] == "optimal"
    assert finished.stderr.count("reading") == 1


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tsp", "x"], "KIND must be"),
        (["mma", "absent.txt"], "absent.txt: No such file"),
        (["tests/engine/problems.py:nothing"], "no function or class named 'nothing'"),
        ([KNAPSACK[0], "twelve", 5], "do not fit Knapsack"),
        ([ENDLESS, "--workers", 2], "mpiexec -n 2|each rank is one worker"),
        ([ENDLESS, "-o", "absent/out.json"], "cannot be written"),
        ([ENDLESS, "-o", "tests/engine/problems.py"], "needs that file"),
        ([ENDLESS, "--time-limit", "soon"], "--time-limit: 'soon' is not a duration"),
        ([ENDLESS, "--wrong"], "No such option"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(words, message, ranks):
    if "--workers" in words:
        words = ["tests/engine/problems.py:Wide", 1, 1, *words[1:]]
    finished = pebblpy("solve", *words, ranks=ranks)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert sum(finished.stderr.count(text) for text in message.split("|")) == 1
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize(
    ("number", "ranks"), [(signal.SIGINT, None), (signal.SIGTERM, None), (signal.SIGUSR1, 2)]
)
def test_a_signal_gives_a_result_a_checkpoint_and_status_75(number, ranks, tmp_path):
    output = tmp_path / "out.json"
    words = ["solve", ENDLESS, "--checkpoint", tmp_path / "saved", "-o", output]
    command = launched("pebblpy", *words, "--json", "--time-limit", 60, ranks=ranks)
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENVIRONMENT, cwd=ROOT) as process:
        while not output.exists() and process.poll() is None:
            time.sleep(0.01)
        assert json.loads(output.read_text())["status"] == "running"
        process.send_signal(number)
        stopped = json.loads(process.communicate()[0])
    assert (process.returncode, stopped["status"]) == (75, "interrupted")
    resumed = result_of(*words, "--node-limit", 5)
    assert (resumed["resumed_nodes"], resumed["nodes"]) == (stopped["nodes"], stopped["nodes"] + 5)


def test_a_dropped_connection_saves_the_search(tmp_path):
    output = tmp_path / "out.json"
    words = ["solve", ENDLESS, "--checkpoint", tmp_path / "saved", "-o", output]
    terminal, tty = os.openpty()
    command = launched("pebblpy", *words, "--time-limit", 60)
    with subprocess.Popen(
        command,
        stdout=tty,
        stderr=tty,
        env=ENVIRONMENT,
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        os.close(tty)
        os.read(terminal, 1)  # the live line has begun
        os.close(terminal)
        process.send_signal(signal.SIGHUP)
    stopped = json.loads(output.read_text())
    assert (process.returncode, stopped["status"]) == (75, "interrupted")
    assert result_of(*words, "--node-limit", 0)["resumed_nodes"] == stopped["nodes"]


@pytest.mark.parametrize("redirection", ["2>&1 | true", "2>&-", ">&- 2>&-", "2>/dev/full"])
def test_a_run_goes_on_when_nobody_reads_it(redirection, tmp_path):
    (tmp_path / "talkative.py").write_text(
        "import sys; sys.path.append('.')\n"
        "from tests.engine.problems import Endless\n"
        "def make():\n    print('reading', flush=True)\n    return Endless()\n"
    )
    words = f"{tmp_path}/talkative.py:make --node-limit 9 -o {tmp_path}/out.json"
    finished = run("bash", "-o", "pipefail", "-c", f"pebblpy solve {words} {redirection}")
    assert finished.returncode == 0
    assert json.loads((tmp_path / "out.json").read_text())["status"] == "node_limit"


def test_a_deeply_nested_solution_is_printed_and_written(tmp_path):
    output = tmp_path / "out.json"
    printed = pebblpy("solve", "tests/engine/problems.py:Chain", 2000, "-o", output).stdout
    assert "[1, " * 2000 + "null" in printed
    assert "[1, " * 2000 + "null" in output.read_text()


def test_the_command_resumes_what_the_script_saved(tmp_path):
    (tmp_path / "own.py").write_text(
        "import dataclasses, pebblpy\n"
        "@dataclasses.dataclass\nclass Node:\n    depth: int\n"
        "@dataclasses.dataclass\nclass Own(pebblpy.Problem):\n"
        "    sizes: tuple\n"
        "    def root(self): return Node(0)\n"
        "    def bound(self, node): return 0\n"
        "    def solutions(self, node): return []\n"
        "    def branch(self, node): return [Node(node.depth + 1)] * 2\n"
        "def make(flag: bool, *sizes: int | None): return Own((flag, *sizes))\n"
        "if __name__ == '__main__':\n"
        "    pebblpy.solve(make(False, 1, 2), node_limit=9, checkpoint='saved')\n"
    )
    assert run("python", "own.py", cwd=tmp_path).returncode == 0
    words = ["own.py:make", "false", 1, 2, "--node-limit", 1, "--checkpoint", "saved"]
    assert result_of("solve", *words, cwd=tmp_path)["resumed_nodes"] == 9


def test_simulate_says_that_it_is_one_and_can_be_replayed():
    words = ["simulate", *KNAPSACK, "--ranks", 40, "--best", 9]
    measured = result_of(*words)
    assert (measured["simulated"], measured["ranks"]) == (True, 40)
    assert [s["value"] for s in measured["solutions"]] == expected_values(Knapsack(12, 5), best=9)
    assert result_of(*words, "--node-seconds", measured["node_seconds"]) == measured


def test_help_imports_nothing_heavy():
    imports = pebblpy("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    heavy = "numpy", "numba", "pandas", "sklearn", "mpi4py"
    assert not [name for name in heavy if name in imports]
