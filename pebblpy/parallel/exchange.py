"""Carries what a problem's `exchange` returns to every other rank, in batches along the tree."""

from typing import Any

from .. import codec
from ..problem import BaseProblem
from .messages import Shared
from .post import Post

PERIOD = 0.1
PERIOD_PER_RANK = 0.002
"""Every rank hears from every other, so more ranks take longer between turns."""


def exchanges_data(problem: BaseProblem[Any]) -> bool:
    return type(problem).exchange is not BaseProblem.exchange


class Exchange:
    def __init__(self, post: Post, problem: BaseProblem[Any]) -> None:
        self._post = post
        self._problem = problem
        self._period = max(PERIOD, PERIOD_PER_RANK * post.layout.ranks)
        self._heard: list[tuple[int, bytes]] = []
        self.due = post.now()
        post.route({Shared: self._on_shared})

    def tick(self) -> None:
        post = self._post
        if post.now() < self.due:
            return
        self.due = post.now() + self._period
        heard, self._heard = self._heard, []
        own = self._problem.exchange([codec.decode(item) for _, item in heard])
        if own is not None:
            heard.append((post.rank, codec.encode(own)))
        for neighbour in (post.parent, *post.children):
            items = [item for source, item in heard if source != neighbour]
            if neighbour is not None and items:
                post.send(neighbour, Shared(items))

    def _on_shared(self, source: int, message: Shared) -> None:
        self._heard += [(source, item) for item in message.items]
