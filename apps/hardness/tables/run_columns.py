"""The columns of a table of runs that are not features, by the names that people give them."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError
from pebblpy.units import parse_duration

from ...lpboost.tables import Table
from ...lpboost.tables.notation import is_number
from ..models.encoding import Floats, Mask

ROLES = {
    "instance": ("instance", "instance_id", "instance_name", "file", "filename", "name", "id"),
    "solver": ("solver", "algorithm"),
    "seconds": ("seconds", "runtime", "run_time", "elapsed", "time", "cpu_time", "wall_time"),
    "status": ("status", "runstatus", "run_status", "solved"),
    "censored": ("censored", "timed_out"),
    "cutoff": ("cutoff", "cut_off", "time_limit", "timelimit"),
    "seed": ("seed", "repetition"),
    **{
        name: (name,)
        for name in (
            "setting",
            "target",
            "answer",
            "collected_by",
            "instance_digest",
            "feature_seconds",
        )
    },
}
FINISHED = (
    *("ok", "solved", "success", "finished", "optimal", "infeasible", "gap", "target"),
    *("sat", "unsat", "satisfiable", "unsatisfiable", "completed", "true", "yes", "1"),
)
UNFINISHED = (
    *("timeout", "time_out", "timed_out", "time_limit", "timelimit", "node_limit", "memory_limit"),
    *("memout", "crash", "crashed", "failed", "error", "interrupted", "not_applicable", "other"),
    *("unknown", "unsolved", "cancelled", "out_of_memory", "node_fail", "false", "no", "0"),
)
CENSORED = {"true", "yes", "1", *UNFINISHED} - {"false", "no", "0"}
"""In a column such as `timed_out`."""
UNITS = {
    **dict.fromkeys(("ns", "nanoseconds"), 1e-9),
    **dict.fromkeys(("us", "μs", "microseconds"), 1e-6),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hours"), 3600.0),
}
"""In seconds, as they end the name of a column."""
NO_TIME = re.compile(r"time[ _-]?(out|limit)|timed[ _-]?out|t/?o|memout|inf(inity)?|>.*", re.I)
"""What people write in place of the time of a run that did not finish."""
CLOCK = re.compile(r"(?:(\d+)-)?(\d+):(\d\d):(\d\d(?:\.\d+)?)")
"""As Slurm writes a duration, perhaps with days. With one colon the units would be in doubt."""


def named(table: Table, role: str) -> str | None:
    """The column that has this role."""
    return next(iter(all_named(table, role)), None)


def all_named(table: Table, role: str) -> list[str]:
    """The columns whose names suit this role, the likeliest first."""
    own = {_without_unit(name)[0]: name for name in reversed(table.names)}
    own |= {_plain(name): name for name in reversed(table.names)}
    return [own[name] for name in ROLES[role] if name in own]


def _without_unit(name: str) -> tuple[str, float]:
    """The plain name, and the seconds in its unit: `time (ms)` gives `time` and 0.001.

    Without brackets only a time has a unit, as `solver_h` may be a solver and `time_min` a least.
    """
    stem, _, unit = _plain(name).rpartition("_")
    is_time = stem in (*ROLES["seconds"], *ROLES["cutoff"]) and unit != "min"
    if stem and unit in UNITS and (UNITS[unit] == 1 or is_time or name.endswith((")", "]"))):
        return stem, UNITS[unit]
    return _plain(name), 1.0


def instance_column(table: Table) -> str | None:
    """By its name, or else the first column if it is text that has no other role."""
    first = table.names[0]
    if name := named(table, "instance"):
        return name
    if any(named(table, role) == first for role in ROLES):
        return None
    spellings = table.columns[first].cells.spellings
    are_paths = all("." in cell or "/" in cell for cell in spellings)
    are_names = are_paths or len(spellings) == len(table) or len(table.names) == 2
    return first if are_names and not any(map(is_number, spellings)) else None


def texts(table: Table, name: str) -> NDArray[np.str_]:
    cells = table.columns[name].cells
    return np.array(cells.spellings, dtype=object)[cells.codes]


def numbers(table: Table, name: str) -> Floats:
    return table.select({name: "number"})[name].to_numpy(float)


def durations(table: Table, name: str) -> Floats:
    """In seconds. Infinite where a word such as `timeout` stands for the time."""
    column = table.columns[name]
    spelled = {cell: _spelled_out(cell) for cell in set(column.cells.spellings)}
    words = {cell for cell, seconds in spelled.items() if not np.isnan(seconds)}
    notation = replace(column.notation, missing=column.notation.missing | words)
    values = numbers(replace(table, columns={name: replace(column, notation=notation)}), name)
    values = values * _without_unit(name)[1]
    if (values < 0).any():
        place = table.place(int((values < 0).argmax()), name)
        raise InputError(
            f"{place}: a time cannot be negative; if it marks a gap, name it with --missing"
        )
    return np.where(np.isnan(values), column.cells.map(spelled.__getitem__, float), values)


def _spelled_out(cell: str) -> float:
    """The seconds of `timeout`, `1:30:00` or `90s`, and NaN for anything else."""
    if NO_TIME.fullmatch(cell):
        return np.inf
    if clock := CLOCK.fullmatch(cell):
        return float(np.array(clock.groups("0"), float) @ [86400, 3600, 60, 1])
    with suppress(InputError):
        return parse_duration(cell) if cell[-1:].isalpha() else np.nan
    return np.nan


def unfinished(table: Table, timeless: Mask) -> Mask:
    """The rows that a status, or a column such as `censored`, marks as lower bounds."""
    marked = np.zeros(len(table), bool)
    if name := named(table, "status"):
        words = _status_of(table, name, may_be_blank=timeless)
        if _plain(name) != "solved" and (is_digit := np.isin(words, ("0", "1"))).any():
            raise InputError(
                f"{table.place(int(is_digit.argmax()), name)}: as an exit status 0 is a success, "
                "and otherwise 1 is; name the column solved or timed_out, to say what 1 means"
            )
        marked |= np.isin(words, UNFINISHED)
    if name := named(table, "censored"):
        marked |= np.isin(_status_of(table, name, may_be_blank=True), list(CENSORED))
    return marked


def _status_of(table: Table, name: str, may_be_blank: Mask | bool) -> NDArray[np.str_]:
    """Each run's word from `FINISHED` or `UNFINISHED`, or a blank."""
    words = table.columns[name].cells.map(lambda cell: _plain(cell.removesuffix(".0")), object)
    is_known = np.isin(words, FINISHED + UNFINISHED) | ((texts(table, name) == "") & may_be_blank)
    if not is_known.all():
        row = int(is_known.argmin())
        raise InputError(
            f"{table.place(row, name)}: "
            f"{texts(table, name)[row]!r} is not a known status; write ok or timeout"
        )
    return words


def _plain(text: str) -> str:
    return re.sub(r"\W+", "_", text.casefold()).strip("_")
