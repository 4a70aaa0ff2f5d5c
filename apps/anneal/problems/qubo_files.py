"""QUBOs from files. Variables are named as the file names them."""

import re

import dimod
import numpy as np
from scipy import sparse

from pebblpy.files import PathLike, read_text

from ..core.model import Floats, bqm_from
from . import dimod_files
from .graph import Indices, repeated_pairs
from .lines import ANY_NUMBER, Lines

_VARTYPE = re.compile(r"^[ \t]*#.*?vartype[ \t]*[:=][ \t]*(spin|binary)\b", re.I | re.M)
_QBSOLV_HEADER = re.compile(r"p +qubo +\S+ +(\d{1,9}) +(\d{1,18}) +(\d{1,18})")


def read_bqm(path: PathLike) -> dimod.BQM:
    """Biq Mac's format, qbsolv's, or one of dimod's three, whichever the contents show."""
    if (model := dimod_files.read_binary(path)) is not None:
        return model
    text = read_text(path)
    if text.lstrip().startswith("{"):
        return dimod_files.from_json(path, text)
    lines = Lines(path, text)
    if vartype := _VARTYPE.search(text):
        return _bqm(*lines.listed_entries(0, ANY_NUMBER), vartype[1].upper())
    if header := _QBSOLV_HEADER.fullmatch(lines.texts[0]):
        return _from_qbsolv(lines, *map(int, header.groups()))
    if lines.width(0) == 3:
        lines.expected(0, "Biq Mac's header 'n m', or COO's '# vartype=BINARY' or '# vartype=SPIN'")
    return _from_biq_mac(lines)


def _from_biq_mac(lines: Lines) -> dimod.BQM:
    """One triangle of a symmetric matrix, so an entry off the diagonal counts twice."""
    labels = range(1, lines.header("variables", "entries") + 1)
    rows, columns, entries = lines.entries(1, labels)
    _refuse_repeats(lines, rows, columns)
    biases = np.where(rows == columns, entries, 2 * entries)
    return _bqm(list(labels), rows - 1, columns - 1, biases, "BINARY")


def _from_qbsolv(lines: Lines, most_variables: int, variables: int, couplers: int) -> dimod.BQM:
    lines.check_count(variables + couplers, "entries")
    labels, rows, columns, biases = lines.listed_entries(1, range(most_variables))
    _refuse_repeats(lines, rows, columns)
    return _bqm(labels, rows, columns, biases, "BINARY")


def _refuse_repeats(lines: Lines, rows: Indices, columns: Indices) -> None:
    lines.refuse_any(repeated_pairs(rows, columns), "each pair only once, in one triangle")


def _bqm(
    labels: list[int], rows: Indices, columns: Indices, biases: Floats, vartype: str
) -> dimod.BQM:
    """The diagonal holds the linear biases."""
    ordered = np.minimum(rows, columns), np.maximum(rows, columns)
    matrix = sparse.csr_array((biases, ordered), shape=(len(labels), len(labels)))
    return bqm_from(matrix.diagonal(), sparse.triu(matrix, 1), 0, vartype, labels)
