"""The real client libraries, with mocks or stubs where they would reach a cloud."""

import io
import json
import logging
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
import traceback
import unittest
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import dimod
import dimod.testing
import minorminer
import networkx as nx
import numpy as np
import pytest
from botocore.client import BaseClient
from botocore.exceptions import ClientError, EndpointConnectionError
from braket.default_simulator import StateVectorSimulator
from braket.devices import LocalSimulator
from braket.ir.openqasm import Program
from dwave.cloud.client import Client
from dwave.cloud.exceptions import SolverError
from dwave.cloud.solver import StructuredSolver
from dwave.cloud.testing import mocks
from dwave.embedding import is_valid_embedding
from dwave.system.testing import MockDWaveSampler, MockLeapHybridSolver
from sklearn.base import clone

import pebblpy
from pebblpy import InputError
from pebblpy.apps.anneal.core.model import Ising
from pebblpy.apps.anneal.finders.finder import Encoding, Finder
from pebblpy.apps.anneal.methods import sampler_for
from pebblpy.apps.anneal.services import braket, dwave, embedding, outstanding, qaoa, spending
from pebblpy.apps.anneal.services.braket import QaoaSampler
from pebblpy.apps.anneal.services.dwave import HybridSampler, QpuSampler
from pebblpy.apps.anneal.services.embedding import find_chains_apart
from pebblpy.apps.qubo import EditDistanceKernel, MaxCut, QuboClusterer
from tests.support import run

TOKEN = "DEV-not-a-real-token"
ARN = "arn:aws:braket:::device/quantum-simulator/amazon/sv1"
MODEL = dimod.generators.gnp_random_bqm(list("fedcba"), 1, "BINARY", random_state=0)
MODEL.add_linear_from(zip("abcdef", [-2, -1, -1.5, -0.5, -2.5, -1], strict=True))
LOWEST = dimod.ExactSolver().sample(MODEL).first.energy


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No connection, nobody's real credentials, and nothing spent yet."""

    def refuse(*_, **__):
        pytest.fail("a test tried to open a connection")

    for owner, name in (socket.socket, "connect"), (socket, "getaddrinfo"):
        monkeypatch.setattr(owner, name, refuse)
    for name in list(os.environ):
        if name.startswith(("AWS_", "AMZN_", "BRAKET_", "DWAVE_", spending.CAP_VARIABLE)):
            monkeypatch.delenv(name)
    (empty := tmp_path / "empty.conf").touch()
    for name in "DWAVE_CONFIG_FILE", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE":
        monkeypatch.setenv(name, str(empty))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(spending.ledger, "submitted", 0)
    monkeypatch.setattr(embedding, "find_chains_apart", embedding.find_chains)  # saves its start
    dwave._connect.cache_clear()
    braket._connect.cache_clear()


def mock_qpu(**properties):
    return MockDWaveSampler(topology_type="pegasus", topology_shape=[2], properties=properties)


@pytest.fixture
def leap(monkeypatch):
    solver = MockLeapHybridSolver()
    solver.properties = solver.properties | {
        "maximum_number_of_variables": 50,
        "maximum_time_limit_hrs": 1,
    }
    monkeypatch.setenv("DWAVE_API_TOKEN", TOKEN)
    client = SimpleNamespace(get_solver=lambda: solver)
    monkeypatch.setattr(Client, "from_config", lambda **_: client)


@pytest.fixture
def real_qpu(monkeypatch):
    """The real DWaveSampler and client."""
    description = mocks.qpu_pegasus_solver_data(
        2,
        problem_timing_data=mocks.qpu_problem_timing_data(),
        problem_run_duration_range=[0, 1e5],
        parameters={"num_reads": "", "answer_mode": ""},
    )
    monkeypatch.setenv("DWAVE_API_TOKEN", TOKEN)
    monkeypatch.setenv("DWAVE_API_ENDPOINT", "http://127.0.0.1/")
    monkeypatch.setattr("dwave.cloud.client.base.resolve_endpoints", lambda *_, **__: None)
    monkeypatch.setattr(Client, "get_solvers", lambda c, **_: [StructuredSolver(c, description)])


@pytest.fixture
def failing_qpu(real_qpu, monkeypatch):
    """Its submissions fail with the token in the message."""

    def submit(client, *_):
        raise RuntimeError(f"bad header\n{client.config.token}")

    monkeypatch.setattr(Client, "_submit", submit)


