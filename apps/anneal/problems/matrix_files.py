"""Square matrices from NumPy's and SciPy's files, Matrix Market, and rows of text."""

import io
import re
import zipfile
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.errors import errors_in
from pebblpy.files import LARGEST_INSTANCE, PathLike
from pebblpy.input_memory import require_memory

from ..core.model import Floats
from .cells import as_labels, cells_of, number, separator_in, titled_columns
from .lines import FINITE_WEIGHT, LARGEST_COEFFICIENT, MOST_VARIABLES, Lines, WrittenLines

_NPY, _NPZ = b"\x93NUMPY", b"PK\x03\x04"
_BANNER = re.compile(r'[\s"]*+%%?matrixmarket(.*)', re.I)
_BANNER_WORDS = re.compile(
    r"\W+matrix\W+(coordinate|array)\W+(real|double|integer|unsigned-integer|pattern)"
    r"\W+(general|symmetric)\W*"
)
_BYTES_PER_ENTRY = 60


class Matrix(NamedTuple):
    labels: Sequence[Hashable]
    entries: sparse.csr_array
    could_be_a_list: bool = False
    """Whether its lines also have the form ``i j`` or ``i j weight``."""


def binary_matrix(path: PathLike, data: bytes) -> Matrix | None:
    """What ``numpy.save``, ``numpy.savez`` or ``scipy.sparse.save_npz`` wrote, or else None."""
    if not data.startswith((_NPY, _NPZ)):
        return None
    with errors_in(path):
        try:
            array = _from_archive(data) if data.startswith(_NPZ) else np.load(io.BytesIO(data))
        except InputError:
            raise
        except Exception as error:  # NumPy lets all kinds through from a damaged file
            raise InputError(f"this is not a usable array of numbers: {error}") from None
        if array.dtype.kind not in "biuf":
            raise InputError(f"expected real numbers, but found {array.dtype}")
        if array.ndim != 2 or not array.shape[0] == array.shape[1] <= MOST_VARIABLES:
            wanted = f"a square matrix of at most {MOST_VARIABLES:,} rows"
            raise InputError(f"expected {wanted}, but found the shape {array.shape}")
        filled = array.nnz if sparse.issparse(array) else np.count_nonzero(array)
        require_memory("the matrix", _BYTES_PER_ENTRY * (int(filled) + array.shape[0]))
        if array.dtype == np.float16:  # which SciPy lacks
            array = array.astype(np.float32)
        entries = sparse.csr_array(array, dtype=np.float64)
        if not (np.abs(entries.data) <= LARGEST_COEFFICIENT).all():
            raise InputError(f"every entry must be {FINITE_WEIGHT}")
    return Matrix(range(array.shape[0]), entries)


