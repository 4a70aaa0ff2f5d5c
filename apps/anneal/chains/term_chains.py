"""Metropolis chains on a polynomial.

Each chain keeps every variable's gap, the cost of flipping it, so that a refused move costs
almost nothing. Coefficients are whole multiples of a tiny unit, so that the gaps never drift.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pebblpy.compiled import Words, kernel

from ..core.model import Floats, Spins
from ..core.polynomial import Indices, Polynomial, Starts
from ..core.xorshift import advance, seed, uniform

WEIGHT_BITS = 60
"""The weights of all terms come to less than 2 to this power."""
NEVER = 37.0
"""So many temperatures uphill, a move is less likely than the smallest random number."""
ONE_ZERO = 1 << 32
"""A binary term's tally has this for each variable at 0, plus that variable's number."""
TYPICAL_ACCEPTANCE = 0.2

_inlined = kernel(allocates=False, forceinline=True, error_model="numpy")


class _Terms(NamedTuple):
    starts: Starts
    variables: Indices
    weights: Words
    variable_starts: Starts
    terms: Indices
    binary: bool


class _Chain(NamedTuple):
    state: Spins
    gaps: Words
    tallies: Words
    """For a term of spins, its value. For one of bits, see `ONE_ZERO`."""


class TermChains:
    def __init__(self, model: Polynomial, count: int, rng: np.random.Generator) -> None:
        self.count = count
        self._model, self._rng = model, rng
        exponent = math.frexp(np.abs(model.coefficients).sum())[1] - WEIGHT_BITS
        self._unit = max(math.ldexp(1.0, exponent), math.ulp(0.0))
        weights = np.rint(model.coefficients / self._unit).astype(np.int64)
        self._terms = (model.starts, model.variables, weights, *model.incidence, model.binary)

        self._states = np.empty((count, model.size), np.int8)
        self._gaps = np.empty((count, model.size), np.int64)
        self._tallies = np.empty((count, len(weights)), np.int64)
        self._energies = np.empty(count, np.int64)
        self._chains = self._states, self._gaps, self._tallies, self._energies

        degrees = np.diff(model.starts).astype(np.float64)
        updates = 2 * degrees.sum() if model.binary else degrees @ (degrees + 2)
        self.work = count * (4 * model.size + TYPICAL_ACCEPTANCE * float(updates))
        """About the nanoseconds of one sweep of all the chains."""
        self.randomise()

    def randomise(self) -> None:
        self._states[:] = self._model.random_states(self.count, self._rng)
        _recount(self._terms, *self._chains)

    def sweep(self, temperatures: Floats) -> None:
        """One sweep for each row, which has a temperature for each chain."""
        in_units = np.ascontiguousarray(temperatures, np.float64) / self._unit
        _sweep(self._terms, *self._chains, in_units, seed(self._rng))

    def energies(self) -> Floats:
        return self._energies * self._unit + self._model.offset

    def states(self) -> Spins:
        return self._states.copy()

    def gaps(self) -> Floats:
        """The cost of flipping each variable in the first chain."""
        gaps: Floats = self._gaps[0] * self._unit
        return gaps


@kernel(allocates=False)
def _recount(arrays: Any, states: Spins, gaps: Words, tallies: Words, energies: Words) -> None:
    model = _Terms(*arrays)
    for index in range(len(states)):
        chain = _Chain(states[index], gaps[index], tallies[index])
        chain.gaps[:] = energies[index] = 0
        for term in range(len(model.weights)):
            energies[index] += _count_term(model, chain, term)


@_inlined
def _count_term(model: _Terms, chain: _Chain, term: int) -> int:
    """Set a term's tally, add its share to the gaps, and return its value."""
    weight, zeros = int(model.weights[term]), 0
    for variable in model.variables[model.starts[term] : model.starts[term + 1]]:
        zeros += (chain.state[variable] < 0) * (ONE_ZERO + np.int64(variable))
        if not model.binary:
            weight *= int(chain.state[variable])
    chain.tallies[term] = zeros if model.binary else weight
    if not model.binary:
        _shift_gaps(model, chain, term, -2 * weight)
    elif not zeros:
        _shift_gaps(model, chain, term, -weight)
    elif zeros < 2 * ONE_ZERO:
        chain.gaps[zeros - ONE_ZERO] += weight
    return 0 if model.binary and zeros else weight


@kernel(allocates=False, error_model="numpy")
def _sweep(
    arrays: Any,
    states: Spins,
    gaps: Words,
    tallies: Words,
    energies: Words,
    temperatures: Floats,
    random: int,
) -> None:
    model = _Terms(*arrays)
    for index in range(len(states)):
        chain = _Chain(states[index], gaps[index], tallies[index])
        for temperature in temperatures[:, index]:
            coldness, reach = 1 / temperature, NEVER * temperature
            for variable in range(len(chain.state)):
                gap = chain.gaps[variable]
                if gap >= reach:
                    continue
                random = advance(random)
                if gap < 0 or _climbs(gap * coldness, uniform(random)):
                    if model.binary:
                        _flip_bit(model, chain, variable)
                    else:
                        _flip_spin(model, chain, variable)
                    chain.state[variable] = -chain.state[variable]
                    chain.gaps[variable] = -gap
                    energies[index] += gap


@_inlined
def _climbs(height: float, chance: float) -> bool:
    """Metropolis's test. A chain that took every level move could go round in a circle."""
    if height == 0:
        return chance < 0.5
    series = 1 + height * (1 + height * (1 / 2 + height * (1 / 6)))  # spares most calls of exp
    return chance * series < 1 and chance < math.exp(-height)


@_inlined
def _flip_spin(model: _Terms, chain: _Chain, variable: int) -> None:
    for term in _terms_of(model, variable):
        chain.tallies[term] = value = -chain.tallies[term]
        _shift_gaps(model, chain, term, -4 * value)


@_inlined
def _flip_bit(model: _Terms, chain: _Chain, variable: int) -> None:
    """A term bears on other variables' gaps only while at most one of them is 0."""
    rising = -np.int64(chain.state[variable])
    own = ONE_ZERO + variable
    own_before, own_after = own * (rising > 0), own * (rising < 0)
    for term in _terms_of(model, variable):
        others = chain.tallies[term] - own_before
        chain.tallies[term] = others + own_after
        if others < 2 * ONE_ZERO:
            if others:
                chain.gaps[np.uint32(others)] += rising * model.weights[term]
            else:
                _shift_gaps(model, chain, term, -rising * model.weights[term])


@kernel(inline="always")  # a call could not return a view without counting references
def _terms_of(model: _Terms, variable: int) -> Indices:
    return model.terms[model.variable_starts[variable] : model.variable_starts[variable + 1]]


@_inlined
def _shift_gaps(model: _Terms, chain: _Chain, term: int, amount: int) -> None:
    for place in range(np.uint64(model.starts[term]), np.uint64(model.starts[term + 1])):
        chain.gaps[model.variables[place]] += amount
