"""Parallel branch and bound: write a problem once, and run it on one core or on thousands."""

from .clock import clock
from .context import Context, context
from .errors import InputError, ProblemError
from .forecast.dives import random_dives
from .options import Keywords, Options
from .problem import BaseProblem, DivisibleProblem, Order, Pause, Problem, Sense
from .report import report_page
from .result import Forecast, Progress, RankStatistics, Result, Solution, Statistics, Status
from .signals import catch_signals, signalled
from .solver import simulate, solve
from .transport.launcher import launcher_rank
from .transport.simulator import Machine
from .world import Communicator, on_each_rank, on_root, world

__all__ = [
    "BaseProblem",
    "Communicator",
    "Context",
    "DivisibleProblem",
    "Forecast",
    "InputError",
    "Keywords",
    "Machine",
    "Options",
    "Order",
    "Pause",
    "Problem",
    "ProblemError",
    "Progress",
    "RankStatistics",
    "Result",
    "Sense",
    "Solution",
    "Statistics",
    "Status",
    "catch_signals",
    "clock",
    "context",
    "launcher_rank",
    "on_each_rank",
    "on_root",
    "random_dives",
    "report_page",
    "signalled",
    "simulate",
    "solve",
    "world",
]
