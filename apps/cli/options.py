"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import pebblpy

Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
Workers = Annotated[
    int, Option(metavar="N", help="Threads. Under a launcher, ranks take their place.")
]
Seed = Annotated[int, Option(metavar="S", help="Seed of every random choice.")]
TimeLimit = Annotated[
    str | None, Option(metavar="T", help="Stop after this long, such as 90s, 10m or 2h.")
]
Checkpoint = Annotated[
    Path | None, Option(metavar="DIR", help="Save the work here, and resume from here.")
]
CheckpointEvery = Annotated[
    str, Option(metavar="T", help="Time between checkpoints. Every stop writes one too.")
]

Best = Annotated[int | None, Option(metavar="K", help="List the K best solutions.")]
WithinAbs = Annotated[
    float | None, Option(metavar="A", help="List the solutions within A of the optimum.")
]
WithinRel = Annotated[
    float | None, Option(metavar="R", help="List the solutions within the share R of the optimum.")
]
Cutoff = Annotated[float | None, Option(metavar="V", help="List the solutions better than V.")]
Gap = Annotated[float, Option(metavar="R", help="Stop at this relative gap.")]
NodeLimit = Annotated[int | None, Option(metavar="N", help="Stop after about N nodes.")]
Order = Annotated[pebblpy.Order | None, Option(help="Search order. By default the problem's own.")]
ClusterSize = Annotated[int, Option(metavar="N", help="The most ranks under one hub.")]
Device = Annotated[Literal["cpu", "gpu"], Option(help="Where the method runs.")]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write the result here, as JSON.")
]
Report = Annotated[
    Path | None, Option(metavar="FILE.html", help="Write a page of charts about the run.")
]


def checked(keywords: pebblpy.Keywords) -> pebblpy.Options:
    """The engine's own check of its options, with its messages naming the flags."""
    try:
        return pebblpy.Options.from_keywords(keywords)
    except pebblpy.InputError as error:
        names = rf"\b({'|'.join(keywords)})\b(?!')"
        message = re.sub(names, lambda name: "--" + name[0].replace("_", "-"), str(error))
        raise pebblpy.InputError(message) from None
