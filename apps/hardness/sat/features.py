"""Features of a SAT formula, after SATzilla's. Each family costs one pass, or a fixed budget."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import entr, logsumexp

from .cnf import Formula
from .probes import Incidence, Integers, dive, walk

Features = dict[str, float]

THRESHOLD = 4.26
"""The clauses for each variable at which random 3-SAT turns unsatisfiable."""
BUDGET = 20_000_000
"""The literals that a family of probes may visit."""
SAMPLED_NODES = 500
DEPTHS = (1, 4, 16, 64, 256)
DIVES, WALKS, WALK_STEPS = 64, 16, 4000
LP_LITERALS, LP_ITERATIONS = 20_000, 2000


def sat_features(formula: Formula, seed: int = 0) -> Features:
    """The same names for every formula, with NaN where a feature is not defined."""
    matrix, random = _clause_matrix(formula), np.random.default_rng(seed)
    by_literal = matrix.T.tocsr()
    arrays = (matrix.indptr, matrix.indices, by_literal.indptr, by_literal.indices)
    incidence = Incidence(*(array.astype(np.int64) for array in arrays))
    with np.errstate(divide="ignore", invalid="ignore"):
        features = {
            **_size_and_balance(matrix),
            **_graphs(matrix, random),
            **_propagation(incidence, random),
            **_local_search(matrix, incidence, random),
            **_relaxation(matrix, random),
        }
    return {name: float(x) if np.isfinite(x) else np.nan for name, x in features.items()}


def _clause_matrix(formula: Formula) -> csr_array:
    """Clauses by literals, without repeated literals, unused variables or clauses always true."""
    ends = formula.literals == 0
    literals, rows = formula.literals[~ends], ends.cumsum()[~ends]
    used, variables = np.unique(np.abs(literals), return_inverse=True)
    cells = rows, 2 * variables + (literals < 0)
    matrix = csr_array((np.ones(len(rows), bool), cells), (ends.sum(), 2 * len(used)))
    return matrix[matrix[:, ::2].multiply(matrix[:, 1::2]).sum(axis=1) == 0].astype(np.int32)


def _summary(name: str, sample: ArrayLike) -> Features:
    values = np.asarray(sample, dtype=float)
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.array([np.nan])
    shares = np.unique(values.round(2), return_counts=True)[1] / len(values)
    return {
        f"{name}_mean": values.mean(),
        f"{name}_variation": values.std() / (values.mean() or 1),
        f"{name}_min": values.min(),
        f"{name}_max": values.max(),
        f"{name}_entropy": entr(shares).sum(),
    }


def _size_and_balance(matrix: csr_array) -> Features:
    positive, lengths = matrix[:, ::2], matrix.sum(axis=1)
    degrees = matrix.sum(axis=0).reshape(-1, 2).sum(axis=1)
    clauses, variables = np.array(positive.shape, dtype=float)
    is_horn = positive.sum(axis=1) <= 1
    return {
        "ratio": clauses / variables,
        "ratio_from_threshold": abs(clauses / variables - THRESHOLD),
        "variables": variables,
        "clauses": clauses,
        "unary_share": (lengths == 1).sum() / clauses,
        "binary_share": (lengths == 2).sum() / clauses,
        "ternary_share": (lengths == 3).sum() / clauses,
        "horn_share": is_horn.sum() / clauses,
        **_summary("clause_balance", abs(2 * positive.sum(axis=1) / lengths - 1)),
        **_summary("variable_balance", abs(2 * positive.sum(axis=0) / degrees - 1)),
        **_summary("horn_occurrences", (is_horn @ matrix).reshape(-1, 2).sum(axis=1)),
        **_summary("clause_length", lengths),
        **_summary("occurrences", degrees),
    }


def _graphs(matrix: csr_array, random: np.random.Generator) -> Features:
    """Variables are neighbours if they share a clause, and clauses if they clash in a literal."""
    uses = matrix[:, ::2] + matrix[:, 1::2]
    negated = matrix[:, np.arange(matrix.shape[1]) ^ 1]
    return {
        **_summary("variable_graph", (_degrees(uses.T.tocsr(), uses, random) - 1).clip(0)),
        **_summary("clause_graph", _degrees(matrix, negated.T.tocsr(), random)),
    }


def _degrees(out: csr_array, back: csr_array, random: np.random.Generator) -> Integers:
    """How many nodes lie two steps from each of a sample, as large as the budget allows."""
    sample = out[random.permutation(out.shape[0])[:SAMPLED_NODES]]
    affordable = np.searchsorted((sample @ np.diff(back.indptr)).cumsum(), BUDGET) + 1
    degrees: Integers = np.diff((sample[:affordable] @ back).indptr)
    return degrees


def _repeats(incidence: Incidence, most: int) -> int:
    """Of a probe that passes over the whole formula."""
    return int(np.clip(BUDGET // (len(incidence.literals) + 1), 2, most))


def _propagation(incidence: Incidence, random: np.random.Generator) -> Features:
    """Unit propagation below the commonest variables, and Knuth's estimate from random dives."""
    lengths, counts = np.diff(incidence.clause_starts), np.diff(incidence.literal_starts)
    size = len(counts) // 2
    units = incidence.literals[incidence.clause_starts[:-1][lengths == 1]]

    def assigned_after(decisions: Integers) -> Integers:
        """The number of variables with a value: after the unit clauses, then each decision."""
        trail, assigned = np.zeros((2, size + 1), np.int64)
        state = trail, np.zeros(2 * size, np.int64), lengths.copy(), assigned[1:]
        return assigned[: dive(incidence, np.concatenate([units, decisions]), *state) + 1]

    forced = len(assigned_after(units[:0])) - 1
    pairs = counts.reshape(size, 2)
    commonest = np.argsort(-pairs.sum(axis=1), kind="stable")
    assigned = assigned_after(2 * commonest + pairs[commonest].argmin(axis=1))[forced:]
    implied = (assigned - np.arange(len(assigned))) / size
    depths = [
        len(assigned_after(2 * random.permutation(size) + random.integers(2, size=size))) - forced
        for _ in range(_repeats(incidence, DIVES))
    ]
    return {
        **{f"propagated_at_{depth}": implied[min(depth, len(implied) - 1)] for depth in DEPTHS},
        "conflict_depth_mean": np.mean(depths),
        "conflict_depth_variation": np.std(depths) / np.mean(depths),
        "knuth_log_nodes": logsumexp(np.log(2) * np.array(depths), b=1 / len(depths)) / np.log(10),
    }


