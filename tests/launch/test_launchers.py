"""Every pairing of a launcher with an MPI library either works or is refused with its fix."""

import json
import shlex
import signal

import pytest

from .cluster import LAUNCHERS, finish, wait_for
from .paced import KIND, OPTIMUM

SOLVE = ["pebblpy", "solve", KIND, "--json", "--quiet"]
WORKING = [("hydra", "wheel"), ("pmi2", "wheel"), ("mpirun", "openmpi"), ("pmix", "openmpi")]
FIXES = {"wheel": "--mpi=pmi2", "openmpi": "--mpi=pmix"}
MISMATCHED = [(a, b) for a in LAUNCHERS for b in FIXES if (a, b) not in WORKING]


def assert_solved_once(done, ranks):
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert (result["status"], result["value"], result["ranks"]) == ("optimal", OPTIMUM, ranks)


def assert_refused(done, fix):
    assert (done.returncode, done.stdout) == (2, "")
    [message] = [line for line in done.stderr.splitlines() if line.startswith("pebblpy:")]
    assert fix in message
    assert "Traceback" not in done.stderr and "Warning" not in done.stderr


@pytest.mark.parametrize("launcher", ["hydra", "mpirun"])
def test_the_library_follows_the_launcher(cluster, launcher):
    assert_solved_once(cluster.run(*LAUNCHERS[launcher], "-n", 2, *SOLVE), ranks=2)


@pytest.mark.parametrize(("launcher", "library"), MISMATCHED)
def test_a_mismatch_is_refused_with_the_fix(cluster, launcher, library):
    done = cluster.run(*LAUNCHERS[launcher], "-n", 2, *SOLVE, library=library)
    assert_refused(done, FIXES[library])


def test_ranks_without_any_library_are_told_how_to_get_one(cluster):
    assert_refused(cluster.run(*LAUNCHERS["pmi2"], "-n2", *SOLVE, library="none"), "[mpich]")


@pytest.mark.parametrize(
    ("launcher", "library"), [("none", "openmpi"), ("pmi2", "openmpi"), ("pmix", "none")]
)
def test_one_task_needs_no_matching_library(cluster, launcher, library):
    assert_solved_once(cluster.run(*LAUNCHERS[launcher], "-n1", *SOLVE, library=library), ranks=1)


def test_a_plain_command_in_a_batch_script_is_serial(cluster, tmp_path):
    job = cluster.ask(
        "sbatch", "--parsable", "-n2", "-o", "out", "--wrap", shlex.join(SOLVE), cwd=tmp_path
    )
    assert cluster.end_states(job) == {"COMPLETED"}
    assert json.loads((tmp_path / "out").read_text())["ranks"] == 1


def test_a_command_typed_in_an_interactive_job_is_serial(cluster, tmp_path):
    typed = f"if [ -t 1 ]; then {shlex.join(SOLVE)} >out; fi"
    session = shlex.join(["srun", "--mpi=pmi2", "-n2", "--pty", "bash", "-c", f"{typed}; exit"])
    cluster.ask("script", "--quiet", "--return", "--command", session, "/dev/null", cwd=tmp_path)
    assert json.loads((tmp_path / "out").read_text())["ranks"] == 1


@pytest.mark.parametrize("launcher", dict(WORKING))
def test_sigusr1_to_the_launcher_gives_a_result_and_status_75(cluster, tmp_path, launcher):
    (tmp_path / "brake").touch()
    process = cluster.start(*LAUNCHERS[launcher], "-n", 2, *SOLVE, "brake", cwd=tmp_path)
    wait_for((tmp_path / "brake.felt").exists)
    process.send_signal(signal.SIGUSR1)
    done = finish(process)
    assert done.returncode == 75, done.stderr
    result = json.loads(done.stdout)
    assert (result["status"], result["ranks"]) == ("interrupted", 2)
