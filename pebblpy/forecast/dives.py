"""Random paths from the root to a leaf, which describe a search tree's shape."""

from collections.abc import Iterable
from random import Random
from typing import Any

from ..clock import clock
from ..context import Context, speaking_for
from ..options import Options
from ..problem import BaseProblem
from ..search.choice import explorer_for
from ..search.repository import Repository, as_number


def random_dives(
    problem: BaseProblem[Any],
    count: int,
    time_limit: float,
    start: Iterable[tuple[float, Any]] = (),
    seed: int = 0,
) -> list[list[int]]:
    """For each dive that ends in time, how many children each of its nodes had.

    Nodes are pruned by the `start` solutions, and by those that the dives find.
    """
    repository, random = Repository(problem, Options()), Random(seed)
    for value, solution in start:
        repository.offer(value, solution)
    explorer = explorer_for(problem, repository, "depth")
    search = _DiveContext(repository, clock() + time_limit)
    dives: list[list[int]] = []
    with speaking_for(search):
        while len(dives) < count:
            explorer.add_root()
            nodes, dive = explorer.take_all(), []
            while nodes and search.seconds_left:
                _, nodes = explorer.follow_spine(random.choice(nodes), 1)
                dive.append(len(nodes))
            if not search.seconds_left:
                break
            dives.append(dive)
    return dives


class _DiveContext(Context):
    def __init__(self, repository: Repository, deadline: float) -> None:
        self._repository = repository
        self._deadline = deadline

    def promising(self, value: float) -> bool:
        return not self._repository.prunes(self._repository.sign * as_number(value))

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - clock(), 0.0)
