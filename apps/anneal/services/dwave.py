"""D-Wave's quantum annealers and its Leap hybrid solver."""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from numbers import Real
from typing import Any, ClassVar

import dimod
import numpy as np

from pebblpy import InputError
from pebblpy.lazy import import_extra

from ..core.limits import Limits
from ..core.model import Ising, Spins
from . import embedding
from .dwave_problem import SubmittedProblem
from .service import DEFAULT_PATIENCE, Reads, ServiceSampler, withhold_debug_log

DEFAULT_READS = 200

log = logging.getLogger("pebblpy")


class DWaveService(ServiceSampler):
    service = "D-Wave"
    client_type: ClassVar[str]

    def __init__(
        self,
        solver: "str | dimod.Sampler | None" = None,
        *,
        max_submissions: int | None = None,
        patience: float | str = DEFAULT_PATIENCE,
    ) -> None:
        """`solver` is a solver's name, or a sampler of dwave-system that you have set up."""
        super().__init__(max_submissions, patience)
        self._solver = solver

    def connect(self) -> Any:
        import_extra("dwave.system", "dwave")
        withhold_debug_log("dwave.cloud")
        if isinstance(self._solver, dimod.Sampler):
            return self._solver
        return _connect(self.client_type, self._solver)

    def secrets(self) -> Iterator[str | None]:
        if client := getattr(self._solver, "client", None):
            yield client.config.token
        elif not isinstance(self._solver, dimod.Sampler):
            yield _configured_token()


class QpuSampler(DWaveService):
    """One submission to a QPU for each call. `info` has the figures of the chains."""

    name = "dwave"
    client_type = "DWaveSampler"

    def __init__(
        self,
        solver: "str | dimod.Sampler | None" = None,
        *,
        chain_strength: float | None = None,
        max_submissions: int | None = None,
        patience: float | str = DEFAULT_PATIENCE,
    ) -> None:
        """`chain_strength` is in the units of the model's Ising form."""
        super().__init__(solver, max_submissions=max_submissions, patience=patience)
        if chain_strength is not None and not (
            isinstance(chain_strength, Real) and 0 < chain_strength < math.inf
        ):
            raise InputError(f"chain_strength must be a positive number, not {chain_strength!r}")
        self.chain_strength = chain_strength

    def read(self, model: Ising, limits: Limits) -> Reads:
        qpu, bqm = self.connect(), _as_bqm(model)
        from dwave.embedding.chain_strength import uniform_torque_compensation

        _check_size(qpu, bqm)
        embedded = _embed(qpu, model.size, tuple(bqm.quadratic))
        chains = [len(chain) for chain in embedded.embedding.values()]
        reads = limits.num_reads or min(DEFAULT_READS, qpu.properties["num_reads_range"][1])
        _check_reads(qpu, reads, sum(chains))
        strength = self.chain_strength or uniform_torque_compensation(bqm)

        keywords = {"chain_strength": strength, "num_reads": reads, "answer_mode": "raw"}
        found = self.submit(lambda: SubmittedProblem(embedded.sample(bqm, **keywords)))

        broken = found.record.chain_break_fraction
        info = {
            "qubits": sum(chains),
            "longest_chain": max(chains),
            "chain_strength": float(strength),
            "chain_break_fraction": float(broken.mean()),
            "reads_with_breaks": int(np.count_nonzero(broken)),
        }
        log.info(
            "%(qubits)d qubits, in chains of at most %(longest_chain)d and of strength "
            "%(chain_strength).3g. %(percent).1f%% of the chains broke, "
            "in %(reads_with_breaks)d of %(reads)d reads.",
            {**info, "percent": 100 * broken.mean(), "reads": reads},
        )
        return Reads(_states(found), info | _receipt(found), {"chain_break_fraction": broken})


