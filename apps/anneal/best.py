"""The lowest states that a worker has seen."""

from collections.abc import Iterable

import numpy as np

from .model import Floats, Model, Spins


class BestStates:
    """At most `kept` states, lowest first, with energies that the model itself has computed."""

    def __init__(self, model: Model, kept: int) -> None:
        self._model = model
        self._kept = kept
        self.states: Spins = np.empty((0, model.size), np.int8)
        self.energies: Floats = np.empty(0)
        self.count = 0
        """How many states have been added."""

    @classmethod
    def merged(cls, model: Model, kept: int, parts: Iterable["BestStates"]) -> "BestStates":
        whole = cls(model, kept)
        for part in parts:
            whole._keep(part.states, part.energies)
        return whole

    def add(self, states: Spins) -> None:
        self._keep(states, self._model.energies(states))

    def _keep(self, states: Spins, energies: Floats) -> None:
        self.count += len(states)
        energies = np.concatenate([self.energies, energies])
        lowest = np.argsort(energies, kind="stable")[: self._kept]
        self.states = np.concatenate([self.states, states])[lowest]
        self.energies = energies[lowest]