def _local_search(matrix: csr_array, incidence: Incidence, random: np.random.Generator) -> Features:
    walks, results = _repeats(incidence, WALKS), []
    is_empty = np.diff(incidence.clause_starts) == 0
    for _ in range(walks):
        truth = random.integers(2, size=matrix.shape[1] // 2)
        support = (matrix @ np.column_stack([truth, 1 - truth]).ravel()).astype(np.int64)
        false = np.argsort((support > 0) | is_empty, kind="stable")
        count = int(((support == 0) & ~is_empty).sum())
        draws = random.random((WALK_STEPS, 2))
        found = walk(incidence, support, false, count, false.argsort(), draws, BUDGET // walks)
        results.append((*found, (count - found[0]) / max(found[1], 1)))
    names = ("best", "steps_to_best", "steps_to_stall", "mean_false", "gain_per_step")
    features = {"walk_solved_share": np.mean([best == 0 for best, *_ in results])}
    for name, values in zip(names, np.array(results).T, strict=True):
        features[f"walk_{name}_mean"] = values.mean()
        features[f"walk_{name}_variation"] = values.std() / (values.mean() or 1)
    return {name: float(value) for name, value in features.items()}


def _relaxation(matrix: csr_array, random: np.random.Generator) -> Features:
    """Maximise the true literals of fractional values that satisfy (a sample of) the clauses."""
    import highspy

    order = random.permutation(matrix.shape[0])
    sample = matrix[order[np.diff(matrix.indptr)[order].cumsum() <= LP_LITERALS]]
    signs, negations = sample[:, ::2] - sample[:, 1::2], sample[:, 1::2].sum(axis=1)
    signs = signs[:, np.unique(signs.indices)].astype(float)
    rows, columns = signs.shape
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("simplex_iteration_limit", LP_ITERATIONS)
    highs.addVars(columns, np.zeros(columns), np.ones(columns))
    highs.changeColsCost(columns, np.arange(columns), -signs.sum(axis=0))
    upper = np.full(rows, np.inf)
    highs.addRows(rows, 1.0 - negations, upper, signs.nnz, signs.indptr, signs.indices, signs.data)
    highs.run()
    is_solved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    values = np.array(highs.getSolution().col_value) if is_solved else np.full(columns, np.nan)
    slack = np.minimum(values, 1 - values)
    return {
        "lp_objective": (signs @ values + negations).sum() / rows,
        "lp_integer_share": (slack < 1e-6).sum() / np.float64(columns) if is_solved else np.nan,
        **_summary("lp_slack", slack),
    }
