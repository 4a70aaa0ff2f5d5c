"""The QUBO of a one-to-one matching of two graphs' nodes that leaves the fewest pairs unlike."""

import dimod
import numpy as np

from ..anneal.problems.formulation import Sample, values_in
from .terms import Integers, Terms, check_interactions, pairs_within, qubo

MARGIN = 0.5


class MatchingModel:
    """A variable matches a row, which is a node of one graph, to a column, a node of the other.

    Most pairs of nodes are alike, as a rule in having no edge. A matching displaces as many of the
    columns' unusual pairs as of the rows', but for a constant, so the rows' are charged for both.
    """

    def __init__(self, costs: Integers, pairs: Integers, column_pairs: Integers) -> None:
        """`costs` are those of single matches. The others have a code for each pair of nodes."""
        self._pairs, self._column_pairs = pairs, column_pairs
        both, self._distinct = np.array([pairs, column_pairs]), ~np.eye(len(costs), dtype=bool)
        usual = np.bincount(both[:, self._distinct].ravel(), minlength=1).argmax()
        self._unusual, self._unusual_columns = (both != usual) & self._distinct
        self._least = costs.min(axis=1, initial=costs.max(initial=0))
        self._extras = costs - self._least[:, None]
        self._rewards = 2 * self._unusual.sum(axis=1) + self._extras.max(axis=1, initial=0)
        """The most that placing each row can cost."""
        self._rows = np.flatnonzero(self._rewards)
        """The others are indifferent, and need no variables."""
        terms = int(self._unusual.sum()) // 2 + len(self._rows)
        check_interactions(terms * len(costs) ** 2, "compare smaller graphs")

    def bqm(self) -> dimod.BQM:
        """Two matches that share a node cost just more than the lesser reward."""
        order = len(self._extras)
        variable = np.zeros((order, order), np.intp)
        variable[self._rows] = np.arange(len(self._rows) * order).reshape(len(self._rows), order)
        rows, columns = self._rows.repeat(order), np.tile(np.arange(order), len(self._rows))
        a, b = np.hstack([pairs_within(rows), pairs_within(columns)])
        rewards = self._rewards[rows]

        u, v = np.nonzero(np.triu(self._unusual))
        i, j = np.nonzero(self._distinct)
        unlike = np.not_equal.outer(self._pairs[u, v], self._column_pairs[i, j])
        surplus = (self._unusual_columns.sum() - self._unusual.sum()) / 2
        return qubo(
            self._extras[rows, columns] - rewards,
            self._least.sum() + self._rewards.sum() + surplus,
            Terms(variable[u][:, i], variable[v][:, j], unlike * (2 - self._unusual_columns[i, j])),
            Terms(a, b, np.minimum(rewards[a], rewards[b]) + MARGIN),
        )

    def chosen(self, sample: Sample) -> Integers:
        """The sample as a matrix of 0 and 1."""
        matrix: Integers = np.zeros_like(self._extras)
        shape = len(self._rows), len(matrix)
        matrix[self._rows] = values_in(sample, shape[0] * shape[1]).reshape(shape)
        return matrix
