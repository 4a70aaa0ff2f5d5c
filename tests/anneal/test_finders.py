import itertools
import pickle
import sys
import threading
from collections import Counter

import dimod
import numpy as np
import pytest

import pebblpy
from pebblpy import InputError
from pebblpy.apps.anneal.core.model import Ising
from pebblpy.apps.anneal.core.polynomial import Polynomial
from pebblpy.apps.anneal.finders.aided import with_finder
from pebblpy.apps.anneal.finders.finder import Encoding, Finder
from pebblpy.fingerprint.problem import Fingerprint
from tests.support import run


class Guess(pebblpy.Problem):
    """Minimise the bits that differ from a secret. The search tries the worst string first."""

    order = "depth"

    def __init__(self, size=24):
        self.secret = tuple(index % 3 % 2 for index in range(size))

    def root(self):
        return ()

    def bound(self, node):
        return 0

    def errors(self, bits):
        return sum(bit != wanted for bit, wanted in zip(bits, self.secret, strict=True))

    def solutions(self, node):
        if len(node) == len(self.secret):
            yield self.errors(node), node

    def branch(self, node):
        if len(node) < len(self.secret):
            yield (*node, 1 - self.secret[len(node)])
            yield (*node, self.secret[len(node)])

    def encode(self):
        return self.model_after(())

    def model_after(self, node):
        free = range(len(node), len(self.secret))

        def decode(sample):
            bits = (*node, *(sample[index] for index in free))
            return self.errors(bits), bits

        return dimod.BQM({i: 1 - 2 * self.secret[i] for i in free}, {}, 0, "BINARY"), decode


class Service(dimod.Sampler):
    """Stands for anyone's sampler. It sets each bit by the sign of its bias."""

    parameters = properties = {}  # noqa: RUF012

    def __init__(self, before=lambda: None, paid=False):
        self.before, self.paid, self.calls = before, paid, 0

    def sample(self, bqm):
        self.calls += 1
        self.before()
        return dimod.SampleSet.from_samples_bqm({v: int(b < 0) for v, b in bqm.linear.items()}, bqm)


def refuse():
    raise ConnectionError("no route")


@pytest.mark.parametrize("method", ["sa", Service()])
def test_a_sampler_runs_before_the_search(method):
    result = pebblpy.solve(with_finder(Guess(), method), node_limit=1)
    assert result.solutions[0] == (0, Guess().secret)


def test_a_late_answer_reaches_the_running_search():
    branched = threading.Event()

    class Signalling(Guess):
        def branch(self, node):
            branched.set()
            return super().branch(node)

    service = Service(branched.wait)
    result = pebblpy.solve(with_finder(Signalling(60), service), time_limit=60)
    assert (result.status, result.value) == ("optimal", 0)
    assert result.nodes > 0


def test_a_failure_gives_one_warning_and_the_search_goes_on(caplog):
    service = Service(refuse)
    result = pebblpy.simulate(with_finder(Guess(8), service), pebblpy.Machine(4, 1e-3))
    assert (result.status, result.value, service.calls) == ("optimal", 0, 1)
    assert [record.getMessage() for record in caplog.records] == [
        "The search goes on without its sampler: ConnectionError: no route"
    ]


def test_a_sampler_that_hangs_delays_neither_the_search_nor_the_exit():
    script = (
        "import threading, pebblpy, tests.anneal.test_finders as t;"
        "problem = t.with_finder(t.Guess(8), t.Service(threading.Event().wait));"
        "print(pebblpy.solve(problem).status)"
    )
    assert run(sys.executable, "-c", script, timeout=60).stdout == "optimal\n"


def test_waiting_for_a_sampler_hands_the_turn_back():
    released = threading.Event()
    steps = with_finder(Guess(), Service(released.wait)).heuristic(0)
    assert all(isinstance(step, pebblpy.Pause) for step in itertools.islice(steps, 5))
    released.set()


