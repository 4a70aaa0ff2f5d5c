"""Square matrices from NumPy's and SciPy's files, and from Matrix Market's."""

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

from .lines import EXACT_WEIGHT, FINITE_WEIGHT, LARGEST_COEFFICIENT, MOST_VARIABLES, Lines

_NPY, _NPZ = b"\x93NUMPY", b"PK\x03\x04"
_BANNER = re.compile(r'[\s"]*+%%?matrixmarket(.*)', re.I)
_BANNER_WORDS = re.compile(
    r"\W+matrix\W+(coordinate|array)\W+(real|double|integer|unsigned-integer|pattern)"
    r"\W+(general|symmetric)\W*"
)
BYTES_PER_ENTRY = 60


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
        entries = _checked(array)
    return Matrix(range(entries.shape[0]), entries)


def _checked(array: Any) -> sparse.csr_array:
    if array.dtype.kind not in "biuf":
        raise InputError(f"expected real numbers, but found {array.dtype}")
    if array.ndim != 2 or not array.shape[0] == array.shape[1] <= MOST_VARIABLES:
        wanted = f"a square matrix of at most {MOST_VARIABLES:,} rows"
        raise InputError(f"expected {wanted}, but found the shape {array.shape}")
    filled = array.nnz if sparse.issparse(array) else np.count_nonzero(array)
    require_memory("the matrix", BYTES_PER_ENTRY * (int(filled) + array.shape[0]))
    native = np.promote_types(array.dtype, np.int16)  # SciPy lacks half floats, and byte orders
    entries = sparse.csr_array(array.astype(native, copy=False))
    sizes = np.abs(entries.data.astype(np.float64))
    if not (sizes <= LARGEST_COEFFICIENT).all():
        raise InputError(f"every entry must be {FINITE_WEIGHT}")
    if any(large != float(large) for large in entries.data[sizes >= 2**53].tolist()):
        raise InputError(f"expected {EXACT_WEIGHT}")
    return entries.astype(np.float64)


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
    if not (lines := Lines(path, text)).texts:
        raise InputError(f"{path}: the file holds no data")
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
