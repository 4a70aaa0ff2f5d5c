import errno
import hashlib
import threading
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.checkpoint import CheckpointFolder

from .compiled_problems import Subset
from .problems import Endless, Knapsack, expected_values, values

PROBLEM = Knapsack(12, seed=5)


def solve(folder, problem=PROBLEM, best=20, **options):
    return pebblpy.solve(problem, checkpoint=folder, best=best, **options)


def contents(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.name != "pebblpy.lock"}


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.fixture
def folder(tmp_path):
    """Holds two checkpoints, after 10 and after 30 nodes."""
    solve(tmp_path, node_limit=10)
    solve(tmp_path, node_limit=20)
    return tmp_path


@settings(max_examples=25)
@given(
    st.sampled_from([PROBLEM, Subset(12, 4, seed=1)]),
    st.sampled_from([None, 20]),
    st.lists(st.tuples(st.integers(0, 60), st.integers(1, 3), st.sampled_from(["best", "depth"]))),
)
def test_instalments_on_any_workers_give_the_uninterrupted_answer(
    tmp_path_factory, problem, best, instalments
):
    folder, nodes = tmp_path_factory.mktemp("run"), 0
    for limit, workers, order in instalments:
        result = solve(folder, problem, best, node_limit=limit, workers=workers, order=order)
        assert result.resumed_nodes == nodes
        nodes = result.nodes
    final = solve(folder, problem, best)
    assert values(final) == expected_values(problem, best=best)
    assert not best or final.solutions == pebblpy.solve(problem, best=best).solutions


def test_a_finished_search_is_answered_from_its_checkpoint(tmp_path):
    first, again = solve(tmp_path), solve(tmp_path)
    assert (again.status, again.solutions) == ("optimal", first.solutions)
    assert again.nodes == again.resumed_nodes == first.nodes


def test_a_resumed_search_remembers_that_its_gap_is_no_proof(tmp_path):
    first, again = (solve(tmp_path, best=None, gap=0.3) for _ in range(2))
    assert (again.status, again.bound) == (first.status, first.bound) == ("gap", first.bound)


def test_the_timer_writes_checkpoints_and_two_are_kept(tmp_path):
    machine = pebblpy.Machine(3, node_seconds=0.01)
    pebblpy.simulate(Endless(), machine, checkpoint=tmp_path, checkpoint_every=1, time_limit=4.5)
    manifests = sorted(path.name for path in tmp_path.glob("*.checkpoint"))
    assert manifests == ["pebblpy-4.checkpoint", "pebblpy-5.checkpoint"]
    assert len(list(tmp_path.glob("*.blocks"))) == 2 * 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"problem": Knapsack(12, seed=6)}, "another instance: its (items|capacity) differs"),
        ({"problem": Endless()}, r"another problem \(Knapsack, and now Endless\)"),
        ({"best": 21}, r"another best option \(20, and now 21\)"),
        ({"cutoff": 3}, "another cutoff"),
    ],
)
def test_another_search_is_refused_and_the_folder_untouched(folder, change, message):
    before = contents(folder)
    with pytest.raises(pebblpy.InputError, match=message):
        solve(folder, **change)
    assert contents(folder) == before


def test_a_folder_in_use_is_refused_and_a_failed_run_lets_go_of_it(folder):
    with CheckpointFolder(folder, {}), pytest.raises(pebblpy.InputError, match="another run"):
        solve(folder)
    with patch.object(Knapsack, "bound", lambda *_: {}["absent"]), pytest.raises(KeyError):
        solve(folder, force_resume=True)
    assert solve(folder).resumed_nodes == 30


@pytest.mark.parametrize("pattern", ["pebblpy-2.checkpoint", "pebblpy-2-*.blocks"])
@pytest.mark.parametrize("damage", [flip_a_bit, lambda path: path.write_bytes(b"")])
def test_damage_falls_back_to_the_previous_checkpoint(folder, pattern, damage, caplog):
    damage(next(folder.glob(pattern)))
    result = solve(folder)
    assert (result.resumed_nodes, values(result)) == (10, expected_values(PROBLEM, best=20))
    assert "pebblpy-2.checkpoint is damaged" in caplog.text