class Sapi:
    """Answers the requests of D-Wave's client, for one problem."""

    def __init__(self):
        self.calls, self.status, self.outages = [], "COMPLETED", []

    def __call__(self, method, path, **request):
        self.calls.append(verb := method.__name__)
        problem = {"id": "1", "type": "ising", "status": self.status, "error_message": "too hot"}
        if verb == "post":
            return [problem | {"status": "PENDING"}]
        if verb == "delete":
            self.status = "CANCELLED"
            return []
        if self.outages:
            raise self.outages.pop()
        time.sleep(0.005)
        if "?" in path:
            return [problem]
        qubits = np.int32(sampler_for("dwave").connect().nodelist)
        arrays = {
            "active_variables": qubits,
            "solutions": np.packbits(np.ones(len(qubits), bool)),
            "energies": np.zeros(1),
        }
        answer = {name: b64encode(array.tobytes()).decode() for name, array in arrays.items()}
        return problem | {"answer": answer | {"format": "qp", "num_variables": 48, "timing": {}}}


@pytest.fixture
def sapi(real_qpu, monkeypatch):
    monkeypatch.setattr(Client, "_sapi_request", stub := Sapi())
    yield stub
    sampler_for("dwave").connect().close()


class Aws:
    """Answers botocore's calls, and runs the tasks on Braket's simulator."""

    def __init__(self):
        self.calls, self.device_status, self.task_status, self.error = (
            [],
            "ONLINE",
            "COMPLETED",
            None,
        )
        self.outages = {}
        self.capabilities = json.loads(StateVectorSimulator().properties.json())
        self.capabilities["service"]["shotsRange"] = [1, 500]

    def __call__(self, operation, arguments):
        self.calls.append(operation)
        if self.outages.get(operation):
            raise self.outages[operation].pop()
        if operation == "CreateQuantumTask":
            if self.error:
                raise ClientError({"Error": {"Code": "Denied", "Message": self.error}}, operation)
            program = Program.parse_raw(arguments["action"])
            self.result = StateVectorSimulator().run(program, shots=arguments["shots"]).json()
        if operation == "GetObject":
            return {"Body": io.BytesIO(self.result.encode())}
        return {
            "Account": "123456789012",
            "deviceName": "SV1",
            "deviceType": "SIMULATOR",
            "deviceStatus": self.device_status,
            "deviceCapabilities": json.dumps(self.capabilities),
            "quantumTaskArn": "arn:aws:braket:us-east-1:123456789012:quantum-task/1",
            "status": self.task_status,
            "failureReason": "too many gates",
            "actionMetadata": {"actionType": "braket.ir.openqasm.program"},
            "outputS3Bucket": "bucket",
            "outputS3Directory": "tasks",
        }


@pytest.fixture
def aws(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "not-a-real-key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", TOKEN)
    monkeypatch.setattr(BaseClient, "_make_api_call", stub := Aws())
    return stub


@pytest.mark.parametrize(
    "make", [lambda: QpuSampler(mock_qpu()), HybridSampler, lambda: QaoaSampler(layers=1)]
)
def test_dimod_accepts_the_sampler(make, leap, monkeypatch):
    monkeypatch.setenv(spending.CAP_VARIABLE, "100")
    dimod.testing.assert_sampler_api(sampler := make())
    cases = dimod.testing.load_sampler_bqm_tests(sampler)(type("Cases", (unittest.TestCase,), {}))
    suite = unittest.defaultTestLoader.loadTestsFromTestCase(cases)
    assert suite.countTestCases() > 20
    suite.debug()


def test_the_qpu_embeds_and_reports_its_chains(caplog):
    caplog.set_level(logging.INFO, "pebblpy")
    firm = QpuSampler(mock_qpu()).sample(MODEL, num_reads=100)
    loose = QpuSampler(mock_qpu(), chain_strength=1e-3).sample(MODEL, num_reads=100)
    assert len(firm) == 100 and firm.record.energy[0] == pytest.approx(LOWEST)
    assert firm.record.energy == pytest.approx(MODEL.energies(firm))
    assert firm.info["qubits"] > 6 and firm.info["longest_chain"] > 1
    assert firm.info["chain_break_fraction"] < loose.info["chain_break_fraction"]
    assert loose.info["chain_break_fraction"] == pytest.approx(
        loose.record.chain_break_fraction.mean()
    )
    assert "of the chains broke" in caplog.text


