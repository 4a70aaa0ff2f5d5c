"""PEBBL's file format: the capacity, then ``name weight value`` for each item."""

import re

from pebblpy import InputError
from pebblpy.files import PathLike, read_text

from .instance import Instance, ItemError

_NUMERAL = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)


def read_instance(path: PathLike) -> Instance:
    numbered = enumerate(read_text(path).split("\n"), start=1)
    lines = [(number, tuple(line.split())) for number, line in numbered if line.strip()]
    if not lines:
        raise InputError(f"{path}, line 1: the file is empty; it should start with the capacity")
    (first, heading), *items = lines
    if len(heading) != 1:
        raise InputError(f"{path}, line {first}: expected the capacity alone, {_found(heading)}")
    for number, words in items:
        # A name may have spaces, but one that ends in a number may as well be an extra column.
        if len(words) < 3 or (len(words) > 3 and _NUMERAL.fullmatch(words[-3])):
            raise InputError(
                f"{path}, line {number}: expected a name, a weight and a value with spaces "
                f"between them, {_found(words)}"
            )
    try:
        return Instance(
            capacity=heading[0],
            weights=[words[-2] for _, words in items],
            values=[words[-1] for _, words in items],
            names=[" ".join(words[:-2]) for _, words in items],
        )
    except ItemError as error:
        raise InputError(f"{path}, line {items[error.item][0]}: {error.cause}") from None
    except InputError as error:
        raise InputError(f"{path}, line {first}: {error}") from None


def _found(words: tuple[str, ...]) -> str:
    return f"but found {' '.join(words)[:60]!r}"
