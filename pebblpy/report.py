"""One self-contained HTML page about a search."""

from typing import Any

from .result import Result


def report_page(result: Result[Any], title: str) -> str:
    raise NotImplementedError
