"""Picks the kind of chains that suits a model."""

import numpy as np

from ..core.model import Ising, Model
from ..core.vectors import LANES
from .lanes import Lanes, lanes_work
from .metropolis import Chains
from .rows import RowChains, row_work


def chains_for(model: Model, count: int, rng: np.random.Generator) -> Chains:
    """The fastest way to run so many chains, which may be to run more."""
    if not isinstance(model, Ising):
        from .term_chains import TermChains

        return TermChains(model, count, rng)  # type: ignore[arg-type]
    if count <= LANES and lanes_work(model) < count * row_work(model):
        return Lanes(model, rng)
    return RowChains(model, count, rng)
