"""A user's own table of runs: a row for each run, or a column for each solver."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pebblpy import InputError
from pebblpy.files import PathLike
from pebblpy.units import parse_duration

from ...lpboost.columns import Kind
from ...lpboost.tables import Reading, Table, read_table
from ..models.censoring import tied_at_the_top
from ..models.encoding import MAX_LEVELS, Floats, Levels, Mask
from .aslib import FEATURES_FILE, read_scenario
from .run_columns import ROLES, all_named, durations, instance_column, named, texts, unfinished
from .runs import Runs

log = logging.getLogger("pebblpy")


def read_runs(
    path: PathLike,
    *,
    time: Sequence[str] | str = (),
    cutoff: float | str | None = None,
    features: PathLike | None = None,
    ignore: Sequence[str] = (),
    reading: Reading | None = None,
) -> Runs:
    """Read a table, or the folder of an ASlib scenario.

    `time` names the column of seconds, or one for each solver. `features` is a second table, with
    a row for each instance. Every column that has no role and is not in `ignore` is a feature.
    """
    if Path(path).is_dir():
        if time or cutoff is not None or features or ignore:
            raise InputError(f"{path}: an ASlib scenario names its own times, cut-off and features")
        return read_scenario(Path(path), reading.missing if reading else ())
    table = read_table(path, reading)
    times = _time_columns(table, [time] if isinstance(time, str) else time)
    second = features and read_table(features, replace(reading or Reading(), no_header=False))
    tables = [table, second] if second else [table]
    for each in tables:
        each.check_unweighted()
    if unknown := set(ignore).difference(*(each.names for each in tables)):
        raise InputError(f"{path}: no column is named {min(unknown)!r}")
    known = _features(table, [*times, *ignore])
    if second:
        known = pd.concat([known, _joined(table, second, ignore)], axis=1)
        if known.columns.has_duplicates:
            name = known.columns[known.columns.duplicated()][0]
            raise InputError(f"{features}: the column {name!r} is in {path} too")
    listed = _list_runs(table, times, cutoff)
    if (solver := named(table, "solver")) and not instance_column(table) and not known.empty:
        listed["instance"] = _instances_by_features(table, known, solver)
    runs = Runs.from_list(
        listed.reset_index(drop=True), known.iloc[listed.index].reset_index(drop=True), str(path)
    )
    return replace(runs, missing=tuple(reading.missing)) if reading else runs


def _time_columns(table: Table, given: Sequence[str]) -> list[str]:
    if given:
        return list(table.find(given).values())
    if name := named(table, "seconds") or (len(table.names) == 2 and table.names[1]):
        return [name]
    raise InputError(f"{table.source}: no column is named seconds; name the times with --time")


def _list_runs(table: Table, times: list[str], cutoff: float | str | None) -> pd.DataFrame:
    """A row for each run, indexed by its row in the table."""
    seconds = np.column_stack([durations(table, name) for name in times])
    limits = np.full(len(table), np.nan)
    if cutoff is not None:
        limits[:] = parse_duration(cutoff)
    elif name := named(table, "cutoff"):
        limits = durations(table, name)
    if (limits == 0).any():
        raise InputError(f"{table.source}: the cut-off must be above 0")
    seconds, censored = _censor(table, seconds, limits[:, None])
    rows, columns = np.nonzero(~np.isnan(seconds))
    if not len(rows):
        raise InputError(f"{table.source}: no run has a time, so there is nothing to learn")
    solver = named(table, "solver") if len(times) == 1 else None
    cost = named(table, "feature_seconds")
    listed = {
        "instance": _instances(table)[rows],
        "solver": texts(table, solver)[rows] if solver else np.array(times)[columns],
        "seconds": seconds[rows, columns],
        "censored": censored[rows, columns],
        "feature_seconds": durations(table, cost)[rows] if cost else 0.0,
    }
    return pd.DataFrame(listed, index=rows)


def _censor(table: Table, seconds: Floats, limits: Floats) -> tuple[Floats, Mask]:
    """A run that failed counts as one that reached its cut-off."""
    marked = unfinished(table, timeless=np.asarray(np.isnan(seconds).all(axis=1)))
    censored = marked[:, None] | np.isinf(seconds) | (seconds >= limits)
    has_marks = named(table, "status") or named(table, "censored") or censored.any()
    if not has_marks and np.isnan(limits).all():
        censored = tied_at_the_top(np.nan_to_num(seconds, nan=-1)) & (seconds > 0)
        if censored.any():
            log.warning(
                "%s: %d runs took %g s, so they count as time-outs; --cutoff overrides that",
                *(table.source, censored.sum(), np.nanmax(seconds)),
            )
        elif np.count_nonzero(seconds > 0) > 2 and np.nanmin(seconds) == np.nanmax(seconds):
            raise InputError(f"{table.source}: all runs took the same time, as time-outs do")
    seconds = np.where(censored & np.isfinite(limits), limits, seconds)
    if (timeless := censored & ~np.isfinite(seconds)).any():
        seconds[timeless] = longest = seconds[np.isfinite(seconds)].max(initial=0)
        log.warning(
            "%s: %d runs failed and have no time, so they count as over %g s; give --cutoff",
            *(table.source, timeless.sum(), longest),
        )
    return seconds, censored


def _instances(table: Table) -> np.ndarray:
    name = instance_column(table)
    return texts(table, name) if name else np.array([f"line {line}" for line in table.lines])


def _instances_by_features(table: Table, features: pd.DataFrame, solver: str) -> "pd.Series[str]":
    """Alike rows are one instance, until a solver comes again with no other seed."""
    alike = pd.util.hash_pandas_object(features, index=False)
    labels = [texts(table, name) for name in (solver, named(table, "seed")) if name]
    return alike.astype(str) + "-" + alike.groupby([alike, *labels]).cumcount().astype(str)


def _features(table: Table, others: Sequence[str]) -> pd.DataFrame:
    taken = {*others, instance_column(table), *(named(table, role) for role in ROLES)}
    for role in ("seconds", "status", "censored"):
        for name in set(all_named(table, role)) - taken:
            table.warn(name, "left out, as it is known only after a run")
            taken.add(name)
    columns = {name: column for name, column in table.columns.items() if name not in taken}
    frame = replace(table, columns=columns).undated_frame
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(["bool", "boolean"]), "category"))
    for name in frame.select_dtypes("category").columns:
        if frame[name].nunique() > max(MAX_LEVELS, len(frame) / 2):
            table.warn(name, "left out, as its values are text that seldom repeats")
            frame = frame.drop(columns=name)
    return frame


def _joined(table: Table, second: Table, ignore: Sequence[str]) -> pd.DataFrame:
    """The features in `second`, for each row of `table`."""
    for each in (table, second):
        if not instance_column(each):
            raise InputError(f"{each.source}: to join two tables, both need a column 'instance'")
    names, wanted = pd.Index(_instances(second)), _instances(table)
    if names.has_duplicates:
        place = second.place(int(names.duplicated().argmax()))
        raise InputError(f"{place}: this instance is repeated")
    rows = names.get_indexer(pd.Index(wanted))
    if (rows < 0).any():
        at = int(rows.argmin())
        raise InputError(f"{table.place(at)}: {second.source} has no row for {str(wanted[at])!r}")
    return _features(second, ignore).take(rows).reset_index(drop=True)


def read_features(path: PathLike, levels: Levels, reading: Reading | None = None) -> pd.DataFrame:
    """The columns that a model knows, typed as in its training, and indexed by instance.

    A table of runs repeats an instance for each solver and seed, but it is one job.
    """
    table = read_table(Path(path, FEATURES_FILE) if Path(path).is_dir() else path, reading)
    present = {name.casefold() for name in table.names}
    kinds: dict[str, Kind] = {
        name: "number" if categories is None else "category"
        for name, categories in levels.items()
        if name.casefold() in present
    }
    if not kinds:
        raise InputError(f"{path}: it has none of the model's features, such as {min(levels)!r}")
    known = {name: categories for name, categories in levels.items() if categories}
    frame: pd.DataFrame = table.select(kinds, known).set_axis(_instances(table))
    return frame[~pd.util.hash_pandas_object(frame).duplicated().to_numpy()]
