"""Ground states of small models, found without any of pebblpy's solvers."""

import dimod
import numpy as np
from dwave.samplers import TreeDecompositionSolver
from scipy import optimize, sparse


def ground_state(bqm):
    """A sample of the lowest energy, and that energy."""
    if not bqm.num_variables:
        return {}, bqm.offset
    try:
        sample = TreeDecompositionSolver().sample(bqm).first.sample
    except ValueError:  # the treewidth is too great
        sample = _by_highs(bqm)
    return sample, bqm.energy(sample)


def all_ground_states(bqm):
    return list(dimod.ExactSolver().sample(bqm).lowest().samples())


def _by_highs(bqm):
    labels = list(bqm.variables)
    linear, (rows, columns, biases), _ = bqm.to_numpy_vectors(labels)
    first, second = (sparse.eye_array(len(labels)).tocsr()[ends] for ends in (rows, columns))
    product = sparse.eye_array(len(biases))
    matrix = sparse.block_array([[first + second, -product], [-first, product], [-second, product]])
    found = optimize.milp(
        np.concatenate([linear, biases]),
        constraints=optimize.LinearConstraint(matrix, ub=np.repeat([1, 0, 0], len(biases))),
        integrality=np.arange(matrix.shape[1]) < len(labels),
        bounds=(0, 1),
        options={"mip_rel_gap": 0},
    )
    return dict(zip(labels, found.x.round().astype(int), strict=False))
