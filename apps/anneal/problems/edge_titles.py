"""The line of titles above a table of edges."""

import re
from itertools import chain
from string import digits

from .cells import number
from .lines import Lines

EDGE = "two nodes and perhaps a weight"
IF_AN_EDGE = "if it is an edge, pass --no-header"

_NODE = "(node|vertex)?(id)?"
_ENDS = [
    re.compile(rf"(source|src|from|start|tail|origin|row|u|i){_NODE}|(node|vertex|id|v)[1a]"),
    re.compile(
        rf"(target|dst|dest|destination|to|end|head|col|column|v|j){_NODE}|(node|vertex|id|v)[2b]"
    ),
]
_WEIGHTS = [re.compile("(edge)?weights?|w"), re.compile("value|cost|distance|length|count")]


def titled_ends(titles: list[str]) -> list[int]:
    """The columns of an edge's two ends, or none unless both have titles that say so."""
    ends = _columns(titles, _ENDS)
    return ends if len(ends) == 2 else []


def is_series(names: list[str]) -> bool:
    """Whether they differ only in a final number, as V1, V2 and V3 do."""
    return len({name.rstrip(digits) for name in names}) == 1


def has_numbered_columns(rows: list[list[str]], header: bool | None = None) -> bool:
    """pandas titles nameless columns ``0,1``, which is an edge unless an index or names follow."""
    first, *rest = rows
    has_index = first[:1] == [""]
    if not rest or first[has_index:] not in (["0", "1"], ["0", "1", "2"]):
        return False
    if has_index:
        return all(row and row[0] for row in rest)
    return bool(header) or all(number(cell) is None for row in rest for cell in row[:2])


def has_titles(lines: Lines, rows: list[list[str]], is_separated: bool) -> bool:
    """Titles are no numbers, and no nodes below. Lists with only spaces seldom have any."""
    first, *rest = rows
    if has_numbered_columns(rows):
        return True
    if len(first) < 2 or any(number(cell) is not None for cell in first):
        return False
    widths = {len(row) for row in rest}
    if len(first) > 2:  # as an edge, it would have a weight that is no number
        return bool(titled_ends(first)) or widths == {len(first)} == {3}
    if any(cell in first for row in rest for cell in row):
        return False
    are_numbered = bool(rest) and all(number(cell) is not None for row in rest for cell in row)
    if widths == {3} or (are_numbered and widths != {2}):
        lines.expected(0, EDGE, f"a title needs a #; {IF_AN_EDGE}")
    could_be_nodes = min(map(len, first)) < 2 or is_series([*first, *chain(*rest[:1])])
    if are_numbered or (titled_ends(first) and not could_be_nodes):
        return True
    if rest and is_separated:
        lines.refuse(0, f"if this line names the columns, pass --header; {IF_AN_EDGE}")
    return False


def below_titles(lines: Lines, rows: list[list[str]]) -> list[list[str]]:
    """The other rows, each as two nodes and perhaps a weight."""
    titles, *rest = rows
    if not rest or (titled_ends(rest[0]) and _columns(rest[0], _WEIGHTS)):
        lines.refuse(0, "expected edges below these titles")
    for line, row in enumerate(rest, start=1):
        if len(row) > len(titles):
            lines.expected(line, f"{len(titles)} cells, as there are titles")
        row += [""] * (len(titles) - len(row))
    if ends := titled_ends(titles):
        columns = ends + _weight_column(lines, titles, rest, ends)
    else:
        columns = list(range(not titles[0], len(titles)))  # pandas leaves its index untitled
        if len(columns) not in (2, 3) or not all(titles[1:]):
            lines.expected(0, "the titles source, target and perhaps weight")
    return [[row[column] for column in columns] for row in rest]


def _weight_column(
    lines: Lines, titles: list[str], rows: list[list[str]], ends: list[int]
) -> list[int]:
    """Empty if there is none. Numbers under another title may or may not be weights."""
    if found := _columns(titles, _WEIGHTS):
        return found[:1]
    for column, title in enumerate(titles):
        is_other = column not in ends and title.lower() not in ("", "id")
        if is_other and any(number(row[column]) is not None for row in rows):
            lines.refuse(0, f"title the column {title[:40]!r} 'weight', or remove it")
    return []


def _columns(titles: list[str], patterns: list[re.Pattern[str]]) -> list[int]:
    """The first that fits each pattern, where one does."""
    words = [re.sub(r"[\W_]", "", title.lower()) for title in titles]
    found = ([at for at, word in enumerate(words) if each.fullmatch(word)] for each in patterns)
    return [columns[0] for columns in found if columns]
