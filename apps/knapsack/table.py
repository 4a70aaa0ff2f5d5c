"""A knapsack as a table, whose titles say which columns hold the weights and the values."""

import re

from .instance import Instance
from .rows import NUMERAL, Row, assembled, numbered, separated

_ROLES = {
    "weight": re.compile(r"(item )?(weight|size|mass)s?\b.*|wt?"),
    "value": re.compile(r"(item )?(value|profit|benefit)s?\b.*|v|p"),
    "capacity": re.compile(r"capacity\b.*"),
    "name": re.compile(r"(item )?(name|id|label)s?|items?( no\.?| number)?"),
}


def from_table(rows: list[Row]) -> Instance | None:
    """None if neither of the first two lines has such titles."""
    for position, row in enumerate(rows[:2]):
        separator = next((mark for mark in "\t;," if mark in row.text), " ")
        titles = separated(row.text, separator)
        roles = [_role(title) for title in titles]
        if {"weight", "value"} <= set(roles) and not any(map(NUMERAL.fullmatch, titles)):
            return _read(rows, position, separator, roles)
    return None


def check_comments(comments: list[Row], order: list[str]) -> None:
    """One such as ``# id value weight`` must not contradict the layout's `order` of columns."""
    for comment in comments:
        roles = [_role(word) for word in re.findall(r"\w+", comment.text[:200])]
        if len(roles) <= 3 and roles[-2:] == order[::-1]:
            raise comment.fault(
                f"this layout has the {order[0]} first; if these are the titles, remove the #"
            )


def _role(title: str) -> str:
    """An untitled column is pandas's index."""
    words = title.lower().replace("_", " ")
    roles = (role for role, pattern in _ROLES.items() if pattern.fullmatch(words))
    return next(roles, "other" if title else "index")


def _read(rows: list[Row], position: int, separator: str, roles: list[str]) -> Instance:
    titles, body = rows[position], rows[position + 1 :]
    if roles.count("weight") > 1 or roles.count("value") > 1:
        raise titles.unexpected("one column of weights and one of values")
    heading = rows[0] if position or "capacity" in roles or not body else body.pop()
    table = [_cells(row, separator, roles) for row in body]
    columns = [[cells[column] for cells in table] for column in range(len(roles))]
    for role, cells in zip(roles, columns, strict=True):
        if role == "other" and any(cells) and all(NUMERAL.fullmatch(cell or "0") for cell in cells):
            raise titles.unexpected("no columns of numbers but id, weight, value and capacity")

    stated = set(columns[roles.index("capacity")]) if "capacity" in roles else set()
    if heading is not titles:
        is_counted = position and heading.counts()[:-1] == [len(body)]
        stated.add(heading.cells[-1] if is_counted else heading.capacity() or "")
    if len(capacities := stated - {""}) != 1:
        raise titles.fault("expected one capacity, as in a line 'capacity,10' above these titles")

    named = [columns[roles.index(role)] for role in ("name", "other", "index") if role in roles]
    names = named[0] if named else numbered(len(body))
    if names and names[-1].lower().strip(":") in ("total", "sum"):
        raise body[-1].unexpected("an item, not the column's total")
    weights, values = (columns[roles.index(role)] for role in ("weight", "value"))
    return assembled(heading, capacities.pop(), body, names, weights, values)


def _cells(row: Row, separator: str, roles: list[str]) -> list[str]:
    """One for each title. Where spaces separate them, a name that comes first may have some."""
    cells = separated(row.text, separator)
    extra = len(cells) - len(roles)
    if (
        extra > 0
        and roles[0] == "name"
        and separator == " "
        and not NUMERAL.fullmatch(cells[extra])
    ):
        return [" ".join(cells[: extra + 1]), *cells[extra + 1 :]]
    if extra > 0:
        raise row.unexpected(f"{len(roles)} cells, as there are titles")
    return cells + [""] * -extra
