"""Forecasts of the time left. They run in simulated time, so that no test depends on the load."""

import math
import threading
from random import Random
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.forecast.outlook import Mark, Outlook, Sounding
from pebblpy.forecast.probe import Probe
from pebblpy.forecast.sampling import Pick, thin
from pebblpy.search.choice import explorer_for
from pebblpy.search.repository import Repository

from .compiled_problems import Subset
from .problems import DividedTree, Endless, Knapsack, RandomTree


class Budget(pebblpy.Problem):
    """A lopsided tree. Each child spends some of a budget, and the only solution is known."""

    def __init__(self, budget, costs=(1, 2, 4)):
        self.budget, self.costs = budget, costs

    def initial_solutions(self):
        yield self.budget, None

    def root(self):
        return 0

    def bound(self, spent):
        return spent

    def solutions(self, spent):
        return ()

    def branch(self, spent):
        return [spent + cost for cost in self.costs]


class Spine(Budget):
    """All the subsets of n items, listed so that the largest subtrees end a long spine."""

    def root(self):
        return 0, self.budget

    def bound(self, node):
        return 0

    def branch(self, node):
        first, free = node
        return [(0, first), (first + 1, free)][: min(free - first, 2)]


class FullTree(Budget):
    def bound(self, depth):
        return 0

    def branch(self, depth):
        return [depth + 1] * 2 * (depth < self.budget)


class SolvedAtLeaves(Budget):
    """Breadth-first, nothing is pruned before the last level."""

    def initial_solutions(self):
        return ()

    def root(self):
        return 0, 0

    def bound(self, node):
        return node[1]

    def solutions(self, node):
        return [(node[1], None)] * (node[0] == self.budget)

    def branch(self, node):
        depth, spent = node
        return [(depth + 1, spent + cost) for cost in self.costs if depth < self.budget]


class Stalling(Budget):
    """Deep in the tree, the bound stands still at every other level."""

    def root(self):
        return 0, 0

    def bound(self, node):
        return node[1]

    def branch(self, node):
        depth, spent = node
        costs = (0, 0) if depth >= 6 and depth % 2 == 0 else self.costs
        return [(depth + 1, spent + cost) for cost in costs]


class Spoiling(Budget):
    """It breaks the rule that methods change no node, which a search alone would forgive."""

    def root(self):
        return [0]

    def bound(self, node):
        return node[0]

    def branch(self, node):
        return [[spent] for spent in super().branch(node.pop())]


class Opaque(Budget):
    """Its nodes cannot be encoded."""

    def pack(self, node):
        return object()


class Remembering(Budget):
    """It skips a state that it has met before, so it must not meet any in a probe."""

    def __init__(self, budget):
        super().__init__(budget, costs=(1, 17, 40))
        self.met = {"states": set()}

    def branch(self, spent):
        fresh = set(super().branch(spent)) - self.met["states"]
        self.met["states"] |= fresh
        return sorted(fresh)


class Locking(Budget):
    """It exchanges data, but cannot be copied."""

    def root(self):
        self.lock = threading.Lock()
        return 0

    def exchange(self, received):
        return None


class Unpackable(Budget):
    def unpack(self, data):
        raise KeyError(data)


def watched(problem, ranks=1, node_seconds=1e-4, **keywords):
    moments = []
    machine = pebblpy.Machine(ranks, node_seconds)
    return pebblpy.simulate(problem, machine, progress=moments.append, **keywords), moments


def assert_foreseen(result, moments, share):
    moment = next(moment for moment in moments if moment.nodes >= share * result.nodes)
    forecast, left = moment.forecast, result.seconds - moment.seconds
    assert forecast.low < left < forecast.high
    assert left / 2 < forecast.seconds_left < 2 * left
    assert forecast.share_done == pytest.approx(moment.nodes / result.nodes, rel=0.6)


def probed(problem, cutoff, width, seed=0):
    repository = Repository(problem, pebblpy.Options(cutoff=cutoff))
    explorer = explorer_for(problem, repository, "depth")
    explorer.add_root()
    probe = Probe([Pick(*node) for node in explorer.take_all()], width, repository.cutoff)
    return sum(probe.steps(explorer, Random(seed), 50)), probe.nodes


