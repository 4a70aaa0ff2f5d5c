"""The table that `collect` keeps: a row for each run, with its instance's features."""

import csv
import io
from pathlib import Path

from pebblpy import InputError, files

from ...lpboost.predictions import spreadsheet_safe
from .family import Job, Outcome
from .ledger import Record
from .parameters import PREFIX, as_features, describe

Key = tuple[str, ...]

KEY = ("instance", "solver", "setting", "seed")
COLUMNS = (*KEY, "seconds", "status", "cutoff", "answer")


def key_of(job: Job) -> Key:
    cells = job.path, job.solver, describe(job.setting), str(job.seed)
    return tuple(map(spreadsheet_safe, cells))


def record_of(job: Job, outcome: Outcome) -> Record:
    status = "ok" if outcome.finished else "timeout"
    cells = (*key_of(job), outcome.seconds, status, job.cutoff, outcome.answer)
    return dict(zip(COLUMNS, cells, strict=True)) | as_features(job.setting)


def studies(records: list[Record]) -> dict[str, Record]:
    """What is known of each instance, whichever run it was recorded with."""
    return {
        record["instance"]: {
            name: value
            for name, value in record.items()
            if name not in COLUMNS[1:] and not name.startswith(PREFIX)
        }
        for record in records
    }


def latest_runs(records: list[Record]) -> dict[Key, Record]:
    """Of runs that were repeated, the one with the longest cut-off."""
    runs = sorted((each for each in records if "solver" in each), key=lambda r: float(r["cutoff"]))
    return {tuple(run[name] for name in KEY): run for run in runs}


def read_records(path: files.PathLike) -> list[Record]:
    if not Path(path).exists():
        return []
    reader = csv.DictReader(io.StringIO(files.read_text(path)), restval="")
    try:
        if not set(reader.fieldnames or COLUMNS) >= set(COLUMNS):
            raise ValueError("its columns are not those of a collection")
        records = list(reader)
        latest_runs(records)
        if any(None in record for record in records):
            raise ValueError("a row has too many cells")
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: cannot add runs to it: {error}; choose another name") from None
    return records


def write_records(path: files.PathLike, runs: dict[Key, Record]) -> None:
    rows = [runs[key] for key in sorted(runs)]
    columns = dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)])
    writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    files.write_text(path, text.getvalue())
