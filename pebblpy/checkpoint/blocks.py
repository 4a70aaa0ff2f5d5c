"""Files of checksummed blocks. Any rank can read any block, so any number of ranks can resume."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from .. import codec

BLOCK_BYTES = 1 << 18
"""Blocks stay near this size, so that saving needs little memory and they deal out evenly."""

Block = tuple[str, str, int, int, bytes]
"""The kind of its items, the file's name, the offset, the length and the SHA-256."""


class DamagedBlockError(Exception):
    pass


def write_blocks(path: Path, items_by_kind: dict[str, Iterable[Any]]) -> list[Block]:
    blocks = []
    with path.open("wb") as file:
        for kind, items in items_by_kind.items():
            for data in _encoded_batches(iter(items)):
                checksum = hashlib.sha256(data).digest()
                blocks.append((kind, path.name, file.tell(), len(data), checksum))
                file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return blocks


def read_block(folder: Path, block: Block) -> list[Any]:
    _, name, offset, length, checksum = block
    try:
        with (folder / Path(name).name).open("rb") as file:
            file.seek(offset)
            data = file.read(length)
    except OSError as error:
        raise DamagedBlockError(f"{name}: {error.strerror}") from None
    if hashlib.sha256(data).digest() != checksum:
        raise DamagedBlockError(f"{name}: the checksum does not match")
    items: list[Any] = codec.decode(data)
    return items


def _encoded_batches(items: Iterator[Any]) -> Iterator[bytes]:
    size = 1
    while batch := list(islice(items, size)):
        data = codec.encode(batch)
        yield data
        size = max(1, min(8 * size, size * BLOCK_BYTES // len(data)))