def test_a_repeated_graph_is_embedded_once(monkeypatch):
    searches, search, qpu = [], minorminer.find_embedding, mock_qpu()
    monkeypatch.setattr(
        minorminer, "find_embedding", lambda *a, **k: searches.append(a) or search(*a, **k)
    )
    for seed in range(3):
        QpuSampler(qpu).sample(dimod.generators.ran_r(1, nx.cycle_graph(11), seed=seed))
    assert len(searches) == 1


def test_embedding_runs_in_a_process_that_a_signal_ends(monkeypatch):
    children, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1]
    )
    request = 6, list(nx.complete_graph(6).edges), mock_qpu().to_networkx_graph()
    assert is_valid_embedding(find_chains_apart(*request), *request[1:])
    with pebblpy.catch_signals(), pytest.raises(InputError, match="interrupted"):
        signal.raise_signal(signal.SIGUSR1)
        find_chains_apart(*request)
    assert [child.returncode for child in children] == [0, -signal.SIGKILL]


@pytest.mark.parametrize(
    "size, keywords, message",
    [
        (41, {}, "does not fit the QPU .40 qubits"),
        (18, {}, "does not fit the QPU"),
        (3, {"num_reads": 51}, "from 1 to 50 reads"),
    ],
)
def test_the_qpu_s_limits_are_checked_before_submitting(size, keywords, message):
    with pytest.raises(InputError, match=message):
        sampler = QpuSampler(mock_qpu(num_reads_range=[1, 50]))
        sampler.sample(dimod.generators.ran_r(1, size), **keywords)
    assert spending.ledger.submitted == 0


def test_leap_keeps_to_its_limits(leap):
    assert HybridSampler().sample(MODEL, time_limit=0.1).info["time_limit"] == 1
    assert HybridSampler().sample(MODEL, time_limit="2s").info["time_limit"] == 2
    with pytest.raises(InputError, match="at most 1 hours"):
        HybridSampler().sample(MODEL, time_limit="2h")
    with pytest.raises(InputError, match="51 variables, and Leap takes 50"):
        HybridSampler().sample(dimod.generators.ran_r(1, 51))
    assert spending.ledger.submitted == 2


def test_the_closed_form_agrees_with_the_simulator():
    model = Ising.from_bqm(MODEL, list(MODEL.variables))
    circuit = braket.qaoa_circuit(model, [0.7], [-0.3]).probability()
    chances = LocalSimulator().run(circuit, shots=0).result().values[0]
    states = 1 - 2 * ((np.arange(64)[:, None] >> np.arange(6)[::-1]) & 1)
    closed = qaoa.one_layer_energy(model.fields, model.couplings.toarray(), 0.7, np.array([-0.3]))
    assert closed + model.offset == pytest.approx(chances @ model.energies(states))


def test_the_local_simulator_is_free_repeatable_and_better_with_more_layers():
    one, four, again = (
        QaoaSampler(layers=layers, max_submissions=0).sample(MODEL, seed=0) for layers in (1, 4, 4)
    )
    guessing = dimod.ExactSolver().sample(MODEL).record.energy.mean()
    assert four.record.energy.mean() < one.record.energy.mean() < guessing
    assert np.array_equal(four.record, again.record)
    assert four.first.energy == pytest.approx(LOWEST)
    with pytest.raises(InputError, match="27 variables, and StateVectorSimulator has 26 qubits"):
        QaoaSampler().sample(dimod.generators.ran_r(1, 27))


def test_a_device_gets_one_task_and_its_bits_are_read_rightly(aws):
    fields = {"c": 1, "a": -1, "b": -1}
    found = sampler_for(f"braket:{ARN}").sample_ising(fields, {})
    assert aws.calls.count("CreateQuantumTask") == spending.ledger.submitted == 1
    assert len(found) == 100 and found.record.energy.mean() < -2.8
    assert found.first.sample == {"c": -1, "a": 1, "b": 1}


