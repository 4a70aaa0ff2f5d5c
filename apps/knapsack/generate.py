"""Random instances of the classes that knapsack solvers are usually compared on."""

import numpy as np

from pebblpy.checks import check_choice

from .instance import Instance

CLASSES = (
    "uncorrelated",
    "weakly",
    "strongly",
    "inverse-strongly",
    "almost-strongly",
    "subset-sum",
    "even-odd",
)


def random_instance(
    kind: str, items: int, largest: int = 1000, fill: float = 0.5, seed: int = 0
) -> Instance:
    """Numbers are drawn from 1 to `largest`. The capacity is the share `fill` of all weight."""
    check_choice("kind", kind, CLASSES)
    random = np.random.default_rng(seed)
    drawn, other = random.integers(1, largest, (2, items), endpoint=True)
    tenth, jitter = largest // 10, largest // 500
    wide, narrow = (random.integers(-most, most, items, endpoint=True) for most in (tenth, jitter))
    even = drawn + drawn % 2
    weights, values = {
        "uncorrelated": (drawn, other),
        "weakly": (drawn, np.maximum(drawn + wide, 1)),
        "strongly": (drawn, drawn + tenth),
        "inverse-strongly": (drawn + tenth, drawn),
        "almost-strongly": (drawn, drawn + tenth + narrow),
        "subset-sum": (drawn, drawn),
        "even-odd": (even, even),
    }[kind]
    capacity = int(fill * sum(weights.tolist()))
    return Instance(capacity | 1 if kind == "even-odd" else capacity, weights, values)
