"""Keeps an enumeration from walking the many monomials that share a cover."""

import numpy as np

from pebblpy.compiled import Words, kernel

from .bits import find_cover, has, inner, narrows_to, same, size, toggle


@kernel(allocates=False)
def is_repeat(
    satisfying: Words, rows: int, imposed: Words, witnesses: Words, limited: bool, scratch: Words
) -> bool:
    """Whether other nodes hold all the non-empty covers of the monomials that extend `imposed`.

    With no degree limit, `witnesses` are the literals that branching has forbidden. If the cover
    satisfies one anyway, it also belongs to the branch that imposed that literal.

    With a limit there may be no room for that literal. Then `witnesses` are the imposed literals
    that stay in every extension, and it is a repeat if one can go, or yield to an earlier literal.
    """
    cover, wider = scratch[0], scratch[1]
    find_cover(satisfying, imposed, rows, cover)
    if size(cover) == 0:
        return True
    for literal in range(len(satisfying)):
        if not has(witnesses, literal):
            continue
        if limited:
            toggle(imposed, literal)
            find_cover(satisfying, imposed, rows, wider)
            toggle(imposed, literal)
            if _has_stand_in(satisfying[:literal], wider, cover):
                return True
        elif narrows_to(cover, satisfying[literal], cover):
            return True
    return False


@inner
def _has_stand_in(satisfying: Words, wider: Words, cover: Words) -> bool:
    for literal in range(len(satisfying)):
        if narrows_to(wider, satisfying[literal], cover):
            return True
    return same(wider, cover)


def repeat_scratch(satisfying: Words) -> Words:
    return np.empty((2, satisfying.shape[1]), np.int64)
