"""Which rules to keep, by adding, dropping and swapping them on a quadratic model of the loss.

The tableau is the Hessian with the right-hand side as its last row and column, swept on the rules
that are in. It shows what every move gains once all the other weights have adjusted. Rule 0 is
the intercept, and stays in.
"""

from typing import Any, NamedTuple

import numpy as np

from .columns import Floats
from .kernels import compiled, inner
from .penalty import newton_gain

NOBODY: Any = np.intp(0)
"""Not a plain 0, for which numba would compile each callee once more."""
LEAST_GAIN = 1e-3


class _Board(NamedTuple):
    tableau: Floats
    slopes: Floats
    fees: Floats
    signs: Floats
    """The sign of each rule that is in, and 0 for the others."""
    entries: Floats
    """How often each rule has entered. Twice is the limit, so that no moves can cycle."""


def exchange_rules(
    hessian: Floats,
    pulls: Floats,
    weights: Floats,
    slopes: Floats,
    fees: Floats,
    most_rules: int,
    moves: int,
) -> Floats:
    """Better weights for ``w @ hessian @ w / 2 - pulls @ w + slopes @ |w| + fees @ (w != 0)``."""
    size = len(weights)
    tableau = np.zeros((size + 1, size + 1))
    tableau[:size, :size] = hessian
    tableau[size, :size] = tableau[:size, size] = pulls
    board, best = _Board(tableau, slopes, fees, np.zeros(size), np.zeros(size)), np.zeros(size)
    _improve(board, weights, most_rules, moves, best)
    return best


@compiled
def _improve(board: _Board, weights: Floats, most_rules: int, moves: int, best: Floats) -> None:
    for rule in range(len(weights)):
        if weights[rule] or rule == 0:
            _enter(board, rule, weights[rule])
    least = np.inf
    for move in range(moves + 1):
        _drop_wrong_signs(board)
        loss, rules = board.tableau[-1, -1] / 2, -1
        for rule in range(len(weights)):
            loss += board.fees[rule] * abs(board.signs[rule])
            rules += board.signs[rule] != 0
        if loss < least:
            least = loss
            for rule in range(len(weights)):
                best[rule] = board.tableau[-1, rule] if board.signs[rule] else 0.0
        if move == moves or not _make_best_move(board, rules < most_rules):
            return


@inner
def _make_best_move(board: _Board, has_room: bool) -> bool:
    tableau, signs = board.tableau, board.signs
    most, leaver, joiner = LEAST_GAIN, NOBODY, NOBODY
    for old in range(len(signs)):
        if not signs[old] or (old == NOBODY and not has_room):
            continue
        firmness = 0.0 if old == NOBODY else -1 / tableau[old, old]
        weight = tableau[-1, old]
        dropping = board.fees[old] - firmness * weight**2 / 2
        if dropping > most:
            most, leaver, joiner = dropping, old, NOBODY
        for new in range(len(signs)):
            if not signs[new] and board.entries[new] < 2:
                overlap = tableau[old, new]
                pull = tableau[-1, new] + overlap * firmness * weight
                stiffness = tableau[new, new] + overlap**2 * firmness
                gain = dropping + newton_gain(pull, stiffness, board.slopes[new]) - board.fees[new]
                if gain > most:
                    most, leaver, joiner = gain, old, new
    if leaver != NOBODY:
        _leave(board, leaver)
    if joiner != NOBODY:
        _enter(board, joiner, tableau[-1, joiner])
    return most > LEAST_GAIN


@inner
def _drop_wrong_signs(board: _Board) -> None:
    """A weight that has crossed zero would earn its slope instead of paying it."""
    while True:
        worst, least = NOBODY, 0.0
        for rule in range(1, len(board.signs)):
            if board.signs[rule] * board.tableau[-1, rule] < least:
                worst, least = rule, board.signs[rule] * board.tableau[-1, rule]
        if worst == NOBODY:
            return
        _leave(board, worst)


@inner
def _enter(board: _Board, rule: int, direction: float) -> None:
    board.signs[rule] = 1.0 if direction > 0 else -1.0
    board.entries[rule] += 1
    board.tableau[-1, rule] -= board.signs[rule] * board.slopes[rule]
    board.tableau[rule, -1] = board.tableau[-1, rule]
    _sweep(board.tableau, rule, 1.0)


@inner
def _leave(board: _Board, rule: int) -> None:
    _sweep(board.tableau, rule, -1.0)
    board.tableau[-1, rule] += board.signs[rule] * board.slopes[rule]
    board.tableau[rule, -1] = board.tableau[-1, rule]
    board.signs[rule] = 0.0


@inner
def _sweep(tableau: Floats, pivot: int, direction: float) -> None:
    """The symmetric sweep operator with direction 1, and its inverse with -1."""
    line, inverse = tableau[pivot], 1 / tableau[pivot, pivot]
    for row in range(len(tableau)):
        if row != pivot:
            target, factor = tableau[row], tableau[row, pivot] * inverse
            for column in range(len(line)):
                target[column] -= factor * line[column]
    for column in range(len(line)):
        line[column] *= direction * inverse
        tableau[column, pivot] = line[column]
    line[pivot] = -inverse
