"""`pebblpy simulate`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

import pebblpy
from pebblpy.units import parse_duration

from . import kinds, options
from .bundles import with_options
from .display import percentage
from .factories import imports_forgotten
from .shell import open_shell
from .solve import search_keywords, summary

PROBE_SECONDS = 2.0


@with_options("source", kinds.Source)
@with_options("keywords", search_keywords)
def simulate(
    source: kinds.Source,
    keywords: pebblpy.Keywords,
    ranks: Annotated[int, Option(metavar="N", help="How many ranks to simulate.")] = 64,
    node_seconds: Annotated[
        str | None,
        Option(metavar="T", help="The cost of a node. By default a short real run measures it."),
    ] = None,
    latency: Annotated[str, Option(metavar="T", help="A message's time on the network.")] = "5us",
    jitter: Annotated[
        float, Option(metavar="X", help="Spread of the latency's logarithm; try 3 to find races.")
    ] = pebblpy.Machine.jitter,
    report: options.Report = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Replay a parallel search in virtual time, to debug it or to size a job."""
    options.checked(keywords)
    machine = pebblpy.Machine(
        ranks, parse_duration(node_seconds or 1), parse_duration(latency), jitter
    )
    with open_shell(as_json, quiet) as shell:
        if not shell.is_root:
            return
        shell.comm = None  # a simulation needs one process, however many were launched
        shell.check_outputs(report, inputs=source.files)
        cost = machine.node_seconds if node_seconds else _measure(source, keywords)
        # Every simulated rank that is idle would run its sampler for real.
        loaded = source._replace(heuristic=source.heuristic or "none").load(None)
        machine = replace(machine, node_seconds=cost)
        keywords["progress"] = shell.display.search_progress
        result = pebblpy.simulate(loaded.problem, machine, **keywords)

        name = f"Simulation of {source.title}"
        shell.save(report, lambda: pebblpy.report_page(result, name))
        busy = result.statistics.busy_share
        fields = result.to_dict(loaded.show)
        fields |= {"simulated": True, "node_seconds": cost, "busy_share": busy}
        heading = (
            f"A simulation, with --node-seconds {cost:g} --seed {keywords['seed']}. "
            f"The ranks searched for {percentage(busy)} of the time."
        )
        shell.show(fields, f"{heading}\n{summary(result, fields['solutions'])}")
        shell.finish(result.status)


def _measure(source: kinds.Source, keywords: pebblpy.Keywords) -> float:
    """The mean cost of a node, to three digits so that the printed figure replays the run."""
    limits: pebblpy.Keywords = {"time_limit": PROBE_SECONDS, "node_limit": None}
    with imports_forgotten():  # a problem may remember the nodes that it has seen
        problem = source._replace(heuristic="none").load(None).problem
        probe = pebblpy.solve(problem, **(keywords | limits))
    return float(f"{max(probe.statistics.ranks[0].busy / max(probe.nodes, 1), 1e-9):.3g}")
