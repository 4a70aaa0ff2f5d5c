"""Timing solvers on instances, into a table that `read_runs` takes."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

import pebblpy
from pebblpy import InputError, files

from ...lpboost.predictions import spreadsheet_safe
from ..tables.runs import MAX_RUNS
from .ledger import Ledger, Record, open_ledger
from .limits import checked_cutoff
from .parameters import PREFIX, Setting, Space, as_features, describe
from .solvers import Family, Job

KEY = ("instance", "solver", "setting", "seed")
COLUMNS = (*KEY, "seconds", "status", "cutoff", "answer")

Report = Callable[[str], None]


@dataclass(frozen=True)
class Collected:
    status: str
    """finished or interrupted"""
    runs: int
    new_runs: int
    timeouts: int


def collect(
    family: Family,
    paths: Iterable[files.PathLike],
    output: files.PathLike,
    *,
    solvers: Sequence[str] = (),
    cutoff: float | str = 60.0,
    repeats: int = 1,
    vary: Sequence[str] = (),
    settings: int = 10,
    seed: int = 0,
    comm: "pebblpy.Communicator | None" = None,
    progress: Report = lambda _: None,
) -> Collected:
    """Add to the CSV file `output` the runs that it lacks, or that had a shorter cut-off.

    With parameters to `vary`, each instance gets so many random `settings`, which become features.
    """
    names, seconds = list(dict.fromkeys(map(str, paths))), checked_cutoff(cutoff)
    solvers, space = list(dict.fromkeys(solvers)) or [family.default_solver], Space(vary)
    if not 0 < len(names) * len(solvers) * repeats * (settings if space else 1) <= MAX_RUNS:
        raise InputError(f"the instances, solvers and repeats must make 1 to {MAX_RUNS:,} runs")
    jobs = [
        Job(name, solver, seconds, seed + repeat, setting)
        for name in names
        for setting in _settings(space, settings, name, seed)
        for solver, repeat in product(solvers, range(repeats))
    ]
    pebblpy.on_root(comm, lambda: files.check_writable(output))
    earlier = pebblpy.on_root(comm, lambda: _read(output))
    for solver in solvers:
        family.warm_up(replace(jobs[0], solver=solver))
    with pebblpy.catch_signals(), open_ledger(Path(f"{output}.partial"), comm) as ledger:
        try:
            finished = _work(family, jobs, earlier, ledger, progress)
        except InputError:
            pebblpy.on_root(comm, lambda: None if ledger.records() else ledger.remove())
            raise
        return pebblpy.on_root(comm, lambda: _save(output, earlier, ledger, finished))


def _settings(space: Space, count: int, name: str, seed: int) -> list[Setting]:
    """They depend on the instance's name and not on its place, so more can be added later."""
    random = np.random.default_rng([seed, *name.encode(errors="replace")])
    drawn = [space.draw(random) for _ in range(count if space else 1)]
    return list({describe(setting): setting for setting in drawn}.values())


def _work(
    family: Family, jobs: list[Job], earlier: list[Record], ledger: Ledger, progress: Report
) -> bool:
    """First each instance's features and target, and then the runs."""

    def known() -> list[Record]:
        return earlier + pebblpy.on_root(ledger.comm, ledger.records)

    def study(path: str) -> Record:
        started = pebblpy.clock()
        features = family.features(path)
        cost, target = pebblpy.clock() - started, family.target(path, jobs[0].cutoff)
        defined = {name: "" if math.isnan(value) else value for name, value in features.items()}
        aim = {} if target is None else {"target": target}
        return {"instance": spreadsheet_safe(path), **aim, "feature_seconds": cost, **defined}

    studied = _studies(known())
    paths = [*dict.fromkeys(job.path for job in jobs if _key_of(job)[0] not in studied)]
    if not ledger.work(paths, study, lambda at: progress(f"instance {at + 1} of {len(paths)}")):
        return False
    studied, done = _studies(records := known()), _latest_runs(records)

    def run(job: Job) -> Record:
        about = studied[_key_of(job)[0]]
        target = about.get("target", "")
        outcome = family.run(replace(job, target=None if target == "" else float(target)))
        result = (outcome.seconds, "ok" if outcome.finished else "timeout", job.cutoff)
        fields = dict(zip(COLUMNS, (*_key_of(job), *result, outcome.answer), strict=True))
        return fields | as_features(job.setting) | about

    due = [job for job in jobs if not _answers(done.get(_key_of(job)), job)]
    return ledger.work(due, run, lambda at: progress(f"run {at + 1} of {len(due)}"))


def _key_of(job: Job) -> tuple[str, ...]:
    return tuple(
        map(spreadsheet_safe, (job.path, job.solver, describe(job.setting), str(job.seed)))
    )


def _answers(run: Record | None, job: Job) -> bool:
    return run is not None and (run["status"] == "ok" or float(run["cutoff"]) >= job.cutoff)


def _studies(records: list[Record]) -> dict[str, Record]:
    """What is known of each instance, whichever run it was recorded with."""
    return {
        record["instance"]: {
            name: value
            for name, value in record.items()
            if name not in COLUMNS[1:] and not name.startswith(PREFIX)
        }
        for record in records
    }


def _latest_runs(records: list[Record]) -> dict[tuple[str, ...], Record]:
    runs = sorted((each for each in records if "solver" in each), key=lambda r: float(r["cutoff"]))
    return {tuple(run[name] for name in KEY): run for run in runs}


def _read(path: files.PathLike) -> list[Record]:
    if not Path(path).exists():
        return []
    reader = csv.DictReader(io.StringIO(files.read_text(path)), restval="")
    try:
        if not set(reader.fieldnames or COLUMNS) >= set(COLUMNS):
            raise ValueError("its columns are not those of a collection")
        records = list(reader)
        _latest_runs(records)
        if any(None in record for record in records):
            raise ValueError("a row has too many cells")
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: cannot add runs to it: {error}; choose another name") from None
    return records


def _save(path: files.PathLike, earlier: list[Record], ledger: Ledger, finished: bool) -> Collected:
    before, after = _latest_runs(earlier), _latest_runs(earlier + ledger.records())
    runs = [after[key] for key in sorted(after)]
    columns = dict.fromkeys([*COLUMNS, *(name for run in runs for name in run)])
    writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(runs)
    files.write_text(path, text.getvalue())
    if finished:
        files.sync_folder(Path(path).parent)
        ledger.remove()
    new = sum(
        key not in before or float(before[key]["cutoff"]) != float(run["cutoff"])
        for key, run in after.items()
    )
    timeouts = sum(run["status"] != "ok" for run in runs)
    return Collected("finished" if finished else "interrupted", len(runs), new, timeouts)
