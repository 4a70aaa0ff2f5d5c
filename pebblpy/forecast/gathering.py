"""The wave that brings rank 0 a weighted sample of every rank's open nodes."""

from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from .. import codec
from ..errors import ProblemError
from ..parallel.messages import Ticket
from ..parallel.waves import Question
from ..search.explorer import Expansion, Explorer
from .sampling import Pick, thin

if TYPE_CHECKING:
    from ..parallel.rank import Rank

MOST_EXPANSIONS = 512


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
            random = Random(self.seed + rank.post.rank)
            recorded = list(chain(*rank.explorer.expansions.values())) if self.to_replay else []
            here = Sample(self._picks(rank, random), recorded, rank.expanded)
            picks, expansions, expanded = zip(here, *below.values(), strict=True)
            seen = list(chain(*expansions))
            if len(seen) > MOST_EXPANSIONS:
                seen = random.sample(seen, MOST_EXPANSIONS)
            return Sample(thin(list(chain(*picks)), self.width, random), seen, sum(expanded))

    def _picks(self, rank: "Rank", random: Random) -> list[Pick]:
        explorer = rank.explorer
        held = [Pick(*node, weight) for node, weight in explorer.sample(self.width, random)]
        picks = [_encoded(pick, explorer) for pick in thin(held, self.width, random)]
        if rank.hub:
            tokens = rank.hub.tokens.sample(self.width, random)
            picks += [Pick(*token, w) for token, w in tokens if not isinstance(token[2], Ticket)]
        if rank.worker:
            picks += [Pick(*token) for token in rank.worker.kept.values()]
        return picks


def _encoded(pick: Pick, explorer: Explorer) -> Pick:
    try:
        return pick._replace(node=codec.encode(explorer.pack(pick.node)))
    except ProblemError:
        return pick._replace(node=None)
