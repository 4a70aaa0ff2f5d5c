"""`solve` and `simulate`: one search, on whichever transport the caller asks for."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Unpack

from .checks import check_is_problem, check_whole
from .copying import own_copy
from .cores import limit_library_threads, one_blas_thread
from .errors import InputError
from .fingerprint.problem import COMPARED_APART, Fingerprint, users_classes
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

if TYPE_CHECKING:
    from .transport.mpi import MpiTransport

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
    _recompile_stale_kernels(problem)
    workers = int(workers)
    own_copies = exchanges_data(problem)  # it learns as it goes, so threads cannot share it
    with catch_signals():
        if comm is None or ranks == 1:
            memory = MemoryGauge(options.memory_limit, 1)
            problems = _copies(problem, workers) if own_copies else [problem] * workers
            with one_blas_thread() if workers > 1 else nullcontext():
                return run_on_threads(workers, _rank_maker(problems, options, memory))
        from .transport.mpi import MpiTransport

        limit_library_threads()
        transport = MpiTransport(comm)
        fingerprint = Fingerprint(problem)
        _check_agreement(transport, problem, fingerprint, options)
        memory = MemoryGauge(options.memory_limit, transport.processes_on_machine)
        result = transport.run(_rank_maker([problem] * ranks, options, memory, one_process=False))
        fingerprint.note_caches()
        return result


def simulate(
    problem: BaseProblem[SolutionT], machine: Machine, **keywords: Unpack[Keywords]
) -> Result[SolutionT]:
    """Run the parallel search in virtual time. The same seed replays the same run.

    The solutions are real. The result's times, and `time_limit`, are simulated. Rank 0 has the
    problem, and the others have copies of it.
    """
    options = Options.from_keywords(keywords)
    check_is_problem(problem)
    _recompile_stale_kernels(problem)
    may_change = users_classes(problem) or exchanges_data(problem)
    problems = _copies(problem, machine.ranks) if may_change else [problem] * machine.ranks
    make_rank = _rank_maker(problems, options, memory=None)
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


def _check_agreement(
    transport: "MpiTransport", problem: BaseProblem[Any], fingerprint: Fingerprint, options: Options
) -> None:
    settings = {f"option {name}": value for name, value in options.criteria.items()}
    settings["option cluster_size"] = options.cluster_size
    settings["problem's class"] = type(problem).__name__
    settings |= {f"problem's {name}": getattr(problem, name) for name in COMPARED_APART}
    if name := transport.first_difference(settings):
        raise InputError(f"the ranks were given different searches: the {name} differs")
    if name := transport.first_difference(fingerprint.for_ranks(transport.rank)):
        raise InputError(
            f"the ranks hold different instances: the problem's {name} differs. Seed what is "
            "random, sort what comes from a set, make the problem with pebblpy.on_root, or "
            "define fingerprint()"
        )


def _recompile_stale_kernels(problem: BaseProblem[Any]) -> None:
    if "pebblpy.compiled" in sys.modules:  # or there are none, and numba need not be loaded
        from .compiled.staleness import recompile_stale_kernels

        recompile_stale_kernels(getattr(problem, "step", None))


def _copies(problem: BaseProblem[Any], ranks: int) -> list[BaseProblem[Any]]:
    problems, memory = [problem], MemoryGauge(None, 1)
    while len(problems) < ranks:
        problems.append(own_copy(problem))
        if memory.pressure(reserved=0):
            raise InputError(
                f"each of the {ranks:,} ranks needs a copy of the problem, and only "
                f"{len(problems):,} fit in memory. Take fewer, or define __deepcopy__ to share "
                "the data that never changes"
            )
    return problems


def _rank_maker(
    problems: list[BaseProblem[Any]],
    options: Options,
    memory: MemoryGauge | None,
    one_process: bool = True,
) -> Callable[[Host], Rank]:
    layout = Layout(len(problems), options.cluster_size)

    def make_rank(host: Host) -> Rank:
        if host.rank == 0 or not one_process:
            problems[host.rank].warm_up()
        return Rank(problems[host.rank], options, host, layout, memory)

    return make_rank
