"""The part of `context()` that a repository can answer."""

from typing import Any

from ..context import Context
from .repository import Repository, as_number


class RepositoryView(Context):
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    @property
    def enumerating(self) -> bool:
        return self._repository.enumerating

    def promising(self, value: float) -> bool:
        return not self._repository.prunes(self._repository.sign * as_number(value))

    @property
    def incumbent(self) -> tuple[float, Any] | None:
        entry = self._repository.incumbent
        return self._repository.solutions([entry])[0] if entry else None