@pytest.mark.parametrize("pattern", ["*.checkpoint", "*.blocks"])
@pytest.mark.parametrize("damage", [flip_a_bit, lambda path: path.unlink()])
def test_damage_to_all_is_never_a_fresh_start(folder, pattern, damage):
    for path in list(folder.glob(pattern)):
        damage(path)
    before = contents(folder)
    with pytest.raises(pebblpy.InputError, match="damaged"):
        solve(folder)
    assert contents(folder) == before


def test_a_later_format_is_named(folder):
    body = b"pebblpy checkpoint 99\n"
    (folder / "pebblpy-3.checkpoint").write_bytes(body + hashlib.sha256(body).digest())
    with pytest.raises(pebblpy.InputError, match="newer version"):
        solve(folder)


@pytest.mark.parametrize("successful_syncs", [0, 1], ids=["in the blocks", "in the manifest"])
def test_a_full_disk_is_reported_and_costs_nothing(folder, caplog, successful_syncs):
    before = contents(folder)
    full = OSError(errno.ENOSPC, "No space left on device")
    with patch("os.fsync", side_effect=[None] * successful_syncs + [full]):
        assert values(solve(folder)) == expected_values(PROBLEM, best=20)
    assert "No space left on device" in caplog.text
    assert contents(folder) == before


def test_other_files_are_never_touched(folder):
    others = dict.fromkeys(["notes.txt", "pebblpy-1.checkpoint.bak", "my.blocks"], b"keep")
    for name, data in others.items():
        (folder / name).write_bytes(data)
    solve(folder)
    assert others.items() <= contents(folder).items()


def test_a_path_that_cannot_be_a_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(pebblpy.InputError, match="cannot hold checkpoints"):
        solve(tmp_path / "file")


@dataclass(slots=True)
class Slotted(Endless):
    size: int


def with_closure(size):
    class Closed(Endless):
        def bound(self, node):
            return -sum(size for _ in range(2))

    return Closed()


def with_global(size):
    globals()["SIZE"] = size
    return ReadsGlobal()


class ReadsGlobal(Endless):
    def bound(self, node):
        return -_read_size()


def _read_size():
    return SIZE  # noqa: F821


def with_attribute(make):
    def factory(size):
        problem = Endless()
        problem.data = make(size)
        return problem

    return factory


@pytest.mark.parametrize(
    "make",
    [
        Slotted,
        with_closure,
        with_global,
        lambda size: type("Sized", (Endless,), {"size": size})(),
        with_attribute(lambda size: Path(str(size))),
        with_attribute(lambda size: SimpleNamespace(size=size)),
        with_attribute(lambda size: defaultdict(int, {1: size})),
    ],
)
def test_the_instance_is_recognised_wherever_its_data_lives(tmp_path, make):
    solve(tmp_path, make(5), node_limit=3)
    assert solve(tmp_path, make(5), node_limit=3).resumed_nodes == 3
    with pytest.raises(pebblpy.InputError, match="another instance"):
        solve(tmp_path, make(9), node_limit=3)


def test_data_that_cannot_be_compared_is_refused(tmp_path):
    with pytest.raises(pebblpy.InputError, match=r"data, a lock.*Define fingerprint"):
        solve(tmp_path, with_attribute(lambda _: threading.Lock())(1))


def test_nodes_that_cannot_be_saved_are_found_early_and_cost_no_result(tmp_path, caplog):
    class Opaque(Endless):
        def pack(self, node):
            return object()

    with pytest.raises(pebblpy.InputError, match="cannot be saved"):
        pebblpy.simulate(Opaque(), pebblpy.Machine(1, node_seconds=1), checkpoint=tmp_path)
    assert solve(tmp_path, Opaque(), node_limit=5).status == "node_limit"
    assert "pack() and unpack()" in caplog.text
    assert not contents(tmp_path)


def test_a_checkpoint_that_does_not_fit_in_memory_is_refused(folder):
    with pytest.raises(pebblpy.InputError, match="needs more ranks"):
        solve(folder, memory_limit="1MB")
