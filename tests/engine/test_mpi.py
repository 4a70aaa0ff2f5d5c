"""The engine under a real mpiexec."""

import json

import pytest

from tests.support import run


def launch(*words, ranks):
    return run("python", "-m", "tests.engine.mpi_jobs", *words, ranks=ranks)


def answer(*words, ranks):
    finished = launch(*words, ranks=ranks)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@pytest.mark.parametrize("ranks", [2, 5])
def test_every_rank_gets_the_serial_answer(ranks):
    assert answer("agreement", ranks=ranks) == "agreed"


def test_each_balancing_mechanism_moves_work():
    balance = answer("balancing", ranks=8)
    mechanisms = {"release", "scatter", "pullback", "quantity", "quality", "rendezvous"}
    assert balance["transfers"].keys() == mechanisms
    assert all(balance["nodes"])


def test_nodes_and_solutions_of_50_megabytes_arrive_whole():
    values, finders = zip(*answer("heavy", ranks=2), strict=True)
    assert values == (1, 2, 3, 4)
    assert 1 in finders


def test_the_callers_own_messages_and_communicators_are_undisturbed():
    assert answer("own_messages", ranks=4) == ["mine", 1]


@pytest.mark.parametrize(
    ("where", "rank"), [("bound", 0), ("bound", 2), ("warm_up", 1), ("script", 2)]
)
def test_an_exception_on_any_rank_ends_the_job_with_its_traceback(where, rank):
    finished = launch("failure", where, rank, ranks=3)
    assert finished.returncode != 0
    assert f"Rank {rank} failed:\nTraceback" in finished.stderr
    assert "KeyError: 'on purpose'" in finished.stderr


def test_a_killed_rank_ends_the_job():
    assert launch("failure", "killed", 1, ranks=3).returncode != 0


def test_deep_solutions_bad_starts_and_failing_callbacks_end_all_ranks_well(tmp_path):
    assert answer("endings", tmp_path, ranks=3) is True


def test_a_signal_to_one_rank_stops_them_all():
    assert answer("signal_to_one_rank", ranks=3) == "interrupted"


def test_a_folder_that_one_rank_cannot_write_is_refused_on_all(tmp_path):
    assert "cannot hold checkpoints: on rank 1" in answer("unshared_folder", tmp_path, ranks=3)


def test_ranks_with_different_instances_are_refused():
    assert "the problem's items differs" in answer("other_instances", ranks=3)


def test_ranks_that_differ_in_an_option_or_in_one_integer_are_refused():
    option, capacity = answer("other_searches", ranks=3)
    assert "the option best differs" in option
    assert "the problem's capacity differs" in capacity
