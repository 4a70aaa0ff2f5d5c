"""The errors that pebblpy raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, option or launch that cannot be used. The message names the cause."""


class ProblemError(RuntimeError):
    """A problem's own code broke a rule of the protocol."""


@contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Put a file's or an option's name before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
