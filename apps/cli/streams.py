"""Standard streams that outlast their reader, such as `head` or a terminal that has gone."""

import errno
import io
import os
import sys
from typing import Any, TextIO

STDOUT, STDERR = 1, 2
_READER_GONE = (errno.EPIPE, errno.EIO, errno.ECONNRESET, errno.EBADF)


def outlast_readers() -> None:
    """From here on, what nobody can read is dropped, so that the work and its files go on."""
    # A file that took a closed stream's number would get what libraries write to that stream.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(spare, True)
    os.close(spare)
    if sys.stdout is sys.__stdout__:
        sys.stdout = _lasting(STDOUT, sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = sys.__stderr__ = _lasting(STDERR, sys.stderr)  # type: ignore[misc, assignment]


def _lasting(number: int, stream: Any) -> TextIO:
    return io.TextIOWrapper(
        io.BufferedWriter(_LastingFile(number, "w", closefd=False)),
        encoding=stream.encoding if stream else "utf-8",
        errors=stream.errors if stream else "replace",
        line_buffering=not stream or stream.line_buffering or stream.write_through,
    )


class _LastingFile(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # A full disk may cost a log, but a result that was not written is a failure.
            if self.fileno() == STDOUT and error.errno not in _READER_GONE:
                raise
            return len(data)
