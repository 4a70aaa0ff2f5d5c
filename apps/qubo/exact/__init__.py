"""Proofs for QUBO, max-cut and independent set, by branch and bound."""

from typing import TYPE_CHECKING

from pebblpy.lazy import lazy_names

if TYPE_CHECKING:
    from .formulations import exact_problem
    from .sampler import ExactSampler

__all__ = ["ExactSampler", "exact_problem"]
__getattr__ = lazy_names(__name__, {"ExactSampler": "sampler", "exact_problem": "formulations"})
