"""What a user can say about a file that does not explain itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from pebblpy import InputError


@dataclass(frozen=True)
class Reading:
    """Each field is the command-line option of the same name."""

    encoding: str = "UTF-8"
    separator: str | None = None
    decimal: str | None = None
    header_line: int | None = None
    """The line that names the columns, counted from 1. Lines above it are skipped."""
    no_header: bool = False
    sheet: str | None = None
    missing: Sequence[str] = ()
    """Further ways to write a gap."""
    text: Sequence[str] = ()
    """Columns whose values are categories, however much they look like numbers."""
    doubt_points: bool = False
    """Not an option: whether 2.500 needs evidence even where no semicolons suggest commas."""
    last_line: int | None = None
    """The line on which the table ends. Lines below it are skipped."""
    merge_labels: bool | None = None
    """Whether labels such as ``good`` and ``Good.`` are one class. None refuses such labels."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be '.' or ',', not {self.decimal!r}")
        separator = self.separator
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
            raise InputError(
                f"--separator must be one ASCII character that is not a quote, not {separator!r}"
            )
        if self.header_line is not None and self.header_line < 1:
            raise InputError("--header-line counts from 1; if there is none, use --no-header")
        if self.last_line is not None and self.last_line < 1:
            raise InputError("--last-line counts from 1")
        if self.header_line and self.no_header:
            raise InputError("--header-line and --no-header contradict each other")
