"""The wave that brings rank 0 a weighted sample of every rank's open nodes."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from .. import codec
from ..parallel.messages import Ticket
from ..parallel.waves import Question
from ..search.explorer import Expansion, Explorer
from .sampling import Pick, thin

if TYPE_CHECKING:
    from ..parallel.rank import Rank

MOST_EXPANSIONS = 512
LEAST_PER_RANK = 8
MOST_WEIGHED = 20_000
"""A deep dive with many children can stack up far more, and thinning them all takes seconds."""


class Sample(NamedTuple):
    picks: list[Pick]
    """Their nodes are encoded, so that a probe works on copies, or None if they cannot be."""
    expansions: list[Expansion]
    expanded: int


@dataclass(frozen=True)
class TakeSample(Question):
    """It stops no rank, so a node that is on its way may be missed or met twice."""

    width: int
    to_replay: bool
    seed: int

    def answer(self, rank: "Rank", own: None, below: dict[int, Sample]) -> Sample:
        with rank.forecasting():
            random, workers = Random(self.seed + rank.post.rank), len(rank.post.layout.seats)
            recorded = rank.explorer.expansions.values() if self.to_replay else ()
            here = Sample(
                self._picks(rank, max(self.width // workers, LEAST_PER_RANK), random),
                _some(recorded, max(MOST_EXPANSIONS // workers, LEAST_PER_RANK), random),
                rank.expanded,
            )
            picks, expansions, expanded = zip(here, *below.values(), strict=True)
            return Sample(
                thin(list(chain(*picks)), self.width, random),
                _some(expansions, MOST_EXPANSIONS, random),
                sum(expanded),
            )

    def _picks(self, rank: "Rank", count: int, random: Random) -> list[Pick]:
        explorer = rank.explorer
        nodes = list(explorer.sample(count, random))
        step = len(nodes) // MOST_WEIGHED + 1
        if step > 1:
            nodes = nodes[random.randrange(step) :: step]
        held = [Pick(*node, weight * step) for node, weight in nodes]
        picks = [_encoded(pick, explorer) for pick in thin(held, count, random)]
        if rank.hub:
            tokens = rank.hub.tokens.sample(count, random)
            picks += [Pick(*token, w) for token, w in tokens if not isinstance(token[2], Ticket)]
        if rank.worker:
            picks += [Pick(*token) for token in rank.worker.kept.values()]
        return picks


def _some(groups: Iterable[Iterable[Expansion]], count: int, random: Random) -> list[Expansion]:
    every = list(chain(*groups))
    return random.sample(every, count) if len(every) > count else every


def _encoded(pick: Pick, explorer: Explorer) -> Pick:
    try:
        return pick._replace(node=codec.encode(explorer.pack(pick.node)))
    except Exception:  # a search on one rank needs no `pack` that works
        return pick._replace(node=None)
