"""Ranks in one process, each with a problem of its own as under MPI."""

import copy
from contextlib import suppress
from typing import Any

from .fingerprint.dependencies import kind_of, members_of
from .fingerprint.problem import attributes_of, users_classes
from .problem import BaseProblem


def own_copy(problem: BaseProblem[Any]) -> BaseProblem[Any]:
    """A deep copy, with the class's mutable attributes too, since methods may fill those.

    What cannot be copied, such as a solver's handle, is shared.
    """
    if hasattr(problem, "__deepcopy__"):
        return copy.deepcopy(problem)
    own = object.__new__(type(problem))
    copies: dict[int, Any] = {id(problem): own}
    of_classes = members_of(users_classes(problem))
    mutable = {
        name: value
        for name, value in of_classes.items()
        if name.isidentifier() and kind_of(value) == "data" and not hasattr(value, "__get__")
    }
    for name, value in (mutable | attributes_of(problem)).items():
        # Only a copy that succeeds may leave its parts for others to refer to.
        with suppress(Exception):
            value, copies = copy.deepcopy(value, attempt := dict(copies)), attempt
        with suppress(AttributeError):  # a class with slots has no place for it
            object.__setattr__(own, name, value)
    return own
