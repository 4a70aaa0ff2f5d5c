"""Annealers and other heuristics for binary models, as dimod samplers."""

from pebblpy.lazy import lazy_names

_HOMES = {
    "AnnealingSampler": "samplers.annealing",
    "Answer": "problems.formulation",
    "AutoSampler": "samplers.auto",
    "BifurcationSampler": "samplers.bifurcation",
    "Encoding": "finders.finder",
    "ExtremalSampler": "samplers.extremal",
    "Finder": "finders.finder",
    "Formulation": "problems.formulation",
    "GeneticSampler": "samplers.genetic",
    "GradientSampler": "samplers.gumbel",
    "Graph": "problems.graph",
    "GumbelSampler": "samplers.gumbel",
    "HybridSampler": "services.dwave",
    "IndependentSet": "problems.independent_set",
    "MaxCut": "problems.unconstrained",
    "Modularity": "problems.modularity",
    "NoSolutionError": "problems.formulation",
    "Polynomial": "core.polynomial",
    "QaoaSampler": "services.braket",
    "QpuSampler": "services.dwave",
    "QuasiGreedySampler": "samplers.quasi_greedy",
    "Qubo": "problems.unconstrained",
    "RejectionFreeSampler": "samplers.rejection_free",
    "TemperingSampler": "samplers.tempering",
    "Xorsat": "problems.xorsat",
    "planted_3r3x": "problems.xorsat",
    "read_formulation": "problems.files",
    "sampler_for": "methods",
    "sherrington_kirkpatrick": "problems.unconstrained",
    "with_finder": "finders.aided",
    "write_xorsat": "problems.files",
}

__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
