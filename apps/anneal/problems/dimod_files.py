"""dimod's binary and JSON files. Its own loaders trust their sizes and indices, so these do not."""

import io
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dimod
import numpy as np
from dimod.serialization.fileview import VariablesSection, read_header
from dimod.variables import iter_deserialize_variables

from pebblpy import InputError
from pebblpy.files import PathLike
from pebblpy.input_memory import require_memory

from ..core.model import check_finite
from .lines import MOST_VARIABLES

FAMILY = b"DIMOD"
MAGIC = FAMILY + b"BQM"


def from_binary(path: PathLike, data: bytes) -> dimod.BQM:
    """The model that ``BQM.to_file`` wrote."""
    require_memory(path, 20 * len(data))
    with _refusing(path):
        if not data.startswith(MAGIC):
            raise ValueError("it is not a BinaryQuadraticModel")
        return _from_bytes(io.BytesIO(data))


def from_json(path: PathLike, text: str) -> dimod.BQM:
    """The model whose ``to_serializable()`` this is."""
    require_memory(path, 30 * len(text))
    with _refusing(path):
        saved = json.loads(text)
        if saved["type"] != "BinaryQuadraticModel" or saved["version"]["bqm_schema"][0] not in "23":
            raise ValueError("it is not a BinaryQuadraticModel of schema 2 or 3")
        return _assembled(
            list(iter_deserialize_variables(saved["variable_labels"])),
            saved["linear_biases"],
            (saved["quadratic_head"], saved["quadratic_tail"], saved["quadratic_biases"]),
            saved["offset"],
            saved["variable_type"],
        )


def _from_bytes(file: io.BytesIO) -> dimod.BQM:
    header, version = read_header(file, MAGIC)
    if version >= (3, 0):
        raise ValueError(f"its format, version {version[0]}, is unknown")
    size, interactions = header["shape"]
    bias, index = header["dtype"], header["itype"]

    def take(count: int, *fields: tuple[str, str]) -> Any:
        record = np.dtype(list(fields))
        if not 0 <= count * record.itemsize <= len(file.getvalue()) - file.tell():
            raise ValueError(
                f"its header announces {size:,} variables and {interactions:,} interactions, "
                "which the file does not hold"
            )
        return np.frombuffer(file.read(count * record.itemsize), record)

    offset = take(1, ("bias", bias))["bias"][0]
    linear = take(size, ("start", header["ntype"]), ("bias", bias))
    neighbours = take(2 * interactions, ("other", index), ("bias", bias))
    degrees = np.diff(linear["start"].astype(np.int64), append=len(neighbours))
    if (degrees < 0).any() or degrees.sum() != len(neighbours):
        raise ValueError("its lists of neighbours overlap")
    rows = np.repeat(np.arange(size), degrees)
    lower = neighbours["other"] < rows
    if lower.sum() != interactions:
        raise ValueError("its interactions are not symmetric")
    labels: Any = range(size)
    if version < (2, 0):
        labels = iter_deserialize_variables(header["variables"])
    elif header["variables"]:
        labels = VariablesSection.load(file)
    quadratic = rows[lower], neighbours["other"][lower], neighbours["bias"][lower]
    return _assembled(list(labels), linear["bias"], quadratic, offset, header["vartype"])


def _assembled(
    labels: list[Any], linear: Any, quadratic: tuple[Any, Any, Any], offset: Any, vartype: Any
) -> dimod.BQM:
    if len(labels) > MOST_VARIABLES:
        raise ValueError(f"{len(labels):,} variables are more than the limit of {MOST_VARIABLES:,}")
    if not len(linear) == len(labels) == len(set(labels)):
        raise ValueError("each variable needs one label of its own and one linear bias")
    ends = np.array(quadratic[:2], np.float64)
    if not ((ends >= 0) & (ends < len(labels)) & (ends == ends.round())).all():
        raise ValueError("an interaction names a variable that does not exist")
    linear, biases = np.array(linear, np.float64), np.array(quadratic[2], np.float64)
    check_finite(linear, biases, offset)
    vectors = (*ends.astype(np.int32), biases)
    return dimod.BQM.from_numpy_vectors(linear, vectors, offset, vartype, variable_order=labels)


@contextmanager
def _refusing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: this dimod model lacks the field {error}") from None
    except (
        ValueError,
        TypeError,
        IndexError,
        OverflowError,
        RecursionError,
        struct.error,
    ) as error:
        raise InputError(f"{path}: this is not a usable dimod model: {error}") from None
