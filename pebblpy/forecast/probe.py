"""Measures the trees under some open nodes, by searching a thin sample of each generation."""

from collections.abc import Iterator
from random import Random

from ..search.explorer import Explorer
from .sampling import Pick, thin

ENDLESS = 1e30
"""No search will expand so many nodes, so a probe stops counting here."""
LONGEST_SPINE = 1000
MOST_HELD = 2048


class Probe:
    """A generation is a whole spine. Problems often list a node's many children by splitting off
    one at a time, and a sample that could drop the remainder would miss the largest subtrees.
    """

    def __init__(self, picks: list[Pick], width: int, hoped_cutoff: float) -> None:
        self._picks = picks
        self._width = width
        self._hoped_cutoff = hoped_cutoff
        self.nodes = 0.0
        """The estimate, which has no bias under a constant cutoff."""
        self.hoped_nodes = 0.0
        """The part of it that the hoped-for cutoff would leave."""

    def steps(self, explorer: Explorer, random: Random, nodes_per_step: int) -> Iterator[int]:
        """Do the work in an explorer that no search uses. Yields how many nodes each step took."""
        picks = self._picks
        while picks and self.nodes < ENDLESS:
            children: list[Pick] = []
            for bound, depth, node, weight, _ in thin(picks, self._width, random):
                most = min(nodes_per_step, LONGEST_SPINE)
                expanded, passed = explorer.follow_spine((bound, depth, node), most)
                self.nodes += weight * expanded
                self.hoped_nodes += weight * expanded * (bound < self._hoped_cutoff)
                children += [Pick(*child, weight, place) for place, child in enumerate(passed)]
                if len(children) > MOST_HELD:
                    children = thin(children, 2 * self._width, random)
                yield expanded
            picks = children
