"""Timing solvers on instances, into a table that `read_runs` takes."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

import pebblpy
from pebblpy import InputError, files

from ...lpboost.predictions import spreadsheet_safe
from ..seeds import check_seed
from ..tables.runs import MAX_RUNS
from . import digests
from .collection import key_of, latest_runs, read_records, record_of, studies, write_records
from .family import Family, Job
from .history import History
from .ledger import Ledger, Record, open_ledger
from .limits import checked_cutoff
from .parameters import Setting, Space, describe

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

    An instance is run again if its file or the family's code has changed. Its old runs then move
    to a table named like `output`, with ``.replaced`` added.
    With parameters to `vary`, each instance gets so many random `settings`, which become features.
    """
    check_seed(seed)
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
    earlier = pebblpy.on_root(comm, lambda: read_records(output))
    for solver in solvers:
        family.warm_up(replace(jobs[0], solver=solver))
    with pebblpy.catch_signals(), open_ledger(Path(f"{output}.partial"), comm) as ledger:
        try:
            pebblpy.on_root(comm, lambda: _check_family(output, earlier + ledger.records(), family))
            history = pebblpy.on_root(
                comm, lambda: History.of(family, names, Path(output), earlier, ledger)
            )
            finished = _work(family, jobs, earlier, ledger, history, progress)
        except InputError:
            pebblpy.on_root(comm, lambda: None if ledger.records() else ledger.remove())
            raise
        return pebblpy.on_root(comm, lambda: _save(output, earlier, ledger, history, finished))


def _check_family(path: files.PathLike, records: list[Record], family: Family) -> None:
    """Another family's runs have other features, and the same file may mean another problem."""
    labels = {record.get("collected_by") for record in records}
    if others := labels - {spreadsheet_safe(family.label), None, ""}:
        raise InputError(
            f"{path}: it holds runs of {others.pop()}, not of {family.label}; choose another name"
        )


def _settings(space: Space, count: int, name: str, seed: int) -> list[Setting]:
    """They depend on the instance's name and not on its place, so more can be added later."""
    random = np.random.default_rng([seed, *name.encode(errors="replace")])
    drawn = [space.draw(random) for _ in range(count if space else 1)]
    return list({describe(setting): setting for setting in drawn}.values())


def _work(
    family: Family,
    jobs: list[Job],
    earlier: list[Record],
    ledger: Ledger,
    history: History,
    progress: Report,
) -> bool:
    """First each instance's features and target, and then the runs."""

    def known() -> list[Record]:
        return history.current(earlier + pebblpy.on_root(ledger.comm, ledger.records))

    def study(path: str) -> Record:
        started = pebblpy.clock()
        features = family.features(path)
        cost, target = pebblpy.clock() - started, family.target(path, jobs[0].cutoff)
        defined = {name: "" if math.isnan(value) else value for name, value in features.items()}
        aim = {} if target is None else {"target": target}
        names = {"instance": spreadsheet_safe(path), "collected_by": spreadsheet_safe(family.label)}
        names[digests.COLUMN] = history.digests[names["instance"]]
        return {**names, **aim, "feature_seconds": cost, **defined}

    studied = studies(known())
    paths = [*dict.fromkeys(job.path for job in jobs if key_of(job)[0] not in studied)]
    if not ledger.work(paths, study, lambda at: progress(f"instance {at + 1} of {len(paths)}")):
        return False
    studied, done = studies(records := known()), latest_runs(records)

    def run(job: Job) -> Record:
        about = studied[key_of(job)[0]]
        target = about.get("target", "")
        outcome = family.run(replace(job, target=None if target == "" else float(target)))
        return record_of(job, outcome) | about

    due = [job for job in jobs if not _answers(done.get(key_of(job)), job)]
    return ledger.work(due, run, lambda at: progress(f"run {at + 1} of {len(due)}"))


def _answers(run: Record | None, job: Job) -> bool:
    return run is not None and (run["status"] == "ok" or float(run["cutoff"]) >= job.cutoff)


def _save(
    path: files.PathLike, earlier: list[Record], ledger: Ledger, history: History, finished: bool
) -> Collected:
    records = earlier + ledger.records()
    before, after = latest_runs(history.current(earlier)), latest_runs(history.current(records))
    history.set_aside(records, Path(f"{path}.replaced"))
    write_records(path, after)
    if finished:
        files.sync_folder(Path(path).parent)
        ledger.remove()
    new = sum(
        key not in before or float(before[key]["cutoff"]) != float(run["cutoff"])
        for key, run in after.items()
    )
    timeouts = sum(run["status"] != "ok" for run in after.values())
    return Collected("finished" if finished else "interrupted", len(after), new, timeouts)
