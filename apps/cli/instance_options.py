"""The options that settle how an instance's file is read, where two readings fit."""

from typing import Annotated, Any

from typer import Option

from .bundles import with_options

Header = Annotated[
    bool | None,
    Option(
        "--header/--no-header",
        help="Whether the first line of a graph or a knapsack is a header, with counts or titles.",
        show_default=False,
    ),
]
Matrix = Annotated[
    bool | None,
    Option("--matrix", help="The file's lines are the rows of a matrix."),
]
IgnoreRepeats = Annotated[
    bool | None,
    Option(
        "--ignore-repeats", help="An edge that is listed again with the same weight counts once."
    ),
]


def instance_options(
    header: Header = None, matrix: Matrix = None, ignore_repeats: IgnoreRepeats = None
) -> dict[str, Any]:
    """Those that were given, as keywords of `read_formulation`."""
    flags = {name: True for name, given in locals().items() if given}
    return flags if header is None else flags | {"header": header}


def as_flags(layout: dict[str, Any]) -> list[str]:
    """`instance_options` as they are typed."""
    return [f"--{'' if on else 'no-'}{name.replace('_', '-')}" for name, on in layout.items()]


with_layout = with_options("layout", instance_options)
