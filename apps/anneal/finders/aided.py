"""Gives a user's problem an incumbent finder."""

import copy
from collections.abc import Iterator
from functools import cached_property, partial, update_wrapper
from typing import Any, TypeVar

import numpy as np

from pebblpy import BaseProblem, InputError, Pause, context

from .finder import Encoding, Finder, Found, Heuristic, Steps

ProblemT = TypeVar("ProblemT", bound=BaseProblem[Any])


def with_finder(problem: ProblemT, method: Heuristic = "auto") -> ProblemT:
    """A copy of the problem, for which a sampler looks for solutions before and during a search.

    The problem defines ``encode()``, which returns a dimod model and a function that turns a
    sample into ``(value, solution)`` or None. With ``encode_node(node)``, which does the same for
    a node or returns None, every other run is on the node that the search has last branched on.
    """
    if not (finder := Finder.of(method)):
        return problem
    if not hasattr(problem, "encode"):
        raise InputError(f"for a sampler to help, {type(problem).__name__} must define encode()")
    aided = copy.copy(problem)
    aid = _Aid(aided, finder)
    names = ["initial_solutions", "heuristic"] + ["branch"] * hasattr(problem, "encode_node")
    for name in names:
        # The fingerprint looks through a wrapper, so a checkpoint suits any sampler, or none.
        wrapper = update_wrapper(partial(getattr(aid, name)), getattr(type(problem), name), ())
        vars(aided)[name] = wrapper
    return aided


class _Aid:
    """Stands in for some of a problem's methods, and calls the problem's own too."""

    def __init__(self, problem: Any, finder: Finder) -> None:
        self._problem, self._finder = problem, finder
        self._latest_nodes: dict[int, Any] = {}

    def initial_solutions(self) -> Iterator[Found]:
        yield from type(self._problem).initial_solutions(self._problem)
        yield from self._finder.before_search(self._encodings)

    def heuristic(self, seed: int) -> Steps:
        finder = self._finder.beside_search(self._encodings, seed)
        for found in type(self._problem).heuristic(self._problem, seed):
            yield found
            if not isinstance(sampled := next(finder, None), Pause):
                yield sampled
        yield from finder

    def branch(self, node: Any) -> Any:
        self._latest_nodes[context().rank] = node
        return type(self._problem).branch(self._problem, node)

    @cached_property
    def _whole(self) -> Encoding:
        return Encoding(*self._problem.encode())

    def _encodings(self, _: np.random.Generator) -> Iterator[Encoding]:
        while True:
            yield self._whole
            node = self._latest_nodes.pop(context().rank, None)
            if node is not None and (encoding := self._problem.encode_node(node)):
                yield Encoding(*encoding)
