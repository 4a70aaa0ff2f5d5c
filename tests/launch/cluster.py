"""A real Slurm cluster of one node, and the two MPI libraries to run on it."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support import BIN, ENVIRONMENT, ROOT

CANNOT_START = 77
WHEEL = Path(sys.prefix) / "lib/libmpi.so.12"
LIBRARIES = {"wheel": str(WHEEL), "openmpi": "libmpi.so.40", "none": "libabsent.so"}
LAUNCHERS = {
    "hydra": [BIN / "mpiexec"],
    "mpirun": ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe"],
    "none": ["srun", "--mpi=none"],
    "pmi2": ["srun", "--mpi=pmi2"],
    "pmix": ["srun", "--mpi=pmix"],
}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Cluster:
    """Runs commands in the cluster's network, which is only loopback."""

    def __init__(self, member):
        self._enter = ["nsenter", f"--target={member.pid}", "--net"]
        self._environment = member.environ()

    def start(self, *command, library=None, cwd=ROOT):
        """`library` is the one that mpi4py must load. With None, pebblpy chooses."""
        return subprocess.Popen(
            [*self._enter, *map(str, command)],
            env=self._environment | ({"MPI4PY_LIBMPI": LIBRARIES[library]} if library else {}),
            cwd=cwd,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, *command, **options):
        return finish(self.start(*command, **options))

    def ask(self, *command, **options):
        done = self.run(*command, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def submit(self, script, *arguments, options=(), **settings):
        script = ROOT / "slurm" / script
        return self.ask("sbatch", "--parsable", "-n2", *options, script, *arguments, **settings)

    def release(self, job):
        """Spare a requeued job its two minutes. The node refuses it within the same second."""
        self.ask("scontrol", "update", f"JobId={job}", "StartTime=now+2")

    def states(self, job):
        return set(self.ask("squeue", "-h", "--states=all", "-o", "%T", "-j", job).split())

    def end_states(self, job):
        wait_for(lambda: not self.states(job) & {"PENDING", "RUNNING", "COMPLETING"})
        return self.states(job)


def finish(process):
    try:
        output, errors = process.communicate(timeout=180)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


@contextmanager
def local_cluster():
    if not WHEEL.exists() or not shutil.which("mpirun.openmpi"):
        pytest.skip("the Slurm tests need both the mpich wheel and Debian's openmpi-bin")
    with subprocess.Popen(
        [ROOT / "scripts/local_slurm", "cat"],
        env=ENVIRONMENT | {"PYTHONDONTWRITEBYTECODE": ""},  # a hundred ranks will start
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as keeper:
        print(file=keeper.stdin, flush=True)
        if not keeper.stdout.readline():  # the echo comes once Slurm is up
            reason = keeper.stderr.read().strip()
            assert keeper.wait() == CANNOT_START, reason
            pytest.skip(reason)
        members = psutil.Process(keeper.pid).children(recursive=True)
        yield Cluster(next(member for member in members if member.name() == "cat"))
