"""A fit that is stopped and resumed ends as one that was not."""

import json
import signal
from dataclasses import replace

import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Dataset, Settings, boosting, fit, folds, learner, read_table
from tests.support import pebblpy

from .support import mixed_table

FRAME, Y = mixed_table(150)
DATA = Dataset.of(FRAME, Y)
PLAIN = Settings.plain(0.5, max_degree=3)


def interrupt(_):
    signal.raise_signal(signal.SIGUSR1)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_default_fit_resumes_after_every_step(tmp_path):
    runs = [fit(DATA, checkpoint=tmp_path, progress=interrupt)]
    while runs[-1].status == "interrupted":
        runs.append(fit(DATA, checkpoint=tmp_path, progress=interrupt, workers=1 + len(runs) % 2))
    unbroken = fit(DATA)
    assert len(runs) == len(unbroken.path) + 1
    assert (runs[-1].model, runs[-1].path) == (unbroken.model, unbroken.path)


def test_a_plain_fit_keeps_its_rounds(tmp_path):
    rounds = [fit(DATA, PLAIN, checkpoint=tmp_path, progress=interrupt).lp.rounds for _ in range(3)]
    assert rounds == [1, 2, 3]
    resumed = fit(DATA, PLAIN, checkpoint=tmp_path, workers=2)
    assert resumed.status == "optimal"
    assert resumed.lp.objective == pytest.approx(fit(DATA, PLAIN).lp.objective, abs=1e-9)


def test_an_unfinished_exact_search_resumes_and_its_folder_goes(tmp_path):
    stopped = fit(DATA, replace(PLAIN, node_limit=50), checkpoint=tmp_path)
    assert (stopped.status, stopped.searches) == ("work_limit", 0)
    assert len(list(tmp_path.glob("pebblpy-search-*/*.checkpoint"))) == 1
    assert fit(DATA, PLAIN, checkpoint=tmp_path).status == "optimal"
    assert not list(tmp_path.glob("pebblpy-search-*"))


def test_a_default_fit_keeps_its_exact_searches_until_it_ends(tmp_path, monkeypatch):
    def interrupt_and_check(result):
        interrupt(result)
        return False

    settings = Settings(node_limit=10**6)
    with monkeypatch.context() as patch:
        patch.setattr(learner, "is_finished", interrupt_and_check)
        assert fit(DATA, settings, checkpoint=tmp_path).status == "interrupted"
    assert list(tmp_path.glob("pebblpy-search-*/*.checkpoint"))
    assert fit(DATA, settings, checkpoint=tmp_path).model == fit(DATA, settings).model
    assert not list(tmp_path.glob("pebblpy-search-*"))


def test_the_timer_saves_a_fit_that_then_crashes(tmp_path, monkeypatch):
    def crash_in_the_next_round(state):
        if state.rounds == 2:
            patch.setattr(boosting, "local_search", None)

    with monkeypatch.context() as patch, pytest.raises(TypeError):
        fit(DATA, PLAIN, checkpoint=tmp_path, checkpoint_every=0, progress=crash_in_the_next_round)
    assert fit(DATA, PLAIN, checkpoint=tmp_path, progress=interrupt).lp.rounds == 3


@pytest.mark.parametrize("settings", [Settings(), PLAIN], ids=["default", "plain"])
def test_an_exception_in_progress_saves_the_fit_first(tmp_path, settings):
    with pytest.raises(ZeroDivisionError):
        fit(DATA, settings, checkpoint=tmp_path, progress=lambda _: 1 / 0)
    resumed = fit(DATA, settings, checkpoint=tmp_path, progress=interrupt)
    assert (resumed.lp.rounds if resumed.lp else len(resumed.path)) == 2


def test_steps_that_were_saved_for_other_folds_are_done_again(tmp_path, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(folds, "FOLDS", 4)
        fit(DATA, checkpoint=tmp_path, progress=interrupt)
    assert fit(DATA, checkpoint=tmp_path).path == fit(DATA).path
    assert "steps again" in caplog.text


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [(Dataset.of(FRAME, Y[::-1]), Settings(), "table"), (DATA, Settings(max_rules=5), "max_rules")],
)
def test_another_fit_is_refused_and_changes_nothing(tmp_path, data, settings, cause):
    fit(DATA, checkpoint=tmp_path, progress=interrupt)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"another {cause}"):
        fit(data, settings, checkpoint=tmp_path)
    assert contents(tmp_path) == before


def test_ranks_resume_a_serial_fit_and_find_the_serial_rules(tmp_path):
    FRAME.assign(kind=mixed_table(150, classes=3)[1]).to_csv(
        path := tmp_path / "t.csv", index=False
    )
    data = Dataset.of(*read_table(path).split())
    fit(data, checkpoint=tmp_path / "saved", progress=interrupt)
    process = pebblpy("fit", path, "--checkpoint", tmp_path / "saved", "--json", ranks=2)
    assert "Resuming" in process.stderr
    rules = [(rule["text"], rule["weight"]) for rule in json.loads(process.stdout)["rules"]]
    assert rules == [(rule.text, rule.weight) for rule in fit(data).model.rules]
