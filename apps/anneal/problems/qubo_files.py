"""QUBOs from files. Variables are named as the file names them."""

import re
from collections.abc import Hashable, Sequence

import dimod
import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.files import LARGEST_INSTANCE, PathLike, decoded, read_bytes
from pebblpy.input_memory import require_memory
from pebblpy.spreadsheets import as_typed

from ..core.model import Floats, bqm_from
from . import dimod_files
from .cells import number
from .graph import Indices, repeated_pairs
from .lines import ANY_NUMBER, LARGEST_COEFFICIENT, Lines, numbering
from .matrix_files import Matrix, binary_matrix, market_matrix
from .matrix_rows import text_matrix

_VARTYPE = re.compile(r"#[^#\n]*?vartype[ \t]*[:=][ \t]*(spin|binary)\b", re.I)
_OFFSET = re.compile(r'#[ \t,;"]*+objectiveoffset\b(.*)', re.I)
_QBSOLV_HEADER = re.compile(r"p +qubo +\S+ +(\d{1,9}) +(\d{1,18}) +(\d{1,18})\s*")
_COO_COMMENT = "'# vartype=BINARY' or '# vartype=SPIN'"


def read_bqm(path: PathLike, matrix: bool = False) -> dimod.BQM:
    """In whichever format the contents show. With `matrix`, text is the rows of a matrix."""
    data = read_bytes(path, LARGEST_INSTANCE)
    if data.startswith(dimod_files.FAMILY):
        return dimod_files.from_binary(path, data)
    if found := binary_matrix(path, data):
        return _from_matrix(path, found, "BINARY")
    text = as_typed(path, decoded(path, data))
    del data
    if re.match(r"\s*\{", text):
        return dimod_files.from_json(path, text)
    model = _from_text(path, text, matrix)
    model.offset = _offset(path, text)
    return model


def _from_text(path: PathLike, text: str, matrix: bool) -> dimod.BQM:
    vartype = stated[1].upper() if (stated := _VARTYPE.search(text)) else None
    found = market_matrix(path, text) or text_matrix(path, text, required=matrix)
    if found and (matrix or _is_matrix(path, found, vartype)):
        return _from_matrix(path, found, vartype or "BINARY")
    lines = Lines(path, text)
    if vartype:
        return _bqm(path, *lines.listed_entries(0, ANY_NUMBER), vartype)
    if lines.texts and (header := _QBSOLV_HEADER.fullmatch(lines.texts[0])):
        return _from_qbsolv(lines, *map(int, header.groups()))
    if lines.width(0) not in (0, 2) and not lines.texts[0].startswith("p "):
        lines.expected(0, f"a full square matrix, Biq Mac's header 'n m', or COO's {_COO_COMMENT}")
    return _from_biq_mac(lines)


def _is_matrix(path: PathLike, matrix: Matrix, vartype: str | None) -> bool:
    """A few lines of whole numbers may as well be in another format."""
    if not matrix.could_be_a_list:
        return True
    ends = matrix.entries.toarray()[:, :2]
    if len(ends) == 2:
        if ends.min() == 0 or ends[1].max() > ends[0, 0]:
            return True
        other = "the start of a Biq Mac file"
    elif vartype:
        return False
    elif repeated_pairs(*ends.T).any():
        return True
    else:
        other = f"entries 'i j bias', which need the comment {_COO_COMMENT}"
    raise InputError(f"{path}: this could be {other}; if it is a matrix, pass --matrix")


def _offset(path: PathLike, text: str) -> float:
    """The constant in QOBLIB's comment ``# ObjectiveOffset 10``."""
    values = {stated.strip(' \t,;":=') for stated in _OFFSET.findall(text)} or {"0"}
    offset = number(min(values))
    if len(values) > 1 or offset is None or not abs(offset) <= LARGEST_COEFFICIENT:
        found = " and ".join(sorted(values))[:60]
        raise InputError(f"{path}: ObjectiveOffset must be one finite number, not {found!r}")
    return offset


def _from_matrix(path: PathLike, matrix: Matrix, vartype: str) -> dimod.BQM:
    """Each entry counts once, so that Q may be symmetric, triangular or neither."""
    terms = matrix.entries.tocoo()
    return _bqm(path, matrix.labels, terms.row, terms.col, terms.data, vartype)


def _from_biq_mac(lines: Lines) -> dimod.BQM:
    """One triangle of a symmetric matrix, so an entry off the diagonal counts twice."""
    size, count = lines.header("variables", "entries")
    lines.check_count(count, "entries")
    table = lines.table(1, 3)
    labels = numbering(size, table[:, :2])
    rows, columns = (lines.indices(table[:, :2], labels) - labels.start).T
    entries = lines.weights(table[:, 2])
    _refuse_repeats(lines, rows, columns)
    biases = np.where(rows == columns, entries, 2 * entries)
    return _bqm(lines.path, labels, rows, columns, biases, "BINARY")


def _from_qbsolv(lines: Lines, most_variables: int, variables: int, couplers: int) -> dimod.BQM:
    lines.check_count(variables + couplers, "entries")
    labels, rows, columns, biases = lines.listed_entries(1, range(most_variables))
    _refuse_repeats(lines, rows, columns)
    return _bqm(lines.path, labels, rows, columns, biases, "BINARY")


def _refuse_repeats(lines: Lines, rows: Indices, columns: Indices) -> None:
    lines.refuse_any(repeated_pairs(rows, columns), "each pair only once, in one triangle")


def _bqm(
    path: PathLike,
    labels: Sequence[Hashable],
    rows: Indices,
    columns: Indices,
    biases: Floats,
    vartype: str,
) -> dimod.BQM:
    """The diagonal holds the linear biases."""
    require_memory(path, 250 * len(labels) + 80 * len(biases), "the model")
    ordered = np.minimum(rows, columns), np.maximum(rows, columns)
    matrix = sparse.csr_array((biases, ordered), shape=(len(labels), len(labels)))
    return bqm_from(matrix.diagonal(), sparse.triu(matrix, 1), 0, vartype, list(labels))
