"""QAOA's angles, chosen without running a circuit."""

import math

import numpy as np

from ..core.model import Floats, Ising


def angles(model: Ising, layers: int) -> tuple[Floats, Floats]:
    """For each layer, gamma and beta in ``exp(-i beta ΣX) exp(-i gamma E)``.

    The best pair for one layer is found on a grid. More layers spread it into ramps, which is the
    shape that optimised angles have on spin glasses.
    """
    couplings = model.couplings.toarray()
    typical_field = math.hypot(*model.fields, *model.couplings.data) / math.sqrt(model.size)
    gammas = np.linspace(0.05, 1.2, 24) / typical_field
    betas = np.linspace(-np.pi / 2, 0, 65)
    energies = np.array([one_layer_energy(model.fields, couplings, g, betas) for g in gammas])
    best_gamma, best_beta = np.unravel_index(energies.argmin(), energies.shape)
    along = (np.arange(layers) + 0.5) / layers
    return gammas[best_gamma] * (0.5 + along), betas[best_beta] * (1.6 - 1.2 * along)


def one_layer_energy(fields: Floats, couplings: Floats, gamma: float, betas: Floats) -> Floats:
    """The expected energy for each beta, in the closed form of Ozaeta, van Dam and McMahon."""
    h, j = 2 * gamma * fields, 2 * gamma * couplings
    u, v = np.nonzero(np.triu(couplings))
    weights, pairs = couplings[u, v], np.arange(len(u))
    around_u, around_v = j[u], j[v]
    around_u[pairs, v] = around_v[pairs, u] = 0

    def damping(own: Floats, around: Floats) -> Floats:
        factors: Floats = np.cos(own) * np.cos(around).prod(axis=1)
        return factors

    single = fields @ (np.sin(h) * np.cos(j).prod(axis=1))
    direct = weights @ (np.sin(j[u, v]) * (damping(h[u], around_u) + damping(h[v], around_v)))
    indirect = weights @ (
        damping(h[u] - h[v], around_u - around_v) - damping(h[u] + h[v], around_u + around_v)
    )
    turn = np.sin(2 * betas)
    energies: Floats = turn * single + np.sin(4 * betas) * direct / 2 + turn**2 * indirect / 2
    return energies