@pytest.mark.parametrize("order", ["best", "depth", "breadth", "dive"])
def test_a_forecast_holds_in_every_order_and_costs_its_share(order):
    result, moments = watched(Budget(17), node_seconds=2e-4, order=order, forecast_share=0.05)
    assert_foreseen(result, moments, 0.2)
    assert 0 < result.statistics.ranks[0].forecasting < 0.06 * result.seconds
    assert moments[-1].forecast is None


def test_a_breadth_first_forecast_does_not_count_on_deep_solutions():
    result, moments = watched(
        SolvedAtLeaves(10), node_seconds=2e-4, order="breadth", forecast_share=0.1
    )
    forecast = next(moment.forecast for moment in moments if moment.nodes > result.nodes / 4)
    assert 0.05 < forecast.share_done < 0.4


@pytest.mark.parametrize(("ranks", "cluster_size"), [(3, 64), (8, 4)])
def test_a_forecast_counts_the_nodes_of_every_rank(ranks, cluster_size):
    assert_foreseen(*watched(Budget(17), ranks, 3e-4 * ranks, cluster_size=cluster_size), 0.3)


@pytest.mark.parametrize("kind", [Budget, Opaque])
def test_nodes_too_slow_to_probe_are_replayed(kind):
    result, moments = watched(kind(9, costs=(1, 1.7)), node_seconds=1.0)
    assert_foreseen(result, moments, 0.3)
    assert result.statistics.ranks[0].forecasting < 0.02 * result.seconds


def test_a_replay_goes_on_when_bounds_begin_to_stall():
    result, moments = watched(Stalling(10, costs=(1, 1.7)), node_seconds=1.0, order="breadth")
    forecasts = [moment.forecast for moment in moments if 20 < moment.nodes < result.nodes]
    assert all(forecasts)
    assert forecasts[-1].share_done > 0.9


def test_a_resumed_search_counts_the_earlier_runs(tmp_path):
    pebblpy.solve(Budget(17), order="depth", node_limit=10_000, checkpoint=tmp_path)
    result, moments = watched(
        Budget(17), 2, 5e-4, order="depth", checkpoint=tmp_path, forecast_share=0.2
    )
    assert result.resumed_nodes == 10_000
    assert_foreseen(result, moments, 0.7)


@pytest.mark.parametrize(
    ("problem", "keywords"),
    [
        (Knapsack(24, seed=0, spread=1000), {}),
        (Knapsack(24, seed=0, spread=1000), {"gap": 0.001}),
        (Knapsack(24, seed=0, spread=1000), {"order": "depth"}),
        (Subset(18, 5, seed=1), {"best": 200}),
        (Subset(18, 5, seed=1), {"within_abs": 2, "order": "best"}),
        (Spoiling(10), {}),
    ],
)
def test_probes_change_nothing_in_the_search(problem, keywords):
    result, _ = watched(problem, node_seconds=5e-3, forecast_share=0.5, **keywords)
    unwatched = pebblpy.solve(problem, **keywords)
    assert result.to_dict() | {"seconds": 0} == unwatched.to_dict() | {"seconds": 0}
    assert result.statistics.ranks[0].forecasting > 0


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 20), st.sampled_from([0, 3000]))
def test_sampling_upsets_no_protocol(seed, ranks, padding):
    problem = DividedTree(300, seed, padding=padding)
    keywords = {"cutoff": 5, "cluster_size": 6, "forecast_share": 0.5, "seed": seed}
    result, _ = watched(problem, ranks, 0.02, **keywords)
    unwatched = pebblpy.solve(problem, cutoff=5)
    assert (result.solutions, result.nodes) == (unwatched.solutions, unwatched.nodes)


@pytest.mark.parametrize(("kind", "size"), [(Remembering, 3000), (Locking, 12), (Unpackable, 12)])
def test_a_problem_that_probes_do_not_suit_is_searched_as_without_them(kind, size):
    result, _ = watched(kind(size), node_seconds=5e-3, forecast_share=0.5)
    assert (result.status, result.nodes) == ("optimal", pebblpy.solve(kind(size)).nodes)


