"""Telling numbers with faults among them, such as `12 kg`, from codes such as `6311-TKGNK`."""

import re
from collections.abc import Mapping

from .notation import is_number

FEW_LEVELS = 12
FEW_UNITS = 3
LONG_CODE = 5
"""From this many characters, digits beside codes are codes themselves."""

_DECORATED = re.compile(r"[<>=~≤≥( ]*(?P<number>.*\d)(?:-|[) ]*(?P<unit>(?:°|[^\W\d]|/){0,7}))")
_CODE = re.compile(r"[A-Z\d]+(?:[-_/][A-Z\d]+)*|[a-f\d]+")


def is_meant_as_numbers(counts: Mapping[str, int], others: list[str]) -> bool | None:
    """Judge a column by how often it has each cell. `others` are the cells that are no numbers.

    None means that it has many numbers, but the others are no faults: it holds categories.
    """
    cells = list(counts)
    if _are_all_codes(counts, others):
        return False
    words = _words(others)
    if 2 * len(others) > len(cells) and 2 * len(words) >= len(cells):
        return False
    are_levels = len(cells) <= FEW_LEVELS and all(counts[cell] > 1 for cell in others)
    are_tickets = len(words) > max(FEW_LEVELS, len(cells) / 10)
    return None if are_levels or are_tickets else True  # such as 2, 4 and `more`


def _are_all_codes(counts: Mapping[str, int], others: list[str]) -> bool:
    """Such as 536365 and C536379, or 12345678 and 1234E567."""
    return (
        all(len(cell) >= LONG_CODE and _CODE.fullmatch(cell) for cell in counts)
        and max(map(len, counts)) - min(map(len, counts)) <= 2
        and all(any(map(str.isdigit, cell)) for cell in others)
    )


def _words(cells: list[str]) -> list[str]:
    """The cells that do not even resemble a number, as `<0.5`, `3-` and `12 kg` do."""
    matches = (_DECORATED.fullmatch(cell) for cell in cells)
    units = {each[0]: each["unit"] for each in matches if each and is_number(each["number"])}
    are_apart = all(" " in cell for cell, unit in units.items() if unit)
    # A column of quantities has few units, while 12A and 31F, or 1012 AB, have many endings.
    most = max(FEW_UNITS, min(FEW_LEVELS, len(units) / 2) if are_apart else 0)
    are_quantities = len(set(filter(None, units.values()))) <= most
    return [cell for cell in cells if cell not in units or (units[cell] and not are_quantities)]
