"""Checks that a node expands alike however it is reached: again, unpacked, or on another rank."""

from typing import TYPE_CHECKING, Any

from .. import codec
from ..errors import ProblemError
from ..problem import DivisibleProblem
from .expansion import Expander, Expansion
from .outcome import Outcome, contrast
from .plain import PlainExpander
from .walk import Visit, shortened

if TYPE_CHECKING:
    from .compiled import CompiledExpander


class Repeats:
    """The checks for one node that has been expanded."""

    def __init__(self, expander: Expander, visit: Visit) -> None:
        assert visit.expansion
        self._expander, self._visit, self._expansion = expander, visit, visit.expansion
        self._first = Outcome.of(expander, visit.expansion)

    def check_identities(self) -> None:
        expansion = self._expansion
        for (_, solution), identity in zip(expansion.solutions, expansion.identities, strict=True):
            copies = [codec.decode(codec.encode(solution)) for _ in range(2)]
            for again in [self._expander.problem.identity(each) for each in (solution, *copies)]:
                if codec.content(again) != codec.content(identity):
                    raise _unstable_identity(identity, again)

    def check_ranks(self) -> None:
        expander, node, incumbent = self._expander, self._visit.node, self._visit.incumbent
        cause = "when it is expanded again. Seed what is random from the node, and keep no state"
        self._expect(expander.expand(node, incumbent), cause)
        cause = "on another rank. Only examine() may depend on context().rank"
        self._expect(expander.expand(node, incumbent, rank=1), cause)
        if isinstance(expander, PlainExpander) and isinstance(expander.problem, DivisibleProblem):
            cause = "when ranks share its pieces. Their grouping and order must not matter"
            for ranks in 2, 3:
                self._expect(expander.expand_divided(node, incumbent, ranks), cause)

    def check_packing(self, expander: PlainExpander, repeatable: bool) -> None:
        packed = expander.pack(self._visit.node)
        arrived = expander.problem.unpack(codec.decode(codec.encode(packed)))
        try:
            intact = codec.content(expander.pack(arrived)) == codec.content(packed)
            again = Outcome.of(expander, expander.expand(arrived, self._visit.incumbent))
        except Exception as error:
            raise _lost_in_packing(arrived, f", which raises {error!r}") from error
        # A set may come back in another order, and so may the children that are drawn from it.
        if repeatable and (change := self._first.difference(again, arrange=sorted)):
            raise _lost_in_packing(arrived, f", and then {change}")
        if not intact:
            raise _lost_in_packing(arrived, "")

    def check_hints(self, expander: "CompiledExpander", stranger: Visit) -> None:
        """A compiled node that travels loses its hints, and the workspace that its parent left."""
        visit = self._visit
        if visit.parent and visit.number == 0:
            cause = "with the step before it, so the node does not survive packing. See hint_words"
            self._expect(expander.expand_first_child(visit.parent.node), cause)
            expander.expand(stranger.node, None)
            self._expect(expander.expand(visit.node, None), cause)

    def expect(self, again: Outcome, cause: str) -> None:
        if change := self._first.difference(again):
            raise ProblemError(f"branching would differ between ranks: {change} {cause}")
        if self._first.identities.contents != again.identities.contents:
            raise _unstable_identity(self._first.identities.shown, again.identities.shown)

    def _expect(self, again: Expansion, cause: str) -> None:
        self.expect(Outcome.of(self._expander, again), cause)


def _lost_in_packing(arrived: Any, effect: str) -> ProblemError:
    return ProblemError(
        f"the node does not survive packing: it arrives as {shortened(arrived)}{effect}"
    )


def _unstable_identity(first: Any, second: Any) -> ProblemError:
    return ProblemError(
        f"the identity of a solution is unstable: it {contrast(first, second)}. identity() must "
        "follow from the solution's content, without id(), hash() or the order of a set"
    )
