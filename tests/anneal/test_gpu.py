"""The GPU path, in numba's simulator. Run as a script, this file prints what it finds there."""

import json

import dimod
import numpy as np
import pytest

import pebblpy
from pebblpy.apps.anneal import methods
from pebblpy.apps.anneal.batches import bit_sliced, gpu
from pebblpy.apps.anneal.problems.xorsat import planted_3r3x
from pebblpy.apps.anneal.samplers import bifurcation
from pebblpy.apps.anneal.samplers.gumbel import GumbelSampler
from tests.support import run


def energies_by_device():
    gpu.THREADS_PER_BLOCK, gpu.MOST_BLOCKS = 2, 2  # each is a thread of the simulator
    bit_sliced.WORDS["gpu"] = 5, np.int64
    bifurcation.REPLICAS["gpu"] = 32
    bqm = dimod.BQM({0: 0.3}, {(0, 1): 1, (1, 2): -2, (2, 3): 1.4, (0, 3): 0.6}, 0, "SPIN")
    cubic = dimod.BinaryPolynomial({"abc": -3, "ab": 1.3, "c": 0.9, "bd": -0.4}, "BINARY")
    cases = {
        "sb": ("sb", bqm, 32),
        "gumbel": (GumbelSampler(32), bqm, 4),
        "cubic": (GumbelSampler(32), cubic, 32),
        "qg": ("qg", bqm, 32),
        "3r3x": ("qg", planted_3r3x(12, 0).model(), 2),
    }
    return {
        device: {
            name: methods.sample(
                method, model, num_sweeps=4, num_reads=reads, seed=0, device=device
            ).record.energy.tolist()
            for name, (method, model, reads) in cases.items()
        }
        for device in ("cpu", "gpu")
    }


def test_the_simulated_gpu_gives_the_cpus_energies():
    done = run("python", "-m", __name__, env={"NUMBA_ENABLE_CUDASIM": "1"})
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["gpu"] == found["cpu"]
    assert found["gpu"]["3r3x"] == [0, 0]


@pytest.mark.parametrize("method", ["qg", "sb", "gumbel"])
def test_without_a_gpu_the_message_says_what_to_install(method, monkeypatch):
    monkeypatch.setattr(gpu.cuda, "is_available", lambda: False)
    with pytest.raises(pebblpy.InputError, match=r"no CUDA GPU.*\[gpu\]"):
        methods.sample(method, dimod.BQM(3, "SPIN"), device="gpu")


def test_discrete_models_stay_on_the_cpu():
    dqm = dimod.DiscreteQuadraticModel()
    dqm.add_variable(3)
    with pytest.raises(pebblpy.InputError, match="only on the cpu"):
        GumbelSampler().sample_dqm(dqm, device="gpu")


if __name__ == "__main__":
    print(json.dumps(energies_by_device()))
