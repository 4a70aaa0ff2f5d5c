"""Random instances of a fixed size, whose other parameters are free."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import knapsack
from ..sat.cnf import random_formula


@dataclass(frozen=True)
class Generator:
    text: Callable[..., str]
    """A file's content, from the size, a seed and the parameters as keywords."""
    vary: tuple[str, ...]
    suffix: str = ".txt"
    max_size: int = 100_000


def _formula(size: int, seed: int, ratio: float) -> str:
    return random_formula(size, ratio, seed).to_dimacs()


def _knapsack(size: int, seed: int, kind: str, **parameters: Any) -> str:
    instance = knapsack.random_instance(kind, size, seed=seed, **parameters)
    items = enumerate(zip(instance.weights, instance.values, strict=True), start=1)
    lines = (f"item{number} {weight} {value}" for number, (weight, value) in items)
    return "\n".join([str(instance.capacity), *lines, ""])


def _graph(size: int, seed: int, density: float, negative: float = 0.0, largest: int = 1) -> str:
    random = np.random.default_rng(seed)
    edges = np.argwhere(np.triu(random.random((size, size)) < density, 1)) + 1
    signs = np.where(random.random(len(edges)) < negative, -1, 1)
    weights = signs * random.integers(1, largest, len(edges), endpoint=True)
    lines = (f"{tail} {head} {weight}" for (tail, head), weight in zip(edges, weights, strict=True))
    return "\n".join([f"{size} {len(edges)}", *lines, ""])


def _observations(size: int, seed: int, ones: float, positives: float, spread: float) -> str:
    """For MMA, with `size` features and four times as many rows."""
    random = np.random.default_rng(seed)
    bits = random.random((4 * size, size + 1)) < np.append(np.full(size, ones), positives)
    weights = random.lognormal(0, spread, len(bits))
    rows = ((row + np.uint8(ord("0"))).tobytes().decode() for row in bits)
    return "".join(f"{weight:.6g};{row}\n" for weight, row in zip(weights, rows, strict=True))


GENERATORS = {
    "sat": Generator(_formula, ("ratio=2.0..8.0",), ".cnf"),
    "knapsack": Generator(
        _knapsack,
        (f"kind={','.join(knapsack.CLASSES)}", "largest=100..1000000000000 log", "fill=0.05..0.95"),
        max_size=5000,
    ),
    "mma": Generator(
        _observations,
        ("ones=0.02..0.5", "positives=0.05..0.95", "spread=0.0..3.0"),
        max_size=3000,
    ),
    "maxcut": Generator(
        _graph, ("density=0.02..1.0 log", "negative=0.0..1.0", "largest=1..100 log"), max_size=3000
    ),
    "mis": Generator(_graph, ("density=0.005..1.0 log",), max_size=3000),
}
