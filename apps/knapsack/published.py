"""The layouts of published collections, all of which count their items and put values first."""

from .instance import Instance
from .rows import Row, assembled, numbered


def from_published(rows: list[Row]) -> Instance | None:
    """None if the lines have the shape of none of them."""
    if _names_an_instance(rows[0]):
        return _from_pisinger(rows)
    if len(rows) < 2:
        return None
    if library := _from_or_library(rows):
        return library
    first, second, last = rows[0], rows[1], rows[-1]
    if not (counts := first.counts(1)):
        return None
    [count] = counts
    if len(first.cells) == len(second.cells) == 2:
        is_solution = len(rows) == count + 2 and _is_solution(last, count)
        return _from_items(first, count, first, rows[1 : len(rows) - is_solution], 2)
    if len(first.cells) == len(second.cells) == 1 and len(last.cells) == 2:
        return _from_items(first, count, second, rows[2:], 2)
    if len(first.cells) == len(last.cells) == 1 and last.cells[0][:1].isdecimal():
        return _from_items(first, count, last, rows[1:-1], 3)
    return None


def check_not_cut_short(first: Row, instance: Instance) -> None:
    """``n``, ``id value weight``, and no last line with the capacity, looks like PEBBL's format."""
    count = len(instance.names)
    if not (first.counts() and 0 < count <= instance.capacity):
        return
    is_odd = count == instance.capacity or 2 * len(instance.usable) < count
    if is_odd and list(instance.names) in (numbered(count), numbered(count, start=0)):
        raise first.fault(
            "this could be the number of items, in a file whose last line, the capacity, is "
            "missing; if it is the capacity, pass --no-header"
        )


def _is_solution(row: Row, count: int) -> bool:
    return len(row.cells) == count and set(row.cells) <= {"0", "1"}


def _from_items(header: Row, count: int, capacity: Row, rows: list[Row], width: int) -> Instance:
    """Rows ``value weight``, which are numbered from 1, or ``id value weight``."""
    for row in rows:
        if len(row.cells) != width:
            raise row.unexpected(
                "an id, a value and a weight" if width == 3 else "a value and a weight"
            )
    if len(rows) != count:
        raise header.fault(f"it announces {count:,} items, but {len(rows):,} follow")
    names = [row.cells[0] for row in rows] if width == 3 else numbered(count)
    values, weights = ([row.cells[column] for row in rows] for column in (-2, -1))
    return assembled(capacity, capacity.cells[-1], rows, names, weights, values)


def _names_an_instance(row: Row) -> bool:
    return row.cells[0].lower().startswith("knappi")


def _from_pisinger(rows: list[Row]) -> Instance:
    """A name, ``n 50``, ``c 995``, ``z`` and ``time``, then ``id,value,weight,chosen``."""
    if (instances := sum(map(_names_an_instance, rows))) > 1:
        raise rows[0].fault(f"the file holds {instances} instances; copy one to a file of its own")
    fields = {row.cells[0].lower(): row._replace(cells=row.cells[1:]) for row in rows[1:5]}
    if not {"n", "c"} <= fields.keys() or len(fields["n"].counts()) != 1 or not fields["c"].cells:
        raise rows[0].fault("expected lines such as 'n 50' and 'c 995' below this name")
    items = [
        row._replace(cells=row.cells[:3] if len(row.cells) == 4 else row.cells)
        for row in rows[1:]
        if row.cells[0].lower() not in ("n", "c", "z", "time") and not row.cells[0].startswith("--")
    ]
    return _from_items(fields["n"], fields["n"].counts()[0], fields["c"], items, 3)


def _from_or_library(rows: list[Row]) -> Instance | None:
    """``n m optimum``, n values, m times n weights, and m capacities, broken into any lines."""
    start = int(len(rows[0].cells) == 1)  # the number of instances
    header, body = rows[start], rows[start + 1 :]
    counts = header.counts(2)
    if len(header.cells) != 3 or not counts or min(counts) < 1:
        return None
    count, constraints = counts
    if sum(len(row.cells) for row in body) != count + constraints * (count + 1):
        return None
    if start and (rows[0].counts() != [1] or {len(row.cells) for row in body} == {3}):
        return None  # PEBBL's format, with numbers for names
    if constraints > 1:
        raise header.fault(f"the instance has {constraints} constraints, and a knapsack has one")
    numbers = [cell for row in body for cell in row.cells]
    values, weights = numbers[:count], numbers[count:-1]
    return assembled(rows[-1], numbers[-1], [header] * count, numbered(count), weights, values)