@pytest.mark.parametrize(
    "state, keywords, message, cancelled",
    [
        ({"device_status": "RETIRED"}, {}, "SV1 is retired", False),
        ({}, {"num_reads": 501}, "from 1 to 500 reads", False),
        ({"task_status": "FAILED"}, {}, "Braket failed: too many gates", False),
        ({"task_status": "QUEUED"}, {}, "no answer in 0 s", True),
        ({"error": f"no such key as {TOKEN}"}, {}, r"Braket failed: .* key as \*\*\*$", False),
    ],
)
def test_a_device_s_troubles_get_one_message(aws, state, keywords, message, cancelled):
    vars(aws).update(state)
    with pytest.raises(InputError, match=message):
        QaoaSampler(ARN, patience=0).sample(MODEL, **keywords)
    assert ("CancelQuantumTask" in aws.calls) == cancelled


def test_a_failed_poll_or_download_is_retried_and_cancels_nothing(aws, caplog):
    for operation in ("GetQuantumTask", "GetObject"):
        denied = ClientError({"Error": {"Code": "ExpiredToken", "Message": TOKEN}}, operation)
        aws.outages[operation] = [denied, EndpointConnectionError(endpoint_url="nowhere")]
    assert len(QaoaSampler(ARN).sample(MODEL)) == 100
    assert aws.calls.count("CreateQuantumTask") == 1 and "CancelQuantumTask" not in aws.calls
    ours = [text for logger, _, text in caplog.record_tuples if logger == "pebblpy"]
    assert "is retried" in str(ours) and TOKEN not in str(ours)


def test_a_failed_poll_does_not_lose_d_wave_s_answer(sapi):
    sapi.outages = [ConnectionError("reset"), SolverError(error_msg="slow down", error_code=429)]
    assert sampler_for("dwave").sample(MODEL).first.sample == dict.fromkeys("abcdef", 1)
    assert sapi.calls.count("post") == 1 and "delete" not in sapi.calls


@pytest.mark.parametrize(
    "status, outages, message",
    [("PENDING", 0, "no answer"), ("PENDING", 2, "no answer"), ("FAILED", 0, "failed: too hot")],
)
def test_d_wave_s_problem_is_cancelled_unless_it_has_ended(sapi, status, outages, message):
    sapi.status, sapi.outages = status, [ConnectionError("reset")] * outages
    with pytest.raises(InputError, match=message):
        QpuSampler(patience=0.3 if status == "PENDING" else 60).sample(MODEL)
    assert ("delete" in sapi.calls) == (status == "PENDING")


def test_a_finder_that_is_dropped_cancels_its_task(aws):
    aws.task_status = "QUEUED"
    steps = Finder(f"braket:{ARN}").beside_search(lambda _: iter([Encoding(MODEL, None)]), 0)
    while "GetQuantumTask" not in aws.calls:
        time.sleep(next(steps).seconds)
    steps.close()
    for settled in outstanding._settled.copy():
        settled.wait(60)
    assert aws.calls.count("CancelQuantumTask") == 1


LEFT_WAITING = """
import threading, types, dimod
from pebblpy.apps.anneal.finders.finder import Encoding, Finder
from pebblpy.apps.anneal.services import service

class Stub(service.ServiceSampler):
    name = service = "stub"
    secrets = tuple

    def read(self, model, limits):
        queued = types.SimpleNamespace(poll=polled.set, cancel=lambda: print("cancelled"))
        return self.submit(lambda: queued)

polled, encoding = threading.Event(), Encoding(dimod.BQM.from_ising({0: 1}, {}), None)
steps = Finder(Stub(None, 600)).beside_search(lambda _: iter([encoding]), 0)
next(steps)
polled.wait()
raise KeyboardInterrupt
"""


def test_work_that_is_still_queued_is_cancelled_at_exit():
    assert run(sys.executable, "-c", LEFT_WAITING).stdout == "cancelled\n"


def test_nothing_is_submitted_after_a_signal():
    with pebblpy.catch_signals(), pytest.raises(InputError, match="interrupted"):
        signal.raise_signal(signal.SIGUSR1)
        QpuSampler(mock_qpu()).sample(MODEL)
    assert spending.ledger.submitted == 0


@pytest.mark.parametrize(
    "method, module, advice, extra",
    [
        ("dwave", "dwave.system", "DWAVE_API_TOKEN", "dwave"),
        ("leap", "dwave.system", "DWAVE_API_TOKEN", "dwave"),
        (f"braket:{ARN}", "braket.devices", "aws configure", "braket"),
    ],
)
def test_missing_credentials_and_libraries_are_named(method, module, advice, extra, monkeypatch):
    with pytest.raises(InputError, match=advice):
        sampler_for(method).sample(MODEL)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"pip install '.\[{extra}\]'"):
        sampler_for(method).sample(MODEL)


