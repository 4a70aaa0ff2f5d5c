"""Parity equations: the model, its two-body gadget, and planted 3-regular 3-XORSAT (3R3X)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations, count

import dimod
import numpy as np

from pebblpy import InputError

from ..methods import takes_polynomials
from .formulation import Formulation, Sample

Bits = dict[int, int]
Clause = tuple[Hashable, ...]

MOST_PLANTED_BITS = 20_000


class Xorsat(Formulation[Bits]):
    """Violate the fewest clauses. A clause holds if the XOR of its bits is its parity.

    The bits are numbered from 1 to `size`, and a solution maps each to 0 or 1.
    """

    bound = 0.0

    def __init__(
        self,
        size: int,
        clauses: Iterable[Sequence[int]],
        parities: Iterable[int],
        planted: Bits | None = None,
    ) -> None:
        self.size = size
        self.clauses = [_without_pairs(clause) for clause in clauses]
        self.parities = [int(parity) for parity in parities]
        self.planted = planted
        if len(self.clauses) != len(self.parities) or not set(self.parities) <= {0, 1}:
            raise InputError("each clause needs one parity, 0 or 1")
        if not all(1 <= bit <= size for clause in self.clauses for bit in clause):
            raise InputError(f"the clauses' bits must be numbered from 1 to {size}")

    def model(self) -> dimod.BinaryPolynomial:
        """In spins. The energy is the number of violated clauses."""
        terms: dict[Clause, float] = defaultdict(float, {(): len(self.clauses) / 2})
        for clause, parity in zip(self.clauses, self.parities, strict=True):
            terms[clause] -= _product(clause, parity) / 2
        return dimod.BinaryPolynomial(terms, "SPIN")

    def gadget(self) -> dimod.BQM:
        """The same energy in two-body terms, once the extra spins are at their best.

        A clause of three takes one extra spin. A longer one is first cut into clauses of three.
        """
        model = dimod.BQM("SPIN")
        model.add_linear_from((bit, 0) for bit in range(1, self.size + 1))
        extra = count(self.size + 1)
        for clause, parity in zip(self.clauses, self.parities, strict=True):
            rest = list(clause)
            while len(rest) > 3:
                link = next(extra)
                _add_triple(model, (rest.pop(), rest.pop(), link), 1, next(extra))
                rest.append(link)
            if len(rest) == 3:
                _add_triple(model, tuple(rest), _product(clause, parity), next(extra))
            else:
                _add_short(model, clause, _product(clause, parity))
        return model

    def model_for(self, sampler: dimod.Sampler) -> "dimod.BQM | dimod.BinaryPolynomial":
        return self.model() if takes_polynomials(sampler) else self.gadget()

    def decode(self, sample: Sample) -> Bits:
        return {bit: int(sample.get(bit, -1) == 1) for bit in range(1, self.size + 1)}

    def check(self, solution: Bits) -> bool:
        return solution.keys() == set(range(1, self.size + 1)) and set(solution.values()) <= {0, 1}

    def score(self, solution: Bits) -> float:
        sums = (sum(solution[bit] for bit in clause) for clause in self.clauses)
        return float(sum(total % 2 != p for total, p in zip(sums, self.parities, strict=True)))


def planted_3r3x(size: int, seed: int | Sequence[int] | None = None) -> Xorsat:
    """`size` clauses on `size` bits, each bit in three, with one solution, which is random."""
    if not 4 <= size <= MOST_PLANTED_BITS:
        raise InputError(f"a 3R3X instance has from 4 to {MOST_PLANTED_BITS:,} bits, not {size}")
    rng = np.random.default_rng(seed)
    while True:
        clauses = np.sort(rng.permutation(3 * size).reshape(size, 3) // 3, axis=1)
        if np.diff(clauses).all() and _independent(clauses.tolist()):
            break
    bits = rng.integers(2, size=size)
    planted = dict(enumerate(bits.tolist(), start=1))
    return Xorsat(size, (clauses + 1).tolist(), bits[clauses].sum(axis=1) % 2, planted)


def _independent(clauses: list[list[int]]) -> bool:
    """Whether the equations have full rank over GF(2), by elimination on rows held as integers."""
    pivots: dict[int, int] = {}
    for clause in clauses:
        row = sum(1 << bit for bit in clause)
        while row.bit_length() in pivots:
            row ^= pivots[row.bit_length()]
        if row == 0:
            return False
        pivots[row.bit_length()] = row
    return True


def _without_pairs(clause: Sequence[int]) -> tuple[int, ...]:
    """A bit cancels itself."""
    return tuple(sorted(int(bit) for bit, times in Counter(clause).items() if times % 2))


def _product(clause: Clause, parity: int) -> int:
    """The product of a satisfied clause's spins. The bit 0 is the spin -1."""
    return -1 if (len(clause) - parity) % 2 else 1


def _add_triple(model: dimod.BQM, spins: Clause, product: int, extra: int) -> None:
    """Half the published gadget, plus 2: its minimum is 0 if the product is right, or else 1."""
    model.offset += 2
    model.add_linear_from([*((spin, -product / 2) for spin in spins), (extra, -product)])
    model.add_quadratic_from((u, v, 0.5) for u, v in combinations(spins, 2))
    model.add_quadratic_from((spin, extra, 1.0) for spin in spins)


def _add_short(model: dimod.BQM, spins: Clause, product: int) -> None:
    model.offset += 0.5
    if len(spins) == 2:
        model.add_quadratic(*spins, -product / 2)
    elif spins:
        model.add_linear(*spins, -product / 2)
    else:
        model.offset -= product / 2
