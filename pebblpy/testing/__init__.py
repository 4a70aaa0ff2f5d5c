"""Tools for the author of a problem: a conformance check, and the search tree to look at."""

from .check import Coverage, check_problem
from .tree import SearchTree, search_tree

__all__ = ["Coverage", "SearchTree", "check_problem", "search_tree"]
