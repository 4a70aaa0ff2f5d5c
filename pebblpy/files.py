"""Reading input files, and replacing output files without ever leaving half of one."""

import bz2
import gzip
import io
import lzma
import math
import os
import re
import secrets
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import compress
from pathlib import Path
from typing import IO, Any, BinaryIO, Literal

from .errors import InputError
from .input_memory import require_memory

PathLike = str | os.PathLike[str]

LARGEST_INSTANCE = 2e9
"""The most bytes, unpacked, in the file of a built-in problem."""
_CHUNK = 2**20


@contextmanager
def _open_zipped(path: PathLike, mode: Literal["rb"]) -> Iterator[IO[bytes]]:
    """The one file in a zip archive."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            # macOS adds a folder of its own to every archive.
            names = [name for name in archive.namelist() if not re.search("^__MACOSX/|/$", name)]
            if len(names) != 1:
                raise OSError(f"the archive holds {len(names):,} files; unpack the one to read")
            try:
                file = archive.open(names[0])
            except RuntimeError as error:  # it is encrypted, or packed in an unknown way
                raise OSError(error) from None
            with file:
                yield file
    except zipfile.BadZipFile as error:
        raise OSError(error) from None


_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".lzma": lzma.open,
    ".zip": _open_zipped,
}
_OTHER_ARCHIVES = (".7z", ".lz4", ".rar", ".tar", ".tgz", ".z", ".zst")


def unpacked_name(path: PathLike) -> str:
    """A file's name without its compression's suffix: ``a.csv`` for ``data/a.csv.bz2``."""
    path = Path(path)
    return path.stem if path.suffix.lower() in _OPENERS else path.name


def format_suffix(path: PathLike) -> str:
    """The suffix under the compression's, in lower case: ``.csv`` for ``a.CSV.gz``."""
    return Path(unpacked_name(path)).suffix.lower()


@contextmanager
def open_input(path: PathLike) -> Iterator[IO[bytes]]:
    """A file, unpacked as its suffix says. A failure to read it is an `InputError`."""
    if (suffix := format_suffix(path)) in _OTHER_ARCHIVES:
        raise InputError(f"{path}: a {suffix} file must be unpacked first")
    try:
        with _OPENERS.get(Path(path).suffix.lower(), open)(path, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_bytes(path: PathLike, most: float = math.inf) -> bytes:
    """A file's contents, which are refused as soon as they outgrow `most` bytes, or the memory."""
    contents = io.BytesIO()
    with open_input(path) as file:
        while contents.write(file.read(_CHUNK)):
            if (size := contents.tell()) > most:
                raise InputError(f"{path}: it is larger than the limit of {most / 1e6:,.0f} MB")
            if size % (16 * _CHUNK) == 0:
                require_memory(path, size)
    return contents.getvalue()


def decoded(
    path: PathLike, data: bytes, encoding: str = "UTF-8", advice: str = "save it as UTF-8"
) -> str:
    """The contents of a file as text, with lines ending in \\n.

    `advice` ends the message about a file in another encoding.
    """
    require_memory(path, len(data) * (2 if data.isascii() else 8))
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not {encoding} text; {advice}") from None
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: {error}; {advice}") from None
    return text.removeprefix("\N{BYTE ORDER MARK}")


def read_text(
    path: PathLike,
    encoding: str = "UTF-8",
    advice: str = "save it as UTF-8",
    most: float = math.inf,
) -> str:
    """`read_bytes`, and then `decoded`."""
    return decoded(path, read_bytes(path, most), encoding, advice)


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. They are split off a few at a time."""
    start, number = 0, 1
    while start < len(text):
        end = text.find("\n", start + _CHUNK) + 1 or len(text)
        if not (block := text[start:end]).isspace():
            lines = block.split("\n")
            yield from compress(enumerate(lines, number), map(str.strip, lines))
        start, number = end, number + block.count("\n")


def count_lines(text: str) -> int:
    """At least the number of `filled_lines`, found quickly."""
    breaks = text.count("\n")
    return min(breaks + 1, len(text) - breaks)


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
