import math
import re
from fractions import Fraction
from typing import get_args
from xml.etree import ElementTree

import pytest

import pebblpy
from pebblpy import Progress, RankStatistics, Result, Solution, Statistics, report_page
from tests.engine.compiled_problems import Subset


def made_up(moments, ranks=1, status="time_limit"):
    """A result whose history is the given (seconds, value, bound) triples."""
    history = tuple(Progress(seconds, 1, 0, value, bound) for seconds, value, bound in moments)
    last = history[-1]
    loads = tuple(
        RankStatistics(rank, "worker" if rank % 64 else "hub", *[last.seconds / 4] * 4, nodes=rank)
        for rank in range(ranks)
    )
    solutions = () if last.value is None else (Solution(last.value, "x"),)
    statistics = Statistics(loads, history, ramp_up_nodes=0)
    return Result(status, last.bound, solutions, 1, 0, last.seconds, ranks, statistics)


def checked_body(page):
    """The page's body, which must be well formed, self-contained and drawn inside its frames."""
    assert not re.search(r"<script|<link|src=|href=|url\(|@import|\bnan\b|\binf\b", page)
    body = ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])
    for chart in body.iter("svg"):
        _, _, width, height = map(float, chart.get("viewBox").split())
        for dot in chart.iter("circle"):
            assert 0 <= float(dot.get("cx")) <= width and 0 <= float(dot.get("cy")) <= height
        for bar in chart.iter("rect"):
            assert float(bar.get("x")) <= float(bar.get("x")) + float(bar.get("width")) <= width
    return body


def words(page):
    return list(checked_body(page).itertext())


def test_a_parallel_search_shows_its_result_ranks_and_transfers():
    machine = pebblpy.Machine(ranks=6, node_seconds=0.01)
    result = pebblpy.simulate(Subset(16, 5, seed=1), machine, cluster_size=3)
    shown = words(report_page(result, "subsets"))
    assert {"subsets", "optimal", f"{result.value:g}", f"{result.nodes:,}"} <= set(shown)
    assert {f"{rank.role} {rank.rank}" for rank in result.statistics.ranks} <= set(shown)
    assert result.statistics.transfers and result.statistics.transfers.keys() <= set(shown)


def test_a_search_of_one_node():
    result = pebblpy.solve(Subset(3, 0, seed=0))
    assert result.nodes == 1
    assert {"1 node", "No node moved."} <= set(words(report_page(result, "tiny")))


@pytest.mark.parametrize(
    "moments",
    [
        [(0.0, None, math.inf)],
        [(0.0, 0, 0)],
        [(0.1, None, -math.inf), (0.2, None, 3.0), (0.3, None, math.inf)],
        [(1e-7, 5, -math.inf), (1e6, 4, -math.inf)],
        [(1.0, 2**60, 2**60 + 1)],
        [(1.0, -1.0, math.nextafter(-1.0, 0))],
        [(1.0, Fraction(1, 3), Fraction(1, 2))],
        [(1.0, 10**400, 10**400)],
        [(1.0, 0.0, 5e-324)],
        [(1.0, -1e299, 1e299)],
    ],
)
def test_awkward_histories(moments):
    for history in (moments, [moments[0], *moments]):
        checked_body(report_page(made_up(history), "awkward"))


@pytest.mark.parametrize("status", get_args(pebblpy.Status))
def test_every_status(status):
    assert status.replace("_", " ") in words(report_page(made_up([(1, 1, 2)], 1, status), ""))


@pytest.mark.parametrize("ranks", [1, 2, 17, 6144])
def test_the_page_stays_small(ranks):
    moments = [(1.01**step, step, 4000 - step) for step in range(2000)]
    page = report_page(made_up(moments, ranks), "many")
    assert len(page) < 60_000
    assert "busy 25.0%" in words(page)


def test_the_title_stays_text():
    title = "</title><script>alert('$load')</script> & é"
    assert checked_body(report_page(made_up([(1, 1, 2)]), title)).find("h1").text == title
    report_page(made_up([(1, 1, 2)]), "undecodable \udcff").encode()
