"""Checkpoints of `fit` in each format version, which every later release must resume.

Never rewrite a sample. `python -m tests.test_saved_fits` adds a new version's.
"""

import itertools
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Dataset, Settings, fit
from pebblpy.checkpoint.folder import FORMAT_VERSION

SAMPLES = Path(__file__).parent / "samples"
FRAME = pd.DataFrame(itertools.product(range(5), range(4), "abc"), columns=["x", "y", "kind"])
LABELS = (FRAME.x > 2) ^ (FRAME.y > 1) | (FRAME.kind == "a") ^ (FRAME.index % 11 == 0)
DATA = Dataset.of(FRAME, LABELS)
SETTINGS = {"default": Settings(), "plain": Settings.plain(0.3)}
RECODED = {
    "weights": Dataset.of(FRAME, LABELS, [2] * 60),
    "identifier": Dataset.of(FRAME.assign(loan_no=range(60)).iloc[:, ::-1], LABELS),
    "dates": Dataset.of(FRAME.assign(x=[f"01/2{x}/20" for x in FRAME.x]), LABELS),
}
"""Format 1 had other features, weights or folds for these. Its samples stop after three steps."""


def resumed_and_fresh(sample, folder):
    """Each run's result, and the states that it went through."""
    for checkpoint in shutil.copytree(sample, folder / "copy"), None:
        states = []
        yield (
            fit(DATA, SETTINGS[sample.name], checkpoint=checkpoint, progress=states.append),
            states,
        )


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("fit-*/*")), ids=lambda path: f"{path.parent.name}-{path.name}"
)
def test_a_saved_fit_goes_on_from_where_it_stopped(sample, tmp_path):
    (resumed, later_states), (fresh, all_states) = resumed_and_fresh(sample, tmp_path)
    assert 0 < len(later_states) < len(all_states)
    assert resumed.status == fresh.status
    assert (resumed.model.predict(FRAME) == fresh.model.predict(FRAME)).mean() > 0.9
    if fresh.lp:
        assert resumed.lp.objective == pytest.approx(fresh.lp.objective, abs=1e-9)


@pytest.mark.parametrize("kind", SETTINGS)
@pytest.mark.parametrize("table", RECODED)
def test_a_saved_fit_whose_table_is_now_coded_otherwise_ends_as_a_fresh_one(table, kind, tmp_path):
    folder = shutil.copytree(SAMPLES / "recoded-fit-1" / f"{table}-{kind}", tmp_path / "copy")
    data, settings, rounds = RECODED[table], SETTINGS[kind], []
    resumed = fit(data, settings, checkpoint=folder, progress=rounds.append)
    fresh = fit(data, settings)
    if kind == "default":
        assert (resumed.model, resumed.path) == (fresh.model, fresh.path)
    else:
        assert resumed.status == "optimal"
        assert resumed.lp.objective == pytest.approx(fresh.lp.objective, abs=1e-9)
        assert (rounds[0].rounds > 1) == (table == "weights")  # only there is the LP the same
    with pytest.raises(InputError, match="another seed"):
        fit(data, replace(settings, seed=1), checkpoint=folder)


def test_a_saved_fit_of_a_table_with_a_few_repeated_rows_goes_on(tmp_path):
    frame = pd.DataFrame(itertools.product(range(20), range(15)), columns=["x", "y"])
    frame = frame.iloc[[*range(300), 0]]
    data = Dataset.of(frame, (frame.x > frame.y) ^ (frame.index % 7 == 0))
    folder, steps = shutil.copytree(SAMPLES / "repeats-fit-1", tmp_path / "copy"), []
    resumed = fit(data, checkpoint=folder, progress=steps.append)
    assert len(steps) == len(resumed.path) - 3
    assert resumed.model == fit(data).model


def write_samples(folder):
    steps = itertools.count(1)

    def stop_after_three(_):
        if next(steps) == 3:
            signal.raise_signal(signal.SIGUSR1)

    folder.mkdir()
    fit(DATA, checkpoint=folder / "default", progress=stop_after_three)
    # This one stops inside an exact search, which has a checkpoint of its own.
    fit(DATA, replace(SETTINGS["plain"], node_limit=5), checkpoint=folder / "plain")
    for lock in folder.rglob("pebblpy.lock"):
        lock.unlink()


if __name__ == "__main__":
    write_samples(SAMPLES / f"fit-{FORMAT_VERSION}")
