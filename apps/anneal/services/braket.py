"""QAOA through Amazon Braket, on its local simulator or on a gate device."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pebblpy import InputError
from pebblpy.checks import check_whole
from pebblpy.lazy import import_extra

from ..core.limits import Limits
from ..core.model import Ising
from . import qaoa
from .service import DEFAULT_PATIENCE, Reads, ServiceSampler, withhold_debug_log

DEVICE_SHOTS, DEVICE_LAYERS = 100, 1
"""Few, since each shot is billed and each gate adds noise."""
LOCAL_SHOTS, LOCAL_LAYERS = 1000, 4
MOST_LAYERS = 100
ARN = re.compile(r"arn:aws[\w-]*:braket:[\w-]*:\d*:device/\S+")

log = logging.getLogger("pebblpy")


class QaoaSampler(ServiceSampler):
    """One task for each call, and one shot for each read. Without a device's ARN it is free."""

    name = "braket"
    service = "Amazon Braket"

    def __init__(
        self,
        device: str | None = None,
        *,
        layers: int | None = None,
        max_submissions: int | None = None,
        patience: float | str = DEFAULT_PATIENCE,
    ) -> None:
        super().__init__(max_submissions, patience)
        if device is not None and not ARN.fullmatch(device):
            raise InputError("a Braket device is named by its ARN, arn:aws:braket:...:device/...")
        check_whole("layers", layers, 1, MOST_LAYERS)
        self.device = device
        self.paid = device is not None
        self.layers = layers or (DEVICE_LAYERS if self.paid else LOCAL_LAYERS)

    def read(self, model: Ising, limits: Limits) -> Reads:
        devices = import_extra("braket.devices", "braket")
        device = _connect(self.device) if self.device else devices.LocalSimulator()
        if model.size > (qubits := device.properties.paradigm.qubitCount):
            raise InputError(
                f"the model has {model.size:,} variables, and {device.name} has {qubits} qubits"
            )
        gammas, betas = qaoa.angles(model, self.layers)
        circuit = qaoa_circuit(model, gammas, betas)
        info = {"device": device.name, "gammas": gammas.tolist(), "betas": betas.tolist()}
        if self.paid:
            bits, info["task"] = self._measure(device, circuit, limits.num_reads or DEVICE_SHOTS)
        else:
            bits = _simulate(device, circuit, limits.num_reads or LOCAL_SHOTS, limits.seed)
        return Reads((1 - 2 * bits).astype(np.int8), info)

    def secrets(self) -> Iterator[str | None]:
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
            yield os.environ.get(name)
        if self.device:
            with suppress(Exception):  # finding them may be what failed
                found = _credentials().get_frozen_credentials()
                yield from (found.access_key, found.secret_key, found.token)

    def _measure(self, device: Any, circuit: Any, shots: int) -> tuple[NDArray[Any], str]:
        """The bits of each shot, and the task's ARN."""
        least, most = device.properties.service.shotsRange
        if not least <= shots <= most:
            raise InputError(f"{device.name} takes from {least:,} to {most:,} reads, not {shots:,}")
        task = self.submit(lambda: _SubmittedTask(device.run(circuit, shots=shots)))
        if (result := task.result()) is None:
            raise RuntimeError(task.metadata().get("failureReason", "the task was cancelled"))
        return result.measurements[:, np.argsort(result.measured_qubits)], task.id


class _SubmittedTask:
    def __init__(self, task: Any) -> None:
        self._task = task
        log.info("Waiting for the task %s.", task.id)

    def poll(self) -> Any:
        """The task, once it has ended."""
        if self._task.state() not in self._task.TERMINAL_STATES:
            return None
        self._task.result()  # the task keeps it, and a download that fails is retried
        return self._task

    def cancel(self) -> None:
        self._task.cancel()


def qaoa_circuit(model: Ising, gammas: Any, betas: Any) -> Any:
    """With qubit i for spin i, in gates that every gate device has."""
    from braket.circuits import Circuit

    qubits, upper = range(model.size), sparse.triu(model.couplings).tocoo()
    pairs = list(zip(upper.row.tolist(), upper.col.tolist(), upper.data, strict=True))
    circuit = Circuit().h(qubits)
    for gamma, beta in zip(gammas, betas, strict=True):
        for u, v, coupling in pairs:
            circuit.cnot(u, v).rz(v, 2 * gamma * coupling).cnot(u, v)
        for u in np.flatnonzero(model.fields).tolist():
            circuit.rz(u, 2 * gamma * model.fields[u])
        circuit.rx(qubits, 2 * beta)
    return circuit


def _simulate(simulator: Any, circuit: Any, shots: int, seed: int | None) -> NDArray[Any]:
    """The shots are drawn here, since the simulator takes no seed."""
    chances = simulator.run(circuit.probability(), shots=0).result().values[0]
    outcomes = np.random.default_rng(seed).choice(len(chances), shots, p=chances / chances.sum())
    return (outcomes[:, None] >> np.arange(circuit.qubit_count)[::-1]) & 1


def _credentials() -> Any:
    return import_extra("boto3", "braket").Session().get_credentials()


@cache
def _connect(arn: str) -> Any:
    """Connections are kept here, so that no sampler holds a key."""
    from braket.aws import AwsDevice, AwsSession

    withhold_debug_log("botocore")
    if _credentials() is None:
        raise InputError("Amazon Braket needs credentials: run 'aws configure' or set AWS_PROFILE")
    session = import_extra("boto3", "braket").Session
    region = AwsDevice.get_device_region(arn) or session().region_name or AwsDevice.REGIONS[0]
    device = AwsDevice(arn, AwsSession(session(region_name=region)))
    if device.status != "ONLINE":
        raise InputError(f"{device.name} is {device.status.lower()}")
    if "braket.ir.openqasm.program" not in device.properties.action:
        raise InputError(f"{device.name} does not run gate circuits")
    return device
