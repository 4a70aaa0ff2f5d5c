"""Tells which recorded runs are still of today's instance and solver."""

import hashlib
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pebblpy import InputError
from pebblpy.fingerprint.dependencies import Dependencies
from pebblpy.fingerprint.libraries import is_library

from ...lpboost.predictions import spreadsheet_safe
from .family import Family
from .ledger import Record

COLUMN = "instance_digest"
DOUBTFUL = "unknown"
"""Of a row that had no digest, once its instance's file has proved newer than the row."""


def digests_of(family: Family, paths: Iterable[str]) -> dict[str, str]:
    """For each path: one of its contents, the family's own code, and its `fingerprint`."""
    code = _digest(type(family))
    return {
        path: _shortened(code + _digest(family.fingerprint(path)) + _of_file(path))
        for path in paths
    }


def adopted(
    family: Family, digests: dict[str, str], records: list[Record], written_at: float
) -> dict[str, str]:
    """The digest to give each instance whose rows have none, as in tables from before digests.

    Such rows stand if the file is older than they are, or still has the shape that they record.
    """
    paths = {spreadsheet_safe(path): path for path in digests}
    undigested = (record for record in records if record.get(COLUMN, "") in ("", DOUBTFUL))
    verdicts = {}
    for instance, record in {record["instance"]: record for record in undigested}.items():
        path = paths.get(instance, instance)
        doubtful = record.get(COLUMN) == DOUBTFUL or _modified_at(path) > written_at
        if path in digests and (not doubtful or _has_shape(record, family.shape(path))):
            verdicts[instance] = digests[path]
        elif doubtful:
            verdicts[instance] = DOUBTFUL
    return verdicts


def _has_shape(record: Record, shape: dict[str, float]) -> bool:
    defined = {name: value for name, value in shape.items() if not math.isnan(value)}
    try:
        return bool(defined) and all(math.isclose(float(record[n]), x) for n, x in defined.items())
    except (KeyError, ValueError):
        return False


def _modified_at(path: str) -> float:
    return Path(path).stat().st_mtime if Path(path).is_file() else -math.inf


def _digest(value: Any) -> bytes:
    """With the code and constants that it leads to, less counters that the code itself sets."""
    found = Dependencies(is_library, with_data=False)
    found.add("value", "", value, "code")
    parts = (part for part in found.parts.values() if part.name not in found.assigned)
    return b"".join(part.digest or b"" for part in parts)


def _of_file(path: str) -> bytes:
    """A family of your own may take names that are not files."""
    if not Path(path).is_file():
        return b""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _shortened(data: bytes) -> str:
    """With a prefix, so that no spreadsheet takes it for a number."""
    return "sha256:" + hashlib.sha256(data).hexdigest()[:16]
