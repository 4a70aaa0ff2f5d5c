"""The parallel protocol, in the simulator."""

import itertools
from collections import Counter
from unittest.mock import patch

import pytest

import pebblpy
from pebblpy.parallel.layout import Layout
from pebblpy.parallel.termination import Sweep, Tally, drain
from pebblpy.transport.simulator import SimulationError

from .compiled_problems import Subset
from .problems import DividedTree, Endless, Knapsack, RandomTree, expected_values, values
from .scenarios import check_scenario, drain_without_confirming


def simulate(problem, ranks, **options):
    return pebblpy.simulate(problem, pebblpy.Machine(ranks, node_seconds=0.005), **options)


@pytest.mark.parametrize("first_seed", range(0, 300, 100))
def test_seeded_runs_match_the_serial_search(first_seed):
    for seed in range(first_seed, first_seed + 100):
        check_scenario(seed)


def test_the_seeded_runs_catch_a_missing_confirming_sweep():
    with (
        patch("pebblpy.parallel.leader.drain", drain_without_confirming),
        pytest.raises((AssertionError, SimulationError)),
    ):
        for seed in range(100):
            check_scenario(seed)


def test_a_tally_that_balances_by_chance_is_not_trusted():
    sweeps = drain()
    next(sweeps)
    for sent, received in [(5, 5), (7, 6), (7, 6), (7, 7)]:
        assert isinstance(sweeps.send(Tally(sent, received, 0, 0)), Sweep)
    with pytest.raises(StopIteration):
        sweeps.send(Tally(7, 7, 0, 0))


@pytest.mark.parametrize(("ranks", "size"), [(1, 64), (5, 1), (7, 3), (64, 64), (6144, 64)])
def test_the_layout_is_one_tree_over_all_ranks(ranks, size):
    layout = Layout(ranks, size)
    links = [(rank, child) for rank in range(ranks) for child in layout.children(rank)]
    assert sorted(child for _, child in links) == list(range(1, ranks))
    assert all(layout.parent(child) == rank < child for rank, child in links)
    assert max(Counter(map(layout.hub_of, range(ranks))).values()) <= size


def test_hubs_work_only_in_small_clusters():
    for ranks, role in [(4, "working hub"), (40, "hub")]:
        hub = simulate(Endless(), ranks, time_limit=0.3).statistics.ranks[0]
        assert (hub.role, hub.nodes > 0) == (role, role == "working hub")


def test_every_mechanism_moves_work_and_every_rank_gets_some():
    problem = DividedTree(3000, seed=1, feasible=0)
    problem.bounds = [node / 1000 - 50 for node in range(3000)]
    statistics = simulate(problem, 24, cluster_size=4).statistics
    mechanisms = {
        "crossover",
        "release",
        "scatter",
        "pullback",
        "quantity",
        "quality",
        "rendezvous",
    }
    assert statistics.transfers.keys() == mechanisms
    assert all(rank.nodes > 3000 / 24 / 2 for rank in statistics.ranks)


@pytest.mark.parametrize(
    "disabled", ["worker.Worker._release", "hub.Hub._pull_back", "rendezvous.Rendezvous.pair_up"]
)
def test_work_spreads_even_with_one_mechanism_out(disabled):
    with patch(f"pebblpy.parallel.{disabled}", return_value=[]):
        ranks = simulate(Endless(), 8, cluster_size=4, time_limit=2).statistics.ranks
    assert all(rank.nodes for rank in ranks)


def test_clusters_get_no_work_without_scattering_and_rendezvous():
    with (
        patch("pebblpy.parallel.worker.SCATTER_RATE", 0),
        patch("pebblpy.parallel.rendezvous.Rendezvous.pair_up"),
    ):
        ranks = simulate(Endless(), 8, cluster_size=4, time_limit=1).statistics.ranks
    assert [rank.nodes > 0 for rank in ranks] == [True] * 4 + [False] * 4


def test_a_seed_replays_a_run():
    first, again, other = (simulate(Knapsack(14, 1), 9, best=20, seed=s) for s in (1, 1, 2))
    assert first == again
    assert first.seconds != other.seconds


def test_each_rank_accounts_for_its_time():
    result = simulate(Endless(), 20, time_limit=1)
    for rank in result.statistics.ranks:
        assert rank.busy + rank.idle + rank.messaging == pytest.approx(result.seconds, rel=0.05)
    assert result.statistics.busy_share > 0.8


