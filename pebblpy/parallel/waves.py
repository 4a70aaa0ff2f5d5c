"""Waves: what rank 0 tells or asks every rank, down the tree and back. One runs at a time."""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

if TYPE_CHECKING:
    from .rank import Rank


class Notice:
    """Goes down the tree, and nothing comes back."""

    hubs_only: ClassVar[bool] = False

    def arrive(self, rank: "Rank") -> Any:
        """Runs on each rank, once that has passed the wave on. May return its part of an answer."""


class Question(Notice):
    def answer(self, rank: "Rank", own: Any, below: dict[int, Any]) -> Any:
        """The answer for a rank's subtree, from what `arrive` returned and its children's."""
        raise NotImplementedError


Outcome = TypeVar("Outcome")
Script = Generator[Notice | None, Any, Outcome]
"""Rank 0's part. It yields a wave and gets the answer, or yields None to wait for a turn."""


class Answer(NamedTuple):
    value: Any


class Down(NamedTuple):
    wave: Notice


class Waves:
    """Its messages bypass the post office's counts, which they are there to collect."""

    def __init__(self, rank: "Rank", send: Callable[[int, Any], None]) -> None:
        self._rank = rank
        self._send = send
        self._question: Question | None = None
        self._expected = 0
        self._own: Any = None
        self._answers: dict[int, Any] = {}
        self.result: Any = None

    @property
    def under_way(self) -> bool:
        return self._question is not None

    def start(self, wave: Notice) -> None:
        post = self._rank.post
        children = post.child_hubs if wave.hubs_only else post.children
        for child in children:
            self._send(child, Down(wave))
        self._own = wave.arrive(self._rank)
        self.result = None
        if isinstance(wave, Question):
            self._question, self._expected, self._answers = wave, len(children), {}
            self._answer_if_ready()

    def receive(self, source: int, message: Down | Answer) -> None:
        if isinstance(message, Down):
            self.start(message.wave)
        else:
            self._answers[source] = message.value
            self._answer_if_ready()

    def _answer_if_ready(self) -> None:
        if self._question is None or len(self._answers) < self._expected:
            return
        answer = self._question.answer(self._rank, self._own, dict(sorted(self._answers.items())))
        self._question, self._answers = None, {}
        if (parent := self._rank.post.parent) is None:
            self.result = answer
        else:
            self._send(parent, Answer(answer))