def test_a_long_stack_is_skimmed_without_bias(monkeypatch):
    monkeypatch.setattr("pebblpy.forecast.gathering.MOST_WEIGHED", 200)
    result, moments = watched(Budget(1, costs=[1] * 6000), node_seconds=1e-3, order="depth")
    assert_foreseen(result, moments, 0.3)


def test_there_is_no_forecast_without_a_callback_or_a_share():
    for keywords in ({}, {"progress": print, "forecast_share": 0}):
        result = pebblpy.simulate(Budget(12), pebblpy.Machine(1, 1e-3), **keywords)
        assert not any(moment.forecast for moment in result.statistics.history)


@pytest.mark.parametrize(("value", "by_luck"), [(10**14, True), (1000, False)])
def test_a_near_miss_of_the_bound_is_expected_to_close_by_luck(value, by_luck):
    outlook, now = Outlook(), Mark(seconds=1, nodes=1000, cutoff=value, bound=value - 9)
    outlook.note(now._replace(seconds=0, nodes=0))
    outlook.probed.append(Sounding(now, left=1e12, hoped_left=1e12, error=0.1))
    seconds = outlook.forecast(now, whole_values=True).seconds_left
    assert seconds == pytest.approx(9 if by_luck else 1e9)


def test_an_endless_search_is_promised_no_end():
    _, moments = watched(Endless(), time_limit=1, order="depth", forecast_share=0.3)
    assert all(not m.forecast or m.forecast.seconds_left > 1e9 for m in moments)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.booleans())
def test_a_probe_wide_enough_counts_the_tree_exactly(seed, compiled):
    problem = Subset(9, 4, seed) if compiled else RandomTree(80, seed)
    nodes = pebblpy.solve(problem, cutoff=1).nodes
    assert probed(problem, 1, width=1000) == (nodes, nodes)


def test_a_narrow_probe_finds_the_end_of_a_spine():
    costs, estimates = zip(*(probed(Spine(24), 1, 32, seed) for seed in range(7)), strict=True)
    assert max(costs) < 10_000
    assert 0.5 < median(estimates) / (1.5 * 2**24) < 2


@pytest.mark.parametrize("seed", range(3))
def test_a_probe_narrower_than_the_tree_is_deep_keeps_the_shallow_nodes(seed):
    _, estimate = probed(FullTree(40), cutoff=1, width=16, seed=seed)
    assert 1 / 3 < estimate / 2**41 < 3


def test_thinning_keeps_sums_on_average_and_the_rare_good_bound_always():
    random = Random(0)
    picks = [Pick(5 + random.random(), 3, n, 1 + n % 4, n % 5) for n in range(60)]
    picks += [Pick(-math.inf, 0, 60)]
    samples = [thin(picks, 8, random) for _ in range(500)]
    assert all(len(sample) <= 8 and sample[0].node == 60 for sample in samples)
    mean = sum(pick.weight * pick.node for sample in samples for pick in sample) / len(samples)
    assert mean == pytest.approx(sum(pick.weight * pick.node for pick in picks), rel=0.03)


def test_random_dives_follow_the_tree_to_its_leaves():
    dives = pebblpy.random_dives(Budget(6, costs=(2, 3)), 30, math.inf, start=[(6, None)])
    assert {tuple(dive) for dive in dives} == {(2, 2, 0), (2, 2, 2, 0)}
    assert pebblpy.random_dives(Endless(), 1, time_limit=0) == []


MET = set()


class RememberingGlobally(Remembering):
    def branch(self, spent):
        fresh = set(Budget.branch(self, spent)) - MET
        MET.update(fresh)
        return sorted(fresh)


class RememberingUncopied(Remembering):
    def __init__(self, budget):
        super().__init__(budget)
        self.handle = lambda: None


@pytest.mark.parametrize("kind", [RememberingGlobally, RememberingUncopied])
def test_no_probe_is_made_where_a_problem_remembers_nodes_in_shared_data(kind):
    MET.clear()
    result, _ = watched(kind(5000), order="breadth", forecast_share=0.2)
    assert result.nodes == pebblpy.solve(Remembering(5000), order="breadth").nodes
