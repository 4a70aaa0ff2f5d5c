"""The clock behind `seconds` and time limits. It stands still while code compiles."""

import time


class _Clock:
    def __init__(self) -> None:
        self._skipped = 0.0
        self._paused_at: float | None = None

    def __call__(self) -> float:
        """Seconds from an arbitrary start, without compilation."""
        return (self._paused_at or time.perf_counter()) - self._skipped

    def pause(self) -> None:
        self._paused_at = self._paused_at or time.perf_counter()

    def resume(self) -> None:
        if self._paused_at:
            self._skipped += time.perf_counter() - self._paused_at
            self._paused_at = None


clock = _Clock()
