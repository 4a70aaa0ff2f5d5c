"""Small random models, and their spectra by brute force."""

import dimod
import numpy as np


def random_bqm(seed, size, density=0.5, vartype="SPIN", whole=False, fields=True):
    rng = np.random.default_rng(seed)
    draw = (lambda *shape: rng.integers(-3, 4, shape)) if whole else (lambda *s: rng.normal(size=s))
    quadratic = np.triu(draw(size, size) * (rng.random((size, size)) < density), 1)
    return dimod.BQM(draw(size) * float(fields), quadratic.astype(float), 1.5, vartype)


def least_energy(bqm):
    return dimod.ExactSolver().sample(bqm).first.energy