@pytest.mark.parametrize("order", ["best", "depth"])
def test_a_compiled_problem_keeps_its_answer_when_nodes_leave_its_stack(order):
    problem = Subset(16, 4, seed=2)
    result = simulate(problem, 12, cluster_size=4, best=30, order=order)
    assert values(result) == expected_values(problem, best=30)


def test_ramp_up_runs_until_the_problem_says_and_a_plain_problem_has_none():
    class Late(DividedTree):
        def crossover(self, open_nodes, speed_up):
            return open_nodes >= 50

    early = simulate(DividedTree(400, 1, feasible=0), 4).statistics.ramp_up_nodes
    assert 0 < early < simulate(Late(400, 1, feasible=0), 4).statistics.ramp_up_nodes
    assert simulate(RandomTree(400, 1, feasible=0), 4).statistics.ramp_up_nodes == 0


def test_by_default_ramp_up_lasts_only_while_it_pays():
    class Default(DividedTree):
        crossover = pebblpy.DivisibleProblem.crossover

        def pieces(self, node):
            return 50

    cheap, dear = (
        pebblpy.simulate(Default(400, 1, feasible=0), pebblpy.Machine(20, cost)).statistics
        for cost in (1e-5, 1.0)
    )
    assert cheap.ramp_up_nodes == 1 < dear.ramp_up_nodes


def test_limits_hold_during_ramp_up():
    class Never(DividedTree):
        def crossover(self, open_nodes, speed_up):
            return False

    result = simulate(Never(400, 1, feasible=0), 4, node_limit=9)
    assert (result.status, result.nodes, result.statistics.ramp_up_nodes) == ("node_limit", 9, 9)
    assert simulate(Never(400, 1, feasible=0), 4, time_limit=0.05).seconds < 0.06


def test_ranks_that_diverge_in_ramp_up_are_caught():
    class Diverging(DividedTree):
        def branch(self, node):
            return self.children[node][pebblpy.context().rank == 3 :]

    with pytest.raises(pebblpy.ProblemError, match="different nodes"):
        simulate(Diverging(400, 1, feasible=0), 5)


@pytest.mark.parametrize("seed", range(20))
def test_bounds_cut_short_by_the_deadline_do_not_break_ramp_up(seed, tmp_path):
    class Hurried(DividedTree):
        def crossover(self, open_nodes, speed_up):
            return False

        def bound(self, node):
            return self.bounds[node] if pebblpy.context().seconds_left else -100

    problem, machine = Hurried(300, seed), pebblpy.Machine(9, node_seconds=1e-4, latency=1e-3)
    options = {"best": 20, "checkpoint": tmp_path, "cluster_size": 3, "seed": seed}
    stopped = pebblpy.simulate(problem, machine, time_limit=0.05 + seed / 1000, **options)
    assert stopped.status == "time_limit"
    assert values(pebblpy.solve(problem, **options)) == expected_values(problem, best=20)


def test_exchanged_data_reaches_every_other_rank_once():
    heard = []

    class Gossiping(Endless):
        spoken = False

        def exchange(self, received):
            rank = pebblpy.context().rank
            heard.extend((rank, item) for item in received)
            spoken, self.spoken = self.spoken, True
            return None if spoken else rank

    simulate(Gossiping(), 20, cluster_size=2, time_limit=1)
    assert sorted(heard) == list(itertools.permutations(range(20), 2))


class Guessing(Endless):
    def __init__(self, value):
        self.value = value

    def bound(self, node):
        return 100

    def solutions(self, node):
        return []

    def heuristic(self, seed):
        while True:
            yield self.value and (self.value, seed)


@pytest.mark.parametrize(("value", "share"), [(None, 0.5), (200, 0.2), (111, 0.1), (100.1, 0.01)])
def test_the_heuristic_gets_a_share_that_follows_the_gap(value, share):
    result = simulate(Guessing(value), 1, time_limit=5)
    rank = result.statistics.ranks[0]
    assert result.value == value
    assert rank.heuristic / (rank.heuristic + rank.busy) == pytest.approx(share, rel=0.3)


def test_an_idle_rank_gives_its_time_to_the_heuristic_and_the_search_still_ends():
    class Chain(RandomTree):
        def heuristic(self, seed):
            return itertools.repeat(None)

    result = simulate(Chain(100, 1, shape="chain", feasible=0), 3)
    assert result.status == "infeasible"
    assert all(rank.heuristic > 0.9 * result.seconds for rank in result.statistics.ranks[1:])
