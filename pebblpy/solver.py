"""`solve` and `simulate`: one search, on whichever transport the caller asks for."""

import copy
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, Unpack

from .checks import check_is_problem, check_whole
from .cores import limit_library_threads, one_blas_thread
from .errors import InputError
from .fingerprint import digests_for_ranks
from .memory import MemoryGauge
from .options import Keywords, Options
from .parallel.exchange import exchanges_data
from .parallel.layout import Layout
from .parallel.post import Host
from .parallel.rank import Rank
from .problem import BaseProblem, SolutionT
from .result import Result
from .signals import catch_signals
from .transport.simulator import Machine, Simulation
from .transport.threads import run_on_threads
from .world import Communicator

MOST_WORKERS = 1024


def solve(
    problem: BaseProblem[SolutionT],
    *,
    workers: int = 1,
    comm: "Communicator | None" = None,
    **keywords: Unpack[Keywords],
) -> Result[SolutionT]:
    """Search for the problem's best solution, or enumerate its good ones.

    `workers` is a number of threads. With `comm` the call is collective: every rank passes the
    same problem and options, and gets the result. The other keywords are those of `Options`.
    """
    options = Options.from_keywords(keywords)
    ranks = comm.size if comm else 1
    check_is_problem(problem)
    _check_workers(problem, workers, ranks)
    workers = int(workers)
    with catch_signals():
        if comm is None or ranks == 1:
            memory = MemoryGauge(options.memory_limit, 1)
            with one_blas_thread() if workers > 1 else nullcontext():
                return run_on_threads(workers, _rank_maker(problem, options, workers, memory))
        from .transport.mpi import MpiTransport

        limit_library_threads()
        transport = MpiTransport(comm)
        if name := transport.first_difference(digests_for_ranks(problem)):
            raise InputError(
                f"the ranks hold different instances: the problem's {name} differs. Seed what is "
                "random, make the problem with pebblpy.on_root, or define fingerprint()"
            )
        memory = MemoryGauge(options.memory_limit, transport.processes_on_machine)
        return transport.run(_rank_maker(problem, options, ranks, memory, one_process=False))


def simulate(
    problem: BaseProblem[SolutionT], machine: Machine, **keywords: Unpack[Keywords]
) -> Result[SolutionT]:
    """Run the parallel search in virtual time. The same seed replays the same run.

    The solutions are real. The result's times, and `time_limit`, are simulated.
    """
    options = Options.from_keywords(keywords)
    check_is_problem(problem)
    make_rank = _rank_maker(problem, options, machine.ranks, memory=None)
    with catch_signals():
        return Simulation(machine, options.seed, make_rank).run()


def _check_workers(problem: BaseProblem[Any], workers: int, ranks: int) -> None:
    check_whole("workers", workers, 1, MOST_WORKERS, required=True)
    if workers > 1 and ranks > 1:
        raise InputError("under a launcher each rank is one worker: start more ranks instead")
    if workers > 1 and not problem.releases_gil:
        raise InputError(
            f"{type(problem).__name__} is plain Python, which threads cannot speed up. "
            f"Start it with `mpiexec -n {workers}` instead"
        )


def _rank_maker(
    problem: BaseProblem[Any],
    options: Options,
    ranks: int,
    memory: MemoryGauge | None,
    one_process: bool = True,
) -> Callable[[Host], Rank]:
    layout = Layout(ranks, options.cluster_size)

    def make_rank(host: Host) -> Rank:
        beside_rank_0 = one_process and host.rank > 0
        if not beside_rank_0:
            problem.warm_up()
        # A problem that exchanges data learns as it goes, so each rank needs its own.
        own = copy.deepcopy(problem) if beside_rank_0 and exchanges_data(problem) else problem
        return Rank(own, options, host, layout, memory)

    return make_rank
