"""The 0-1 knapsack problem: the most valuable items whose weights fit a capacity."""

from .generate import CLASSES, random_instance
from .instance import Instance
from .problem import Knapsack
from .reader import read_instance

__all__ = ["CLASSES", "Instance", "Knapsack", "random_instance", "read_instance"]