def _from_archive(data: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not all(member.filename.endswith(".npy") for member in members):
        raise InputError("this is a workbook, or a zip archive not named .zip; save it as CSV")
    if (size := sum(member.file_size for member in members)) > LARGEST_INSTANCE:
        raise InputError(f"it is larger than the limit of {LARGEST_INSTANCE / 1e6:,.0f} MB")
    require_memory("the archive", 2 * size)
    with np.load(io.BytesIO(data)) as arrays:
        if len(arrays.files) == 1:
            return arrays[arrays.files[0]]
        if "format" not in arrays:
            raise InputError(f"expected one array, but found {', '.join(arrays.files)[:60]}")
    matrix = sparse.load_npz(io.BytesIO(data))
    if hasattr(matrix, "check_format"):  # SciPy's loops trust the indices
        matrix.check_format(full_check=True)
    return matrix


def market_matrix(path: PathLike, text: str) -> Matrix | None:
    """A Matrix Market file, or else None.

    `scipy.io.mmread` takes ``0,5`` for 0, fills a symmetric array that was cut short with zeros,
    and crashes on a space at the end of the file, so `Lines` reads the numbers.
    """
    if not (banner := _BANNER.match(text)):
        return None
    if not (words := _BANNER_WORDS.fullmatch(banner[1].lower())):
        wanted = "a real, integer or pattern matrix that is general or symmetric"
        raise InputError(f"{path}, line 1: expected {wanted}, but found {banner[0][:70]!r}")
    is_dense, is_symmetric = words[1] == "array", words[3] == "symmetric"
    lines = Lines(path, text)
    sizes = lines.whole_numbers(0)
    if len(sizes) != 3 - is_dense or sizes[0] != sizes[1]:
        lines.expected(0, f"the size of a square matrix, as in '5 5{'' if is_dense else ' 8'}'")
    lines.check_size(size := sizes[0], "rows")
    labels = range(1, size + 1)
    if is_dense:
        lines.check_count(size * (size + 1) // 2 if is_symmetric else size**2, "entries")
        columns, rows = np.triu_indices(size) if is_symmetric else np.divmod(range(size**2), size)
        values = lines.weights(lines.table(1, 1)[:, 0])
    else:
        lines.check_count(sizes[2], "entries")
        rows, columns, values = lines.entries(1, labels, 2 if words[2] == "pattern" else 3)
        rows, columns, values = rows - 1, columns - 1, np.nan_to_num(values, nan=1.0)
    entries = sparse.csr_array((values, (rows, columns)), shape=(size, size))
    if is_symmetric:
        mirrored = sparse.triu(entries, 1).T + sparse.tril(entries, -1).T
        if words[2] != "pattern" and entries.multiply(mirrored).count_nonzero():
            lines.refuse(0, "a symmetric matrix must list one triangle, but this lists both")
        entries = sparse.csr_array(entries + mirrored)
    return Matrix(labels, entries.sign() if words[2] == "pattern" else entries)


def text_matrix(path: PathLike, text: str, required: bool) -> Matrix | None:
    """Rows of numbers, perhaps with titles above them and labels before them.

    Unless it is `required`, a file of another shape gives None.
    """
    lines = WrittenLines(path, text, most=2)
    if not lines.texts:
        raise InputError(f"{path}: the file holds no data")
    first, *second = cells_of(lines, lines.texts, separator_in(lines.texts))
    width = len((second or [first])[0])
    if titled_columns(first) and not required:
        return None
    lines = WrittenLines(path, text, most=width + 2)
    titles = _titles(first, width, len(lines.texts))
    size = len(lines.texts) - bool(titles)
    if not titles and not size == len(first) == width:
        if required:
            lines.expected(0, "a row of a square matrix, with a number for each line")
        return None
    require_memory(path, _BYTES_PER_ENTRY * size**2)
    try:
        values = _rows(lines, size, titles, has_corner=width == len(first) and bool(first[0]))
    except InputError:
        if required or size > 3:
            raise
        return None
    ends = values[:, :2]
    could_be_a_list = width == size in (2, 3) and bool((ends == np.abs(ends.round())).all())
    labels = as_labels(titles) if titles else range(size)
    return Matrix(labels, sparse.csr_array(values), could_be_a_list)


def _titles(first: list[str], width: int, count: int) -> list[str] | None:
    """The columns' titles, if the first of `count` lines has one for each of the others."""
    size = count - 1
    if size < 2 or width not in (size, count) or len(first) not in (size, width):
        return None
    are_names = number(first[0]) is None
    are_positions = size > 2 and first == [str(column) for column in range(size)]
    return first[-size:] if are_names or are_positions else None


def _rows(lines: Lines, size: int, titles: list[str] | None, has_corner: bool) -> Floats:
    if titles and len(set(titles)) < size:
        lines.expected(0, "a different title for each column")
    rows = cells_of(lines, lines.texts, separator_in(lines.texts))
    values = np.empty((size, size))
    labels: list[str] = []
    for row, cells in enumerate(rows, start=-bool(titles)):
        if row < 0:
            continue
        if titles and len(cells) > size and len(labels) == row:
            labels.append(cells.pop(0))
        numbers = [number(cell) for cell in cells]
        if len(cells) != size or None in numbers or 0 < len(labels) <= row:
            lines.expected(row + bool(titles), f"{size} numbers, as in a square matrix")
        values[row] = numbers
    if (
        titles
        and labels
        and labels != titles
        and (has_corner or not _are_positions(labels, titles))
    ):
        lines.refuse(0, "the rows' labels must be these titles, in the same order")
    return lines.weights(values)


def _are_positions(labels: list[str], titles: list[str]) -> bool:
    numbers = as_labels(labels)
    is_running = numbers in (list(range(len(labels))), list(range(1, len(labels) + 1)))
    return is_running and set(labels) != set(titles)
