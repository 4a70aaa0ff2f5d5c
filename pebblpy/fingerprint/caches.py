"""Caches and statistics: containers that were empty when a search began, and that it filled.

They differ by rank and from a new process's, so later searches take them as still empty.
"""

from collections import deque

from .dependencies import Part

Parts = dict[str, Part]

_filled: dict[tuple[str, int, int], bytes | None] = {}
"""The digest of each when it was empty. Ids stand for the containers, so that they can be freed."""


def as_when_empty(parts: Parts) -> Parts:
    """The containers that hold nothing, or only what searches have put there."""
    return {
        name: part._replace(digest=_filled.get(_state(name, part), part.digest))
        for name, part in parts.items()
        if isinstance(part.value, dict | list | set | deque)
        and (not part.value or _state(name, part) in _filled)
    }


def note_filled(empty: Parts) -> None:
    _filled.update({_state(name, part): part.digest for name, part in empty.items() if part.value})


def _state(description: str, part: Part) -> tuple[str, int, int]:
    """With the length, so that what the program adds between searches counts."""
    return description, id(part.value), len(part.value)
