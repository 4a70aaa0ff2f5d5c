"""PEBBL's file format: an optional ``weight;``, then the features and the class as bits."""

import numpy as np

from pebblpy import InputError
from pebblpy.files import (
    LARGEST_INSTANCE,
    PathLike,
    count_lines,
    filled_lines,
    read_text,
    write_text,
)
from pebblpy.input_memory import require_memory

from .instance import MAX_FEATURES, MAX_ROWS, Instance, weight_fault

EXPECTED = "a line looks like 0110 or, with a weight, 0.25;0110"


def read_instance(path: PathLike) -> Instance:
    """Read one observation a line. Without weights, they share a total of 1."""
    numbers: list[int] = []
    weights: list[float | None] = []
    rows: list[str] = []
    text = read_text(path, most=LARGEST_INSTANCE)
    require_memory(path, 4 * len(text) + 200 * count_lines(text))
    for number, line in filled_lines(text):
        try:
            weight, bits = _parse(line)
            numbers.append(number)
            weights.append(weight)
            rows.append(bits)
            if (weight is None) != (weights[0] is None):
                raise ValueError(f"only one of this line and line {numbers[0]} has a weight")
            if len(bits) != len(rows[0]):
                raise ValueError(f"{len(bits)} bits, but line {numbers[0]} has {len(rows[0])}")
            if len(rows) > MAX_ROWS:
                raise ValueError(f"more than {MAX_ROWS:,} observations")
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not rows:
        raise InputError(f"{path}, line 1: the file has no observations")

    values = np.full(len(rows), 1 / len(rows)) if weights[0] is None else np.array(weights)
    if fault := weight_fault(values):
        row, cause = fault
        raise InputError(f"{path}, line {numbers[row]}: {cause}")
    table = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1) == ord("1")
    return Instance(table[:, :-1], table[:, -1], values)


def write_instance(instance: Instance, path: PathLike) -> None:
    """Write a file that reads back as exactly this instance."""
    table = np.column_stack([instance.features, instance.labels]).astype(np.uint8) + ord("0")
    rows = zip(instance.weights.tolist(), table, strict=True)
    write_text(path, "".join(f"{weight!r};{bits.tobytes().decode()}\n" for weight, bits in rows))


def _parse(line: str) -> tuple[float | None, str]:
    weight, semicolon, spaced_bits = line.partition(";") if ";" in line else ("", "", line)
    bits = "".join(spaced_bits.split(None, MAX_FEATURES + 1))
    if len(bits) > MAX_FEATURES + 1:
        raise ValueError(f"more than {MAX_FEATURES:,} features")
    if bits.encode().translate(None, b"01"):
        raise ValueError(f"{bits.lstrip('01')[0]!r} is not a bit; {EXPECTED}")
    if not bits:
        raise ValueError(f"there are no bits; {EXPECTED}")
    try:
        return float(weight) if semicolon else None, bits
    except ValueError:
        raise ValueError(f"the weight {weight.strip()[:40]!r} is not a number") from None