@pytest.mark.parametrize(("paid", "callers"), [(True, {0}), (False, {0, 1, 2})])
def test_only_rank_0_calls_a_paid_sampler(paid, callers):
    finder, ranks = Finder(Service(paid=paid)), Counter()

    def encodings(_):
        ranks[pebblpy.context().rank] += 1
        yield Encoding(Guess().encode()[0], lambda _: None)

    class Counted(Guess):
        def heuristic(self, seed):
            return finder.beside_search(encodings, seed)

    pebblpy.simulate(Counted(9), pebblpy.Machine(3, 1e-3))
    assert set(ranks) == callers


def test_a_launched_rank_pays_for_nothing_in_a_search_of_its_own(monkeypatch):
    monkeypatch.setattr(pebblpy, "launcher_rank", lambda: 1)
    service = Service(paid=True)
    assert pebblpy.solve(with_finder(Guess(6), service)).value == service.calls == 0


def test_a_node_is_sampled_too():
    class Local(Guess):
        def encode(self):
            return super().encode()[0], lambda _: None

        def encode_node(self, node):
            return self.model_after(node)

    problem = with_finder(Local(), "sa")
    list(problem.branch((1, 1)))
    found = next(filter(None, problem.heuristic(0)))
    assert found == (1, (1, 1, *problem.secret[2:]))


def test_the_problems_own_heuristics_still_run():
    class Helped(Guess):
        def initial_solutions(self):
            yield 5, "first"

        def heuristic(self, seed):
            yield 4, "second"

    problem = with_finder(Helped(), "sa")
    assert [value for value, _ in problem.initial_solutions()] == [5, 0]
    found = itertools.islice(filter(None, problem.heuristic(0)), 2)
    assert [value for value, _ in found] == [4, 0]


def test_a_checkpoint_suits_any_sampler_or_none(tmp_path):
    aided = [with_finder(Guess(), method) for method in ("sa", Service(refuse), "none")]
    plain = Fingerprint(Guess()).for_checkpoint()
    assert all(Fingerprint(each).for_checkpoint() == plain for each in aided)
    first = pebblpy.solve(Guess(), node_limit=50, checkpoint=tmp_path)
    second = pebblpy.solve(pickle.loads(pickle.dumps(aided[0])), checkpoint=tmp_path)
    assert (second.resumed_nodes, second.value) == (first.nodes, 0)


TERMS = dimod.BinaryPolynomial({(0, 1, 2): 1, (0,): -2, (1,): 2}, "SPIN")
PAIRS = dimod.BQM({0: -2, 1: 2, 2: 0}, {(1, 2): 1}, 0, "SPIN")


@pytest.mark.parametrize("method", ["sa", dimod.ExactSolver()])
@pytest.mark.parametrize(
    "model", [TERMS, PAIRS, Polynomial.from_dimod(TERMS, range(3)), Ising.from_bqm(PAIRS, range(3))]
)
def test_every_form_of_model_suits_every_sampler(method, model):
    encoding = Encoding(model, lambda sample: (0, [sample[index] for index in range(3)]))
    assert next(Finder(method).before_search(lambda _: iter([encoding]))) == (0, [1, -1, 1])


def test_runs_repeat_and_end_with_their_patience():
    model = dimod.generators.ran_r(1, 30, seed=0)
    encoding = Encoding(model, lambda sample: (model.energy(sample), sample))

    def found(seed):
        return [*filter(None, Finder("sa").beside_search(lambda _: iter([encoding] * 2), seed, 1))]

    assert found(1) == found(1) != found(2)
    tried = []
    fruitless = itertools.repeat(Encoding(Ising.from_bqm(PAIRS, range(3)), tried.append))
    assert not any(Finder("sa").beside_search(lambda _: fruitless, 0, patience=3))
    assert np.array_equal(tried, [[1, -1, 1]] * 3)


def test_mistakes_are_refused_before_the_search():
    with pytest.raises(InputError, match="must be one of"):
        with_finder(Guess(), "oven")
    with pytest.raises(InputError, match="dimod sampler"):
        with_finder(Guess(), 3)
    with pytest.raises(InputError, match=r"must define encode\(\)"):
        with_finder(pebblpy.BaseProblem(), "sa")
