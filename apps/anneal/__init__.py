"""Annealers and other heuristics for binary models, as dimod samplers."""

from typing import TYPE_CHECKING

from pebblpy.lazy import lazy_names

if TYPE_CHECKING:
    from .core.polynomial import Polynomial as Polynomial
    from .finders.aided import with_finder as with_finder
    from .finders.finder import Encoding as Encoding
    from .finders.finder import Finder as Finder
    from .methods import sampler_for as sampler_for
    from .problems.files import read_formulation as read_formulation
    from .problems.files import write_xorsat as write_xorsat
    from .problems.formulation import Answer as Answer
    from .problems.formulation import Formulation as Formulation
    from .problems.formulation import NoSolutionError as NoSolutionError
    from .problems.graph import Graph as Graph
    from .problems.independent_set import IndependentSet as IndependentSet
    from .problems.modularity import Modularity as Modularity
    from .problems.unconstrained import MaxCut as MaxCut
    from .problems.unconstrained import Qubo as Qubo
    from .problems.unconstrained import sherrington_kirkpatrick as sherrington_kirkpatrick
    from .problems.xorsat import Xorsat as Xorsat
    from .problems.xorsat import planted_3r3x as planted_3r3x
    from .samplers.annealing import AnnealingSampler as AnnealingSampler
    from .samplers.auto import AutoSampler as AutoSampler
    from .samplers.bifurcation import BifurcationSampler as BifurcationSampler
    from .samplers.extremal import ExtremalSampler as ExtremalSampler
    from .samplers.genetic import GeneticSampler as GeneticSampler
    from .samplers.gumbel import GradientSampler as GradientSampler
    from .samplers.gumbel import GumbelSampler as GumbelSampler
    from .samplers.quasi_greedy import QuasiGreedySampler as QuasiGreedySampler
    from .samplers.rejection_free import RejectionFreeSampler as RejectionFreeSampler
    from .samplers.tempering import TemperingSampler as TemperingSampler
    from .services.braket import QaoaSampler as QaoaSampler
    from .services.dwave import HybridSampler as HybridSampler
    from .services.dwave import QpuSampler as QpuSampler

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
