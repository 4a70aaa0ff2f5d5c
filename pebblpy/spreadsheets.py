"""Undoing what a spreadsheet does to a file of numbers when it saves it."""

import re

from .errors import InputError
from .files import PathLike

_SEPARATOR_LINE = re.compile(r'\A"?sep=.*', re.I)
_ERROR = re.compile(r"#(N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_COMMA_NUMBER = re.compile(r'(?<![^;\n])([ "]*+[-+]?\d++),(\d++(?:[eE][-+]?\d++)?[ "]*+)(?![^;\n])')
_COMMAS_ONLY = re.compile(r"^[^#%;,\n]*+,[^;\n]*+$", re.M)
_POINT_NUMBER = re.compile(r"\.(?<=\d\.)\d")


def as_typed(path: PathLike, text: str) -> str:
    """Without Excel's line ``sep=;``, and with points for the decimal commas between semicolons.

    A cell that holds an error is refused, since it would pass for a comment.
    """
    if error := _ERROR.search(text):
        line = text.count("\n", 0, error.start()) + 1
        raise InputError(f"{path}, line {line}: a cell holds the error {error[0]}")
    text = _SEPARATOR_LINE.sub("", text, count=1)
    return _COMMA_NUMBER.sub(r"\1.\2", text) if _has_decimal_commas(text) else text


def _has_decimal_commas(text: str) -> bool:
    """Only a number unlike ``1,500``, in which the comma could mark thousands, shows that."""
    if (
        ";" not in text
        or "," not in text
        or _POINT_NUMBER.search(text)
        or _COMMAS_ONLY.search(text)
    ):
        return False
    parts = (number.groups() for number in _COMMA_NUMBER.finditer(text))
    return any(len(end.strip(' "')) != 3 or start.strip(' "+-') == "0" for start, end in parts)