class HybridSampler(DWaveService):
    """One submission to Leap for each call. It runs for `time_limit`, or for its own minimum."""

    name = "leap"
    client_type = "LeapHybridSampler"

    def read(self, model: Ising, limits: Limits) -> Reads:
        leap, bqm = self.connect(), _as_bqm(model)
        sizes = {"variables": model.size, "biases": model.size + bqm.num_interactions}
        for what, count in sizes.items():
            if count > (most := leap.properties.get(f"maximum_number_of_{what}", math.inf)):
                raise InputError(f"the model has {count:,} {what}, and Leap takes {most:,}")
        seconds = float(leap.min_time_limit(bqm))
        if limits.time_limit < seconds:
            log.info("Leap runs for at least %g s on this model.", seconds)
        elif limits.time_limit < math.inf:
            seconds = limits.time_limit
        if seconds > 3600 * (hours := leap.properties.get("maximum_time_limit_hrs", math.inf)):
            raise InputError(f"Leap's time limit is at most {hours:g} hours")

        found = self.submit(lambda: SubmittedProblem(leap.sample(bqm, time_limit=seconds)), seconds)
        return Reads(_states(found), {"time_limit": seconds} | _receipt(found))


def _configured_token() -> str | None:
    from dwave.cloud.config import exceptions, load_config

    try:
        token: str | None = load_config().get("token")
    except (exceptions.ConfigFileError, ValueError):  # whose text may quote the token's line
        raise InputError("D-Wave's configuration is unusable: run 'dwave config inspect'") from None
    return token


@cache
def _connect(client_type: str, solver: str | None) -> Any:
    """Connections are kept here, so that no sampler holds a token."""
    from dwave import system

    if not _configured_token():
        raise InputError("D-Wave needs a token: run 'dwave setup --auth' or set DWAVE_API_TOKEN")
    return getattr(system, client_type)(**({"solver": solver} if solver else {}))


@lru_cache(maxsize=32)
def _embed(qpu: Any, size: int, edges: tuple[tuple[int, int], ...]) -> Any:
    """The QPU with a chain of its qubits for each variable of this graph."""
    from dwave.system import FixedEmbeddingComposite

    log.info("Looking for an embedding, for up to %d s.", embedding.MOST_SECONDS)
    if not (chains := embedding.find_chains_apart(size, edges, qpu.to_networkx_graph())):
        raise _misfit(qpu, size, len(edges))
    return FixedEmbeddingComposite(qpu, chains)


def _check_size(qpu: Any, bqm: dimod.BQM) -> None:
    if bqm.num_variables > len(qpu.nodelist) or bqm.num_interactions > len(qpu.edgelist):
        raise _misfit(qpu, *bqm.shape)


def _misfit(qpu: Any, variables: int, interactions: int) -> InputError:
    return InputError(
        f"the model ({variables:,} variables, {interactions:,} interactions) does not fit the QPU "
        f"({len(qpu.nodelist):,} qubits, {len(qpu.edgelist):,} couplers); try the method leap"
    )


def _check_reads(qpu: Any, reads: int, qubits: int) -> None:
    least, most = qpu.properties["num_reads_range"]
    if not least <= reads <= most:
        raise InputError(f"this QPU takes from {least} to {most:,} reads, not {reads:,}")
    if qpu.properties.get("problem_timing_data"):
        microseconds = qpu.solver.estimate_qpu_access_time(qubits, num_reads=reads)
        if microseconds > (allowed := qpu.properties["problem_run_duration_range"][1]):
            raise InputError(
                f"{reads:,} reads would take {microseconds / 1e6:.2f} s, "
                f"and this QPU allows {allowed / 1e6:g} s"
            )


def _as_bqm(model: Ising) -> dimod.BQM:
    """Without the offset, which a service has no use for."""
    return replace(model, offset=0.0).to_dimod()


def _states(found: dimod.SampleSet) -> Spins:
    states: Spins = found.record.sample[:, np.argsort(found.variables)].astype(np.int8)
    return states


def _receipt(found: dimod.SampleSet) -> dict[str, Any]:
    wanted = ("problem_id", "timing", "qpu_access_time", "charge_time", "run_time")
    return {name: found.info[name] for name in wanted if name in found.info}
