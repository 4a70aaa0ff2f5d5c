"""`pebblpy anneal` and `pebblpy tts`."""

import json
import signal
import sys

import dimod
import pytest
from typer.testing import CliRunner

from pebblpy import InputError
from pebblpy.apps.anneal import Qubo
from pebblpy.apps.cli.app import app
from pebblpy.apps.cli.display import Display
from tests.support import run

SQUARE = "4 4\n1 2\n2 3\n3 4\n4 1\n"

ON_RANKS = """
import sys, dimod, networkx as nx, pebblpy
from pebblpy.apps.anneal.problems.unconstrained import MaxCut
from pebblpy.apps.anneal.tts.studies import generated_3r3x, study
from pebblpy.apps.cli import main

comm = pebblpy.world()
service = dimod.TrackingComposite(dimod.ExactSolver())
assert MaxCut(nx.cycle_graph(4)).solve(service, comm=comm).value == 4
assert len(service.inputs) == (comm.rank == 0)
result = study(generated_3r3x([4], 3, form="gadget"), ["sa"], 0.01, lengths=[8], comm=comm)
assert comm.allgather(result) == [result, result] and len(result.measurements) == 3
main()
"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "square").write_text(SQUARE)

    def command(line, status=0):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == status
        return json.loads(result.stdout) if "--json" in line else result.stdout

    return command


@pytest.mark.parametrize(
    ("kind", "text", "value", "solution"),
    [
        ("maxcut", SQUARE, 4, [1, 3]),
        ("mis", "3 2\n1 2\n2 3\n", 2, [1, 3]),
        ("modularity", "4 2\n1 3\n2 4\n", 0.5, [[1, 3], [2, 4]]),
        ("qubo", "2 3\n1 1 -1\n2 2 -2\n1 2 1\n", -2, {"1": 0, "2": 1}),
        ("xorsat", "p cnf 3 3\nx1 2 3 0\nx-1 2 0\nx2 0\n", 0, {"1": 1, "2": 1, "3": 1}),
    ],
)
def test_each_kind_is_solved_in_the_files_own_terms(command, tmp_path, kind, text, value, solution):
    (tmp_path / "input").write_text(text)
    fields = command(f"anneal {kind} input --target {value} --json -o out.json")
    assert (fields["value"], fields["solution"], fields["method"]) == (value, solution, "auto")
    assert fields == json.loads((tmp_path / "out.json").read_text())


def test_the_summary_and_the_picture(command, tmp_path):
    assert "value     4\n" in command("anneal maxcut square --target 4 --plot cut.svg")
    assert "<svg" in (tmp_path / "cut.svg").read_text()


@pytest.mark.parametrize("line", ["anneal maxcut square --time-limit 1h", "tts --time-limit 1h"])
def test_a_signal_ends_the_run_with_a_result(command, monkeypatch, line):
    monkeypatch.setattr(Display, "update", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert command(f"{line} --json", status=75)["status"] == "interrupted"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("anneal maxcut square --method magic", "must be one of"),
        ("anneal maxcut square --time-limit soon", "not a duration"),
        ("anneal maxcut square -o square", "another use"),
        ("anneal maxcut square --plot cut.bmp", "must end in"),
        ("anneal qubo square --plot cut.png", "--plot is for"),
        ("tts maxcut", "needs FILES"),
        ("tts --sizes 8,x", "--sizes takes numbers"),
        ("tts --quantiles 50", "from 0 to 1"),
        ("tts --time-limit 0", "above 0"),
        ("tts --seed -1", "seed must be"),
    ],
)
def test_bad_usage_is_refused(command, line, cause):
    with pytest.raises(InputError, match=cause):
        command(line)


def test_tts_gives_points_and_a_plot(command, tmp_path):
    options = "--instances 2 --methods sa --sweeps 4,16 --time-limit 0.02 --quantiles 0.5,1"
    fields = command(f"tts --sizes 6,8 {options} --plot tts.svg --json")
    points = [(point["size"], point["quantile"]) for point in fields["points"]]
    assert points == [(12, 0.5), (16, 0.5), (12, 1), (16, 1)]
    assert "Digital Annealer" in (tmp_path / "tts.svg").read_text()


def test_tts_on_files_finds_its_own_targets(command):
    assert command("tts maxcut square --time-limit 0.05 --json")["instances"][0]["target"] == 4
    assert "sa      1/1" in command("tts maxcut square --methods sa --contest 0.05")


def test_under_mpiexec_one_rank_prints_and_one_calls_a_service(tmp_path):
    (tmp_path / "square").write_text(SQUARE)
    words = "anneal", "maxcut", tmp_path / "square", "--method", "sa", "--target", 4, "--json"
    finished = run(sys.executable, "-c", ON_RANKS, *words, ranks=2)
    assert finished.returncode == 0, finished.stderr
    assert json.loads(finished.stdout)["solution"] == [1, 3]


class InterruptedService(dimod.RandomSampler):
    def sample(self, bqm, **keywords):
        signal.raise_signal(signal.SIGTERM)
        raise InputError("interrupted while waiting")


@pytest.mark.parametrize(
    "line",
    [
        "anneal maxcut square --method dwave",
        "tts --sizes 4 --methods dwave",
        "tts maxcut square --methods sa,dwave --contest 0.01",
    ],
)
def test_a_signal_while_a_service_works_is_no_bad_input(command, monkeypatch, line):
    monkeypatch.setattr("pebblpy.apps.anneal.services.dwave.QpuSampler", InterruptedService)
    command(line, status=75)


def test_ctrl_c_in_a_script_is_not_swallowed():
    with pytest.raises(KeyboardInterrupt):
        Qubo(dimod.generators.ran_r(1, 20)).solve(
            progress=lambda _: signal.raise_signal(signal.SIGINT)
        )
