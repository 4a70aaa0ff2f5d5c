"""Formulas in conjunctive normal form, and their DIMACS files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError
from pebblpy.files import LARGEST_INSTANCE, PathLike, count_lines, read_text
from pebblpy.input_memory import require_memory

MAX_VARIABLES = 100_000_000

HEADER = re.compile(r"^[ \t]*p[ \t]+cnf[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*$", re.I | re.M | re.A)
COMMENT = re.compile(r"^[ \t]*c.*", re.I | re.M)
TRAILER = re.compile(r"^[ \t]*%", re.M)
NOT_A_LITERAL = re.compile(r"(?<!\S)(?!-?\d{1,18}(?!\S))\S+", re.A)


@dataclass(frozen=True)
class Formula:
    variables: int
    literals: NDArray[np.int64]
    """As in the file: variables count from 1, negative when negated, and 0 ends a clause."""

    @classmethod
    def from_clauses(cls, clauses: Iterable[Iterable[int]]) -> "Formula":
        literals = np.array([each for clause in clauses for each in (*clause, 0)], np.int64)
        return cls(int(np.abs(literals).max(initial=0)), literals)

    def __len__(self) -> int:
        return int((self.literals == 0).sum())

    def clauses(self) -> Iterator[list[int]]:
        for before, end in pairwise([-1, *np.flatnonzero(self.literals == 0)]):
            yield self.literals[before + 1 : end].tolist()

    def to_dimacs(self) -> str:
        lines = (" ".join(map(str, [*clause, 0])) for clause in self.clauses())
        return "\n".join([f"p cnf {self.variables} {len(self)}", *lines, ""])


def random_formula(variables: int, ratio: float, seed: int, width: int = 3) -> Formula:
    """Uniform random k-SAT, with `ratio` clauses for each variable."""
    if variables < width:
        raise InputError(f"a clause of {width} needs at least as many variables")
    random = np.random.default_rng(seed)
    chosen = np.zeros((round(variables * ratio), width), np.int64)
    while (repeats := (np.diff(np.sort(chosen)) == 0).any(axis=1)).any():
        chosen[repeats] = random.integers(variables, size=(repeats.sum(), width))
    signed = (chosen + 1) * random.choice([-1, 1], chosen.shape)
    return Formula(variables, np.pad(signed, ((0, 0), (0, 1))).ravel())


def read_dimacs(path: PathLike) -> Formula:
    """Clauses may span or share lines. What follows a ``%`` line, as in SATLIB, is ignored."""
    # Comments have any encoding.
    text = read_text(path, "latin-1", most=LARGEST_INSTANCE).removeprefix("\xef\xbb\xbf")
    require_memory(path, 12 * len(text) + 50 * count_lines(text))
    text = COMMENT.sub("", text)

    def fault(position: int, cause: str) -> InputError:
        return InputError(f"{path}, line {text.count(chr(10), 0, position) + 1}: {cause}")

    start = len(text) - len(text.lstrip())
    if not (header := HEADER.match(text, text.rfind("\n", 0, start) + 1)):
        raise fault(start, "expected the header, such as 'p cnf 20 91'")
    variables, clauses = int(header[1]), int(header[2])
    if variables > MAX_VARIABLES:
        raise fault(start, f"the limit is {MAX_VARIABLES:,} variables")
    end = trailer.start() if (trailer := TRAILER.search(text)) else len(text)
    if word := NOT_A_LITERAL.search(text, header.end(), end):
        raise fault(word.start(), f"{word[0][:40]!r} is not a literal")
    body = text[header.end() : end].strip()
    literals = np.fromstring(body, np.int64, sep=" ")
    if (largest := np.abs(literals).max(initial=0)) > variables:
        word = re.compile(rf"\b0*{largest}\b").search(text, header.end())
        assert word
        raise fault(word.start(), f"variable {largest}, but the header says there are {variables}")
    if len(literals) and literals[-1]:
        literals = np.append(literals, 0)
    if len(formula := Formula(variables, literals)) != clauses:
        raise fault(start, f"the header says {clauses} clauses, but there are {len(formula)}")
    return formula
