"""Sources that another library reads: Parquet, MMA files and the demo data."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pebblpy import InputError, files
from pebblpy.errors import errors_in
from pebblpy.lazy import import_extra

from .cells import spelling
from .column import Column
from .header import check_distinct
from .notation import Notation
from .reading import Reading
from .table import Table

DEMO = "demo:breast-cancer"


def read_parquet(source: str, reading: Reading) -> Table:
    with reading_with("pyarrow", source, "Parquet") as file:
        frame = pd.read_parquet(file, dtype_backend="numpy_nullable")
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    for name in frame.columns[frame.dtypes == np.dtype(object)]:  # lists cannot be hashed
        frame[name] = frame[name].map(str, na_action="ignore")
    is_empty = frame.isna().all(axis=1).to_numpy()
    table = _table(source, frame[~is_empty] if is_empty.any() else frame, reading)
    lines = np.arange(1, len(frame) + 1)
    return replace(table, lines=lines[~is_empty].tolist(), empty_lines=lines[is_empty].tolist())


def read_mma(source: str, reading: Reading) -> Table:
    from ...mma import read_instance

    instance = read_instance(source)
    frame = pd.DataFrame(instance.features).add_prefix("x")
    table = _table(source, frame.assign(**{"class": instance.labels}).astype(np.int8), reading)
    return replace(table, weights=instance.weights) if np.ptp(instance.weights) else table


def read_demo(source: str, reading: Reading) -> Table:
    if source != DEMO:
        raise InputError(f"{source}: the only demo data is {DEMO}")
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    return _table(source, data.data.assign(diagnosis=data.target_names[data.target]), reading)


@contextmanager
def reading_with(module: str, source: str, what: str) -> Iterator[io.BytesIO | str]:
    """What to hand to the library: the path, or the contents of a compressed file."""
    with errors_in(source):
        import_extra(module, "tables")
    try:
        if files.unpacked_name(source) == Path(source).name:
            yield source
        else:
            with files.open_input(source) as file:
                yield io.BytesIO(file.read())
    except InputError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{source}: cannot be read as {what}: {cause}") from None


def _table(source: str, frame: pd.DataFrame, reading: Reading) -> Table:
    if frame.empty:
        raise InputError(f"{source}: there are no rows of data")
    names = list(map(spelling, frame.columns))
    check_distinct(source, names)
    columns = {}
    for name, (_, values) in zip(names, frame.items(), strict=True):
        decimal = "." if values.dtype.kind in "iuf" else reading.decimal
        notation = Notation(frozenset(reading.missing), decimal)
        columns[name] = Column(values, notation)
    return Table(source, columns, range(1, len(frame) + 1), line_word="row")
