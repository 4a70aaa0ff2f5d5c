"""Reading input files, and replacing output files without ever leaving half of one."""

import gzip
import os
import secrets
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from .errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def open_input(path: PathLike, mode: str = "rb", encoding: str | None = None) -> Iterator[IO[Any]]:
    """A file, gzipped if its name ends in .gz. A failure to read it is an `InputError`."""
    opener: Any = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        with opener(path, mode, encoding=encoding) as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_text(path: PathLike, encoding: str = "UTF-8", advice: str = "save it as UTF-8") -> str:
    """The text of a file, gzipped if its name ends in .gz, with lines ending in \\n.

    `advice` ends the message about a file in another encoding.
    """
    try:
        with open_input(path, "rt", encoding) as file:
            text: str = file.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not {encoding} text; {advice}") from None
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: {error}; {advice}") from None
    return text.removeprefix("\N{BYTE ORDER MARK}")


def check_writable(path: PathLike) -> None:
    """Refuse a path that `replacing` could not write."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: cannot be written: it is not a regular file")
    try:
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only once it is complete and on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(path: PathLike) -> None:
    """Put a folder's renames on disk, where the system has a way to."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_text(path: PathLike, text: str) -> None:
    """Replace a file with UTF-8 text, atomically."""
    with replacing(path) as file:
        file.write(text.encode())
