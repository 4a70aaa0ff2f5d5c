"""Features for choosing among annealers. They cost one pass, as the runs themselves are short."""

from typing import Any

import numpy as np


def formulation_features(formulation: Any) -> dict[str, float]:
    """The size, the degrees and the spread of the coefficients, in the model's spin form."""
    import dimod

    model = formulation.model()
    if isinstance(model, dimod.BinaryPolynomial):
        model = formulation.model_for(dimod.NullSampler())
    if isinstance(model, dimod.BinaryPolynomial):
        model = dimod.make_quadratic(model, 1.0, model.vartype)
    fields, (tails, heads, couplings), _ = model.spin.to_numpy_vectors()
    size, strengths = np.float64(len(fields)), np.abs(couplings)
    if not strengths.any():
        return {"variables": float(size), "couplings": 0.0}
    degrees = np.bincount(np.concatenate([tails, heads]), minlength=len(fields))
    features = {
        "variables": size,
        "couplings": len(couplings),
        "density": 2 * len(couplings) / size**2,
        "degree_mean": degrees.mean(),
        "degree_variation": degrees.std() / degrees.mean(),
        "degree_max": degrees.max(),
        "coupling_bias": couplings.mean() / strengths.mean(),
        "coupling_variation": strengths.std() / strengths.mean(),
        "coupling_levels": len(np.unique(strengths)),
        "field_share": np.abs(fields).sum() / strengths.sum(),
    }
    return {name: float(value) for name, value in features.items()}
