"""Knapsacks from files: PEBBL's, tables with titles, and those of published collections."""

from pebblpy import InputError
from pebblpy.files import PathLike

from .instance import Instance
from .published import check_not_cut_short, from_published
from .rows import NUMERAL, Row, assembled, read_rows
from .table import check_comments, from_table


def read_instance(path: PathLike, *, header: bool | None = None) -> Instance:
    """Read a knapsack, in whichever layout its lines show.

    Parameters
    ----------
    path
        The file, which is unpacked if its suffix says so.
    header
        Whether the first line counts the items, rather than giving the capacity alone.

    Raises
    ------
    InputError
        If the file is unusable, or could be read in two ways and `header` does not say which.
    """
    rows, comments = read_rows(path)
    if not rows:
        raise InputError(f"{path}, line 1: the file is empty; it should start with the capacity")
    if table := from_table(rows):
        return table
    if header is not False and (published := from_published(rows)):
        check_comments(comments, ["value", "weight"])
        return published
    if header:
        raise rows[-1].unexpected("the capacity alone, after the items")
    instance = _from_pebbl(rows)
    check_comments(comments, ["weight", "value"])
    if header is None:
        check_not_cut_short(rows[0], instance)
    return instance


def _from_pebbl(rows: list[Row]) -> Instance:
    """The capacity, then ``name weight value`` for each item."""
    first, *rest = rows
    if (capacity := first.capacity()) is None:
        raise first.unexpected("the capacity alone (a title needs a # first)")
    for row in rest:
        # A name may have spaces, but one that ends in a number may as well be an extra column.
        if len(row.cells) < 3 or (len(row.cells) > 3 and NUMERAL.fullmatch(row.cells[-3])):
            raise row.unexpected("a name, a weight and a value")
    names = [" ".join(row.cells[:-2]) for row in rest]
    weights, values = ([row.cells[column] for row in rest] for column in (-2, -1))
    return assembled(first, capacity, rest, names, weights, values)
