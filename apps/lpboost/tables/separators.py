"""Which character divides the cells of a text file."""

import re
from collections import Counter
from itertools import groupby, islice

from pebblpy import InputError

from .records import HEAD_ROWS

SEPARATORS = "\t;|,"
DECLARATION = re.compile(r'"?sep=([\t -~])"?[,;\t ]*$\n?', re.IGNORECASE | re.MULTILINE)
"""The first line of a file that is meant for Excel."""
QUOTED = re.compile(r'"[^"]*"')
COMMA_IN_TEXT = re.compile(r", |(?<=\d),(?=\d)")
FILLED_LINE = re.compile(r"[^ \n].*")


def find_separator(source: str, text: str) -> str:
    """The one that splits the most lines into the same number of cells."""
    head = "\n".join(line[0] for line in islice(FILLED_LINE.finditer(text), HEAD_ROWS))
    lines = QUOTED.sub('""', head).split("\n")
    lines = [line for line in lines if not line.startswith("#")] or lines
    scores = {separator: _agreement(lines, separator) for separator in SEPARATORS}
    best = [separator for separator in SEPARATORS if scores[separator] == max(scores.values())]
    if not any(scores.values()):
        return ","
    if len(best) == 1 or best[0] == "\t":  # a cell seldom holds a tab
        return best[0]
    if best[1] == "," and "," not in COMMA_IN_TEXT.sub("", "\n".join(lines[1:])):
        return best[0]
    raise InputError(
        f"{source}: both {best[0]!r} and {best[1]!r} divide every line alike; "
        "say which one divides the cells with --separator"
    )


def _agreement(lines: list[str], separator: str) -> int:
    """Counted between lines without the separator, so that commas in a title do not add to it."""
    runs = groupby((line.count(separator) for line in lines), key=bool)
    return max((max(Counter(run).values()) for is_split, run in runs if is_split), default=0)
