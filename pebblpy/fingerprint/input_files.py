"""The files that code reads as it runs, whose contents are data that no attribute holds yet."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from .dependencies import Dependencies

_READERS = {"fromfile", "genfromtxt", "load", "loadtxt", "read", "readlines"}
_WRITING_MODES = {"a", "ab", "at", "w", "wb", "wt"}


def digests_of_files(found: Dependencies) -> dict[str, bytes]:
    """Of each file that the code or its data names, if the code reads files at all."""
    if not _reads_files(found.read):
        return {}
    held = [part.value for part in found.parts.values() if part.name in found.read]
    names = {str(value) for value in held if isinstance(value, str | os.PathLike)}
    digests = {}
    for name in sorted(names | {word for word in found.read if not word.isidentifier()}):
        with suppress(OSError, ValueError):  # most strings name no file
            if (path := Path(name)).is_file():
                with path.open("rb") as file:
                    digests[f"file {name}"] = hashlib.file_digest(file, "sha256").digest()
    return digests


def _reads_files(names: set[str]) -> bool:
    opens_input = "open" in names and names.isdisjoint(_WRITING_MODES)
    return opens_input or any(name in _READERS or name.startswith("read_") for name in names)
