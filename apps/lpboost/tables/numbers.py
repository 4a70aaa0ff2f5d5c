"""A column's cells as numbers."""

import math

import numpy as np

from ..columns import Floats
from .cells import Cells
from .notation import UNIT_SIGNS, Notation, infinity, is_number, number

NAME_IT_MISSING = "if it marks a missing value, name it with --missing"


def read_numbers(
    cells: Cells, present: list[str], mark: str | None, notation: Notation, or_else: str
) -> Floats:
    """Cells that are not in `present` are missing. `or_else` ends the advice for a fault."""
    values, first = {}, next((cell for cell in present if infinity(cell) is None), "")
    for cell in present:
        if not mark and notation.is_ambiguous(cell):
            raise cells.error(
                cell,
                f"{cell!r} could be {number(cell, '.'):g} or {number(cell, ','):g}",
                "give the decimal mark with --decimal . or --decimal ,",
            )
        value = number(cell, mark or ".")
        if value is None and (infinite := infinity(cell)):
            values[cell] = infinite
        elif value is None and is_number(cell):
            cause = f"{cell!r} does not have the decimal mark {mark!r}"
            raise cells.error(cell, cause, f"give the mark with --decimal; {or_else}")
        elif value is None or not math.isfinite(value):
            cause = f"{cell!r} is {'not a number' if value is None else 'too large a number'}"
            raise cells.error(cell, cause, f"{NAME_IT_MISSING}; {or_else}")
        elif _unit(cell) != _unit(first):
            raise cells.error(cell, f"{cell!r} and {first!r} differ in their units")
        else:
            values[cell] = value
    return notation.without_codes(cells.map(values.get, np.float64))


def _unit(cell: str) -> set[str]:
    return set(cell).intersection(UNIT_SIGNS)
