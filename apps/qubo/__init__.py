"""Problems stated in their own terms and solved through a QUBO, by annealing or with proof."""

from typing import TYPE_CHECKING

from pebblpy.lazy import lazy_names

if TYPE_CHECKING:
    from ..anneal.problems.independent_set import IndependentSet
    from ..anneal.problems.modularity import Modularity
    from ..anneal.problems.unconstrained import MaxCut
    from .clusterers import QuboClusterer, TreeClusterer
    from .clustering import Clustering, KMeansClustering
    from .edit_distance import EditDistance
    from .exact.sampler import ExactSampler
    from .graph_kernel import EditDistanceKernel
    from .pictures import draw
    from .tree import SpanningTree, TreeClustering

__all__ = [
    "Clustering",
    "EditDistance",
    "EditDistanceKernel",
    "ExactSampler",
    "IndependentSet",
    "KMeansClustering",
    "MaxCut",
    "Modularity",
    "QuboClusterer",
    "SpanningTree",
    "TreeClusterer",
    "TreeClustering",
    "draw",
]

__getattr__ = lazy_names(
    __name__,
    {
        "Clustering": "clustering",
        "EditDistance": "edit_distance",
        "EditDistanceKernel": "graph_kernel",
        "ExactSampler": "exact.sampler",
        "IndependentSet": ".anneal",
        "KMeansClustering": "clustering",
        "MaxCut": ".anneal",
        "Modularity": ".anneal",
        "QuboClusterer": "clusterers",
        "SpanningTree": "tree",
        "TreeClusterer": "clusterers",
        "TreeClustering": "tree",
        "draw": "pictures",
    },
)
