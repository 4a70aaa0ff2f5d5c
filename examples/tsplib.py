"""Reads the symmetric instances of TSPLIB, for tsp.py."""

import re

import numpy as np

from pebblpy import InputError
from pebblpy.errors import errors_in
from pebblpy.files import filled_lines, read_text
from pebblpy.input_memory import require_memory

MOST_CITIES = 2000
LARGEST_FILE = 100e6
NO_PART_OF_THE_PROBLEM = {"NODE_COORD_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION"}
"""Where the distances are given, coordinates only draw the cities."""


def read_distances(path):
    """The matrix of distances between the cities."""
    text = read_text(path, most=LARGEST_FILE)
    require_memory(path, 25 * len(text))
    with errors_in(path):
        return distances_from(*read_fields(text))


def read_fields(text):
    """The `KEY: value` lines, and the numbers in each section."""
    header, sections, section = {}, {}, None
    for number, line in filled_lines(text.upper()):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if key == "EOF":
            break
        if re.fullmatch(r"\w+_SECTION", key):
            section = sections.setdefault(key, [])
        elif colon:
            word = value.split()[0] if value else ""
            if header.setdefault(key, word) != word and key not in ("NAME", "COMMENT"):
                raise InputError(f"line {number}: {key} is {word}, but was {header[key]} above")
            section = None
        elif key:
            try:
                section += np.asarray_chkfinite(key.split(), float).tolist()
            except (TypeError, ValueError):
                expected = "KEY: value" if section is None else "numbers"
                raise InputError(f"line {number}: expected {expected}, not {key!r:.40}") from None
    return header, sections


def distances_from(header, sections):
    def choice(key, known, default=None):
        if (value := header.get(key, default)) not in known:
            raise InputError(f"{key} is {value or 'missing'}; this reads {', '.join(known)}")
        return value

    def numbers(key, count):
        if len(found := sections.get(key, [])) != count:
            raise InputError(f"{key} has {len(found)} numbers, and {size} cities need {count}")
        return np.array(found)

    choice("TYPE", ["TSP"], default="TSP")
    size = int(header["DIMENSION"]) if header.get("DIMENSION", "").isdecimal() else 0
    if not 3 <= size <= MOST_CITIES:
        raise InputError(f"DIMENSION must be given, and from 3 to {MOST_CITIES:,}")
    metric = choice("EDGE_WEIGHT_TYPE", [*METRICS, "EXPLICIT"])
    used = "EDGE_WEIGHT_SECTION" if metric == "EXPLICIT" else "NODE_COORD_SECTION"
    if unused := sections.keys() - {used} - NO_PART_OF_THE_PROBLEM:
        raise InputError(f"{min(unused)} is not supported, with the EDGE_WEIGHT_TYPE {metric}")
    if metric != "EXPLICIT":
        rows = numbers(used, size * (4 if "3D" in metric else 3)).reshape(size, -1)
        if sorted(rows[:, 0]) != list(range(1, size + 1)):
            raise InputError(f"NODE_COORD_SECTION must number the cities from 1 to {size}")
        points = rows[rows[:, 0].argsort(), 1:]
        return METRICS[metric](points[:, None], points[None, :])
    given = LAYOUTS[choice("EDGE_WEIGHT_FORMAT", LAYOUTS)](*np.indices((size, size)))
    matrix = np.zeros((size, size))
    matrix[given] = numbers(used, given.sum())
    if len(unequal := np.argwhere(given & given.T & (matrix != matrix.T)) + 1):
        raise InputError(f"the matrix is not symmetric, at cities {unequal[0].tolist()}")
    return np.where(given, matrix, matrix.T)


def on_the_globe(a, b):
    """Latitude and longitude are degrees.minutes. The constants are TSPLIB's."""
    a, b = (3.141592 * (np.trunc(x) + 5 * (x - np.trunc(x)) / 3) / 180 for x in (a, b))
    across, along, both = np.cos(a - b)[..., 1], np.cos(a - b)[..., 0], np.cos(a + b)[..., 0]
    cosine = ((1 + across) * along - (1 - across) * both) / 2
    return np.floor(6378.388 * np.arccos(cosine.clip(-1, 1)) + 1)


def rounded(order):
    return lambda a, b: np.floor(np.linalg.norm(a - b, order, axis=2) + 0.5)


METRICS = {
    **dict.fromkeys(["EUC_2D", "EUC_3D"], rounded(2)),
    **dict.fromkeys(["MAN_2D", "MAN_3D"], rounded(1)),
    **dict.fromkeys(["MAX_2D", "MAX_3D"], rounded(np.inf)),
    "CEIL_2D": lambda a, b: np.ceil(np.linalg.norm(a - b, axis=2)),
    "ATT": lambda a, b: np.ceil(np.sqrt(((a - b) ** 2).sum(axis=2) / 10)),
    "GEO": on_the_globe,
}

# The cells that a file lists, row by row. A triangle by columns is the other one by rows.
LAYOUTS = {
    "FULL_MATRIX": lambda row, column: row >= 0,
    **dict.fromkeys(["UPPER_ROW", "LOWER_COL"], np.less),
    **dict.fromkeys(["LOWER_ROW", "UPPER_COL"], np.greater),
    **dict.fromkeys(["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], np.less_equal),
    **dict.fromkeys(["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], np.greater_equal),
}
