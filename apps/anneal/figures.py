"""Writing a matplotlib figure to a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pebblpy import InputError
from pebblpy.files import PathLike, replacing
from pebblpy.lazy import import_extra

FORMATS = ("png", "svg", "pdf")


def check_picture(path: PathLike) -> str:
    """The format that the name asks for. Refuses what `figure_at` could not write."""
    import_extra("matplotlib", "plots")
    if (suffix := Path(path).suffix[1:].lower()) not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return suffix


@contextmanager
def figure_at(path: PathLike, inches: tuple[float, float] = (7, 5.5)) -> Iterator[Any]:
    """A figure to draw on, which then replaces the file."""
    suffix = check_picture(path)
    figure = import_extra("matplotlib.figure", "plots").Figure(inches, layout="constrained")
    yield figure
    with replacing(path) as file:
        figure.savefig(file, format=suffix, dpi=120)
