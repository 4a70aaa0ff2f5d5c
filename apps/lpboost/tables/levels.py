"""Which of a model's categories a cell stands for, when it is spelled in another way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..columns import categorical
from .cells import Cells, evenly_spaced, spelling

_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1"], "True"),
    **dict.fromkeys(["false", "f", "no", "n", "0"], "False"),
}
_STRICT_TRUTHS = {
    **dict.fromkeys(["true", "1", "1.0"], "True"),
    **dict.fromkeys(["false", "0", "0.0"], "False"),
}
_WHOLE = re.compile(r"(?:\+|(-))?0*(\d+?)(?:[.,]0{1,2})?")


def merged_spacings(cells: Collection[str]) -> dict[str, str]:
    """Each cell as it is, or evenly spaced if another differs from it in nothing else."""
    even = {cell: evenly_spaced(cell) for cell in cells}
    counts = Counter(even.values())
    return {cell: text if counts[text] > 1 else cell for cell, text in even.items()}


def match_levels(cells: Collection[str], levels: Collection[str]) -> dict[str, str]:
    """The level for each cell that plainly is one. `levels` are all that training saw."""
    keys: list[Callable[[str], str | None]] = [str, spelling, evenly_spaced, _plain]
    if len(levels) <= len(_TRUTHS) and all(map(_truth, levels)):
        keys.append(_truth)  # so `F` is false beside `T`, and not beside `M`
    return _match(cells, levels, keys)


def match_named_levels(cells: Collection[str], levels: Collection[str]) -> dict[str, str]:
    """As `match_levels`, where training saw other levels too, so `a` may not be `A`."""
    if not levels:
        return {}
    found = {cell: cell[:-2] for cell in cells if cell.endswith(".0") and cell[:-2] in levels}
    if set(levels) <= {"True", "False"}:
        found |= {cell: truth for cell in cells if (truth := _STRICT_TRUTHS.get(cell.lower()))}
    return found | _match(cells, levels, [str, spelling])


def resembling(named: Collection[str], levels: Sequence[str]) -> tuple[str, ...]:
    """The levels that `match_levels` needs in order to tell the `named` ones from all others."""

    def key(level: str) -> str:
        return _truth(level) or _plain(level)

    keys = set(map(key, named))
    return tuple(level for level in levels if key(level) in keys)


def relabelled(
    given: "Cells | pd.Categorical[Any]",
    meanings: Mapping[str, str],
    levels: Sequence[str],
    ordered: bool = False,
) -> "pd.Categorical[Any]":
    """The level that each row means. It is missing where there is none among `levels`."""
    places = {level: place for place, level in enumerate(levels)}
    cells = given.spellings if isinstance(given, Cells) else given.categories.tolist()
    codes = [places.get(meanings[cell], -1) if cell in meanings else -1 for cell in cells]
    return categorical(np.array([*codes, -1])[given.codes], levels, ordered)


def _match(
    cells: Collection[str], levels: Collection[str], keys: Sequence[Callable[[str], str | None]]
) -> dict[str, str]:
    """By the first key that a cell shares with exactly one level."""
    found: dict[str, str] = {}
    for key in keys:
        if not levels or not (cells := [cell for cell in cells if cell not in found]):
            break
        counts = Counter(map(key, levels))
        owners = {each: level for level in levels if counts[each := key(level)] == 1}
        found |= {cell: owners[each] for cell in cells if (each := key(cell)) in owners}
    return found


def _plain(text: str) -> str:
    """Without letter case, spare spaces, a final point, or zeros around a whole number."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    whole = _WHOLE.fullmatch(text)
    return "".join(whole.groups("")) if whole else text.removesuffix(".")


def _truth(text: str) -> str | None:
    return _TRUTHS.get(_plain(text))
