"""Whether the first line of an edge list is Gset's header ``n m``, or an edge."""

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from .edge_lines import EdgeLines
from .edge_titles import IF_AN_EDGE
from .graph import repeated_pairs
from .lines import whole


def announced(listed: EdgeLines) -> tuple[int, int] | None:
    """The numbers of nodes and of edges, if the first line could give them."""
    size, count = listed.ends[0].tolist()
    if listed.names:
        size, count = (whole(str(listed.names[position])) for position in (size, count))
    if not np.isnan(third := listed.weights[0]):  # a matrix's size, as in ``n n m``
        count = int(third) if size == count and third.is_integer() else None
    return None if size is None or count is None or min(size, count) < 0 else (size, count)


def has_header(listed: EdgeLines) -> bool:
    """Refuses a file that both readings fit, or that could be one with a header, cut short."""
    if not (counts := announced(listed)):
        return False
    size, count = counts
    ends = listed.ends[1:]
    if not np.isnan(listed.weights[0]):
        if count == len(ends) > 0 and not listed.names and _are_within(ends, size):
            _refuse(listed, size, count)
        return False
    if len(ends) and not np.isnan(listed.weights[1:]).any():
        return size > 0
    if listed.names:
        return all(whole(str(listed.names[position])) is None for position in np.unique(ends))
    if (verdict := _heads_pairs(size, count, ends)) is None:
        _refuse(listed, size, count)
    return verdict


def _heads_pairs(size: int, count: int, ends: NDArray[np.int64]) -> bool | None:
    """Whether a pair is the header of other pairs of numbers. None if it may be."""
    if not _are_within(ends, size):
        counts_fit = len(ends) in (count, 2 * count) and len(np.unique(ends)) == size
        return None if counts_fit else False
    if count != len(ends) and count > size**2:
        return False
    if count > size + 1 or (count == len(ends) == 0 and size > 1):
        return True  # as an edge, it would join a node whose number lies apart from all others
    if count == len(ends) and _adds_nothing(size, count, ends):
        return True
    distinct = len(ends) - repeated_pairs(*ends.T).sum()
    return None if len(ends) <= count or distinct == count else False


def _are_within(ends: NDArray[np.int64], size: int) -> bool:
    """From 1 to `size`, or from 0 to one less."""
    least, most = ends.min(initial=1), ends.max(initial=0)
    return bool(least >= 0 and most < size + min(least, 1))


def _adds_nothing(size: int, count: int, ends: NDArray[np.int64]) -> bool:
    """Whether, as an edge, the pair would be a repeat or the only self-loop, and no new node."""
    if len(nodes := np.unique(ends)) != size or 0 in nodes:
        return False
    if size == count:
        return bool((ends[:, 0] != ends[:, 1]).all())
    return bool((np.sort(ends) == sorted([size, count])).all(axis=1).any())


def _refuse(listed: EdgeLines, size: int, count: int) -> NoReturn:
    cause = f"this could be an edge, or a header for {size:,} nodes and {count:,} edges"
    if (found := len(listed.ends) - 1) < count:
        listed.lines.refuse(0, f"{cause}, of which only {found:,} follow; {IF_AN_EDGE}")
    listed.lines.refuse(0, f"{cause}; pass --no-header or --header")
