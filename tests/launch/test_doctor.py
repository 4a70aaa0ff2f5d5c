import json
import os
import shutil

from tests.support import BIN, pebblpy

from .cluster import LAUNCHERS


def test_alone_it_checks_the_mpiexec_on_path(tmp_path):
    found = json.loads(pebblpy("doctor", "--json", env={"NUMBA_CACHE_DIR": str(tmp_path)}).stdout)
    assert (found["launcher"], found["ranks"], found["problems"]) == (None, 1, [])
    assert found["mpiexec_matches"] and found["mpiexec"] == shutil.which("mpiexec", path=BIN)
    assert found["cache"].startswith(str(tmp_path)) and found["cache_writable"]
    assert found["extras"]["mpich"] and found["memory_limit"] > 0


def test_it_names_a_foreign_mpiexec_and_an_ignored_cache_folder(tmp_path):
    foreign = tmp_path / "mpiexec"
    foreign.write_text("#!/bin/sh\necho 'mpiexec (Open MPI) 5.0.3'\n")
    foreign.chmod(0o755)
    settings = {"PATH": f"{tmp_path}{os.pathsep}{BIN}", "NUMBA_CACHE_DIR": str(foreign / "cache")}
    text = pebblpy("doctor", env=settings).stdout
    assert f"{foreign} (of another MPI)" in text and "pip uninstall mpich" in text
    assert "NUMBA_CACHE_DIR is ignored" in text


def test_under_a_launcher_it_reports_once_for_all_ranks(cluster):
    on_one_core = ["taskset", "--cpu-list", min(os.sched_getaffinity(0))]
    command = [*LAUNCHERS["pmix"], "-n2", *on_one_core, "pebblpy", "doctor", "--json"]
    found = json.loads(cluster.ask(*command))
    assert (found["launcher"], list(found["hosts"].values())) == ("srun --mpi=pmix", [2])
    assert found["library"].startswith("Open MPI")
    assert set(found["threads"].values()) == {1}
    [problem] = found["problems"]
    assert "more ranks (2) than cores" in problem


def test_it_reports_a_mismatch_and_goes_on(cluster):
    command = [*LAUNCHERS["none"], "-n2", "pebblpy", "doctor", "--json"]
    [problem] = json.loads(cluster.ask(*command, library="wheel"))["problems"]
    assert "--mpi=pmi2" in problem
