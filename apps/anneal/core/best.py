"""The lowest states that a worker has seen."""

import math

import numpy as np

from .model import Floats, Model, Spins


class BestStates:
    """At most `kept` states, lowest first, with energies that the model itself has computed."""

    def __init__(self, model: Model, kept: int, distinct: bool = False) -> None:
        self._model, self._kept, self._distinct = model, kept, distinct
        self._states: list[Spins] = [np.empty((0, model.size), np.int8)]
        self._energies: list[Floats] = [np.empty(0)]
        self._unsorted = 0
        self.count = 0
        """How many states have been added."""
        self.lowest = math.inf

    def add(self, states: Spins, energies: Floats | None = None) -> None:
        energies = self._model.energies(states) if energies is None else energies
        self._states.append(states.copy())
        self._energies.append(energies)
        self.lowest = min(self.lowest, float(energies.min(initial=math.inf)))
        self.count += len(states)
        self._unsorted += len(states)
        if self._unsorted >= self._kept:
            self._sort()

    @property
    def states(self) -> Spins:
        self._sort()
        return self._states[0]

    @property
    def energies(self) -> Floats:
        self._sort()
        return self._energies[0]

    def _sort(self) -> None:
        if not self._unsorted:
            return
        states, energies = np.concatenate(self._states), np.concatenate(self._energies)
        order = np.argsort(energies, kind="stable")
        if self._distinct:
            order = np.array(list({states[row].tobytes(): row for row in order}.values()))
        lowest = order[: self._kept]
        self._states, self._energies, self._unsorted = [states[lowest]], [energies[lowest]], 0
