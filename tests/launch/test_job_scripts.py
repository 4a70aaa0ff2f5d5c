"""The scripts in slurm/, under a real Slurm with each MPI library."""

import json

import pytest

from .cluster import wait_for
from .paced import KIND, OPTIMUM

AWKWARD = "a b;$(touch oops) `touch oops` *'\""

each_library = pytest.mark.parametrize("library", ["wheel", "openmpi"])


def logs(folder):
    return "".join(log.read_text() for log in folder.glob("slurm-*.out"))


def read(path):
    return json.loads(path.read_text())


def hold_in_mid_search(cluster, folder, library):
    (folder / "brake").touch()
    arguments = ["solve", KIND, "brake", "-o", AWKWARD]
    job = cluster.submit("requeue.sbatch", *arguments, library=library, cwd=folder)
    wait_for((folder / "brake.felt").exists)
    return job


@each_library
def test_solve(cluster, tmp_path, library):
    job = cluster.submit("solve.sbatch", KIND, "-o", AWKWARD, library=library, cwd=tmp_path)
    assert cluster.end_states(job) == {"COMPLETED"}, logs(tmp_path)
    result = read(tmp_path / AWKWARD)
    assert (result["value"], result["ranks"]) == (OPTIMUM, 2)
    assert not (tmp_path / "oops").exists()


@each_library
def test_fit(cluster, tmp_path, library):
    rows = "".join(f"{x},{int(x > 12)}\n" for x in range(40))
    (tmp_path / f"{AWKWARD}.csv").write_text(f"x,y\n{rows}")
    arguments = [f"{AWKWARD}.csv", "--json", "--quiet"]
    job = cluster.submit("fit.sbatch", *arguments, library=library, cwd=tmp_path)
    assert cluster.end_states(job) == {"COMPLETED"}, logs(tmp_path)
    assert json.loads(logs(tmp_path))["train_accuracy"] == 1


@each_library
def test_scaling(cluster, tmp_path, library):
    job = cluster.submit(
        "scaling.sbatch", KIND, AWKWARD, options=["--array=1,2"], library=library, cwd=tmp_path
    )
    assert cluster.end_states(job) == {"COMPLETED"}, logs(tmp_path)
    for ranks in (1, 2):
        result = read(tmp_path / f"scaling-{job}/{ranks}.json")
        assert (result["value"], result["ranks"]) == (OPTIMUM, ranks)


@each_library
def test_a_signalled_job_requeues_itself_and_finishes(cluster, tmp_path, library):
    job = hold_in_mid_search(cluster, tmp_path, library)
    cluster.ask("scancel", "--signal=USR1", job)  # as Slurm's warning does, to the steps only
    wait_for(lambda: not cluster.states(job) & {"RUNNING", "COMPLETING"})
    assert cluster.states(job) == {"PENDING"}, logs(tmp_path)
    first = read(tmp_path / AWKWARD)
    assert first["status"] == "interrupted"

    (tmp_path / "brake").unlink()
    cluster.release(job)
    assert cluster.end_states(job) == {"COMPLETED"}, logs(tmp_path)
    last = read(tmp_path / AWKWARD)
    assert (last["status"], last["value"]) == ("optimal", OPTIMUM)
    assert last["resumed_nodes"] == first["nodes"] > 0


def test_a_job_whose_ranks_were_killed_can_be_requeued(cluster, tmp_path):
    job = hold_in_mid_search(cluster, tmp_path, "wheel")
    cluster.ask("scancel", "--signal=KILL", f"{job}.0")
    assert cluster.end_states(job) == {"FAILED"}
    (tmp_path / "brake").unlink()
    cluster.ask("scontrol", "requeue", job)
    cluster.release(job)
    assert cluster.end_states(job) == {"COMPLETED"}, logs(tmp_path)
    assert read(tmp_path / AWKWARD)["value"] == OPTIMUM


def test_a_cancelled_job_saves_its_work_and_stays_cancelled(cluster, tmp_path):
    job = hold_in_mid_search(cluster, tmp_path, "wheel")
    cluster.ask("scancel", job)
    assert cluster.end_states(job) == {"CANCELLED"}
    assert list(tmp_path.glob(f"checkpoint-{job}/*.checkpoint"))


def test_a_job_with_bad_input_fails_and_is_not_requeued(cluster, tmp_path):
    job = cluster.submit("requeue.sbatch", "solve", "absent.py:make", cwd=tmp_path)
    assert cluster.end_states(job) == {"FAILED"}
    assert "ExitCode=2:0" in cluster.ask("scontrol", "show", "job", job)
    assert logs(tmp_path).count("absent.py: No such file") == 1
