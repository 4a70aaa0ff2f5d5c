"""Durations and sizes as people write them."""

import re

from .errors import InputError

_SECONDS = {"": 1, "ms": 1e-3, "us": 1e-6, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_BYTES = {"": 1, "b": 1} | {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", start=1)
    for suffix, base in (("b", 1000), ("ib", 1024), ("", 1024))  # a bare 4G means what Slurm's does
}


def parse_duration(text: str | float) -> float:
    """Seconds, from a number or from text such as 90s, 10m or 2h."""
    return _parse(text, _SECONDS, "a duration such as 90, 90s, 10m or 2h")


def parse_size(text: str | float) -> float:
    """Bytes, from a number or from text such as 500MB or 4GiB."""
    return _parse(text, _BYTES, "a size such as 500MB or 4GiB")


def _parse(text: str | float, units: dict[str, float] | dict[str, int], wanted: str) -> float:
    match = re.fullmatch(
        r"\s*(inf|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(\w*)\s*", str(text).lower()
    )
    if not match or match[2] not in units:
        raise InputError(f"{text!r} is not {wanted}")
    return float(match[1]) * units[match[2]]