def test_the_token_reaches_no_message_log_or_pickle(failing_qpu, caplog):
    caplog.set_level(logging.DEBUG)
    sampler = sampler_for("dwave")
    with pytest.raises(InputError, match=r"and this QPU allows 0\.1 s"):
        sampler.sample(MODEL, num_reads=10_000)
    with pytest.raises(InputError, match=r"^D-Wave failed: bad header \*\*\*$") as raised:
        sampler.sample(MODEL)
    shown = traceback.format_exception(raised.value), caplog.text, pickle.dumps(sampler)
    assert TOKEN not in repr([shown, sampler, sampler.properties])
    sampler.connect().close()


def test_the_cap_holds_across_new_samplers_and_threads():
    qpu = mock_qpu()

    def submit(_):
        with suppress(InputError):
            return QpuSampler(qpu).sample(MODEL, num_reads=1)

    with ThreadPoolExecutor(8) as threads:
        assert sum(found is not None for found in threads.map(submit, range(30))) == 10
    assert len(QpuSampler(qpu, max_submissions=11).sample(MODEL, num_reads=1)) == 1


def test_the_cap_holds_across_clones_and_a_kernel_matrix(leap):
    clusterer = QuboClusterer(method=HybridSampler(max_submissions=2))
    for _ in range(2):
        assert clone(clusterer).fit_predict([[0], [1], [9]]).tolist() == [0, 0, 1]
    with pytest.raises(InputError, match="cap of 2 paid submissions"):
        clone(clusterer).fit([[0], [1], [9]])
    with pytest.raises(InputError, match="cap of 5 paid submissions"):
        EditDistanceKernel(method="leap:max_submissions=5").fit(map(nx.path_graph, range(2, 7)))
    assert spending.ledger.submitted == 5


def test_a_worker_process_may_not_submit(monkeypatch):
    monkeypatch.setattr("multiprocessing.parent_process", lambda: True)
    with pytest.raises(InputError, match="only the main process"):
        QpuSampler(mock_qpu()).sample(MODEL)


@pytest.mark.parametrize("method", ["braket", QpuSampler(mock_qpu())])
def test_a_formulation_takes_a_service(method):
    assert MaxCut(nx.cycle_graph(7)).solve(method, seed=0).value == 6


def test_settings_follow_the_colon(monkeypatch):
    sampler = sampler_for("dwave:Advantage2;graph_id=01, chain_strength=1.5, patience=2m")
    assert (sampler._solver, sampler.chain_strength) == ("Advantage2;graph_id=01", 1.5)
    assert (sampler.patience, sampler.max_submissions, sampler.paid) == (120, 10, True)
    assert not sampler_for("braket:layers=2").paid
    wrong = ["leap:a,b", "leap:max_submissions=inf", "dwave:chain_strength=-1", "braket:sv1"]
    for method in [*wrong, "braket:layers=0", f"dwave:token={TOKEN}"]:
        with pytest.raises(InputError) as raised:
            sampler_for(method)
        assert TOKEN not in str(raised.value)
    monkeypatch.setenv(spending.CAP_VARIABLE, "many")
    with pytest.raises(InputError, match="must be a whole number"):
        sampler_for("dwave")


ON_RANKS = """
import pebblpy, numpy
from pebblpy.apps.anneal.services import service, spending

class Stub(service.ServiceSampler):
    name = service = "stub"
    secrets = tuple

    def read(self, model, limits):
        self.charge()
        return service.Reads(-numpy.ones((1, 1), numpy.int8))

comm, sampler = pebblpy.world(), Stub(None, 1)
seen = [float(sampler.sample_ising({0: 1}, {}, comm=comm).first.energy), spending.ledger.submitted]
try:
    sampler.sample_ising({0: 1}, {})
except pebblpy.InputError as error:
    seen.append(str(error)[:11])
seen = comm.gather(seen)
if seen:
    print(seen)
"""


def test_only_the_first_rank_submits():
    finished = run(sys.executable, "-c", ON_RANKS, ranks=2)
    assert finished.stdout.strip() == "[[-1.0, 1], [-1.0, 0, 'only rank 0']]", finished.stderr
