"""Annealers and other heuristics for binary models, as dimod samplers."""

from pebblpy.lazy import lazy_names

_HOMES = {
    "AnnealingSampler": "annealing",
    "Answer": "formulation",
    "AutoSampler": "auto",
    "BifurcationSampler": "bifurcation",
    "Encoding": "finder",
    "ExtremalSampler": "extremal",
    "Finder": "finder",
    "Formulation": "formulation",
    "GeneticSampler": "genetic",
    "GradientSampler": "gumbel",
    "Graph": "graph",
    "GumbelSampler": "gumbel",
    "HybridSampler": "services.dwave",
    "IndependentSet": "independent_set",
    "MaxCut": "problems",
    "Modularity": "modularity",
    "NoSolutionError": "formulation",
    "Polynomial": "polynomial",
    "QaoaSampler": "services.braket",
    "QpuSampler": "services.dwave",
    "QuasiGreedySampler": "quasi_greedy",
    "Qubo": "problems",
    "RejectionFreeSampler": "rejection_free",
    "TemperingSampler": "tempering",
    "Xorsat": "xorsat",
    "planted_3r3x": "xorsat",
    "read_formulation": "files",
    "sampler_for": "methods",
    "sherrington_kirkpatrick": "problems",
    "with_finder": "aided",
    "write_xorsat": "files",
}

__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
