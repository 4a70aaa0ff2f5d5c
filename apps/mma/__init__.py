"""Maximum monomial agreement: the conjunction that best separates two weighted classes."""

from .dominance import DominanceMMA
from .file_format import read_instance, write_instance
from .instance import Instance, random_instance
from .local_search import local_search
from .monomial import Monomial
from .published import PublishedMMA

__all__ = [
    "DominanceMMA",
    "Instance",
    "Monomial",
    "PublishedMMA",
    "local_search",
    "random_instance",
    "read_instance",
    "write_instance",
]
