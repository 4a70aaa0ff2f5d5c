"""What a user can say about a file that does not explain itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from pebblpy import InputError

from .cells import spelling
from .dates import DateOrder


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
    """Further ways to write a missing value: one, or several, as text or numbers."""
    text: Sequence[str] = ()
    """Columns whose values are categories, however much they look like numbers."""
    date_order: DateOrder | None = None
    """``dmy``, ``mdy`` or ``ymd``, for dates such as 01/02/20."""
    last_line: int | None = None
    """The line on which the table ends. Lines below it are skipped."""
    merge_labels: bool | None = None
    """Whether labels such as ``good`` and ``Good.`` are one class. None refuses such labels."""

    def __post_init__(self) -> None:
        for name in ("missing", "text"):
            object.__setattr__(self, name, _texts(getattr(self, name)))
        if self.date_order not in (None, *get_args(DateOrder)):
            raise InputError(f"--date-order must be dmy, mdy or ymd, not {self.date_order!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be '.' or ',', not {self.decimal!r}")
        if self.separator in ("tab", r"\t"):  # a tab is hard to type in a shell
            object.__setattr__(self, "separator", "\t")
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

    def lasting(self) -> "Reading":
        """The options that may hold for other files of the same kind."""
        return replace(self, text=(), last_line=None, merge_labels=None)

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        usual = vars(Reading())
        return {name: value for name, value in vars(self).items() if value != usual[name]}


def _texts(given: Any) -> tuple[str, ...]:
    """One value or several, each as a cell would have it."""
    if given is None:
        return ()
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(spelling, given if is_several else [given]))
