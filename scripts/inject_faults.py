"""Kill checkpointed searches with SIGKILL at seeded moments, and resume them on other ranks.

Every search must end with the list of the uninterrupted one.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from pebblpy.apps.mma import random_instance, write_instance

BIN = Path(sys.executable).parent
EXAMPLE = Path(__file__).parents[1] / "examples" / "knapsack.py"
MOST_KILLS_PER_SEARCH = 6


def command(problem: list[str], ranks: int, *options: object) -> list[str]:
    launcher = [BIN / "mpiexec", "-n", ranks] if ranks > 1 else []
    words = [*launcher, BIN / "pebblpy", "solve", *problem, "--best", 10, "--json", "-q", *options]
    return [str(word) for word in words]


def answer(words: list[str]) -> dict:
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)


def unfinished_files(folder: Path) -> set[str]:
    """Files of checkpoints that have no manifest yet."""
    names = {path.name for path in folder.iterdir()}
    parts = {name for name in names if name.endswith((".blocks", ".tmp"))}
    return {
        name
        for name in parts
        if name.endswith(".tmp") or f"pebblpy-{name.split('-')[1]}.checkpoint" not in names
    }


def run_and_kill(words: list[str], folder: Path, draw: random.Random) -> str:
    """Returns when the kill fell: "in a write", "elsewhere" or, if it came too late, "never"."""
    leftovers, files = unfinished_files(folder), set(folder.iterdir())
    delay, aim_at_write, whole_job = draw.uniform(0, 0.25), draw.random() < 0.6, draw.random() < 0.6
    job = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    if draw.random() < 0.9:  # the others fall during start-up, or while the checkpoint loads
        while job.poll() is None and not set(folder.glob("*.blocks")) - files:
            time.sleep(0.002)
    else:
        delay *= 4
    time.sleep(delay)
    processes = [job]
    with suppress(psutil.NoSuchProcess):
        processes += job.children(recursive=True)
    shared_memory = shared_memory_of(processes)
    victims = processes if whole_job else processes[-1:]
    while aim_at_write and job.poll() is None and not unfinished_files(folder) - leftovers:
        time.sleep(0.0002)
    for victim in reversed(victims):
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    status = job.wait()
    while any(map(is_alive, processes)):
        time.sleep(0.01)
    for path in shared_memory:
        path.unlink(missing_ok=True)
    assert status != 2, f"the checkpoint was refused: {words}"
    if status == 0:
        return "never"
    return "in a write" if unfinished_files(folder) - leftovers else "elsewhere"


def shared_memory_of(processes: list[psutil.Process]) -> set[Path]:
    """MPICH's segments, which killed ranks leave behind."""
    paths = set()
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            paths |= {region.path for region in process.memory_maps()}
    return {Path(path) for path in paths if path.startswith("/dev/shm/mpich")}


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    kills: list[str] = []
    searches = resumed = wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        instance = Path(scratch) / "instance.txt"
        write_instance(random_instance(1000, 10, 8, seed=1), instance)
        problems = [[f"{EXAMPLE}:Knapsack", "40", "--order", "dive"], ["mma", str(instance)]]
        expected: dict[int, dict] = {}
        while len(kills) < arguments.kills:
            which = searches % len(problems)
            if which not in expected:
                expected[which] = answer(command(problems[which], 1))
            (folder := Path(scratch) / str(searches)).mkdir()
            saving = ("--checkpoint", folder, "--checkpoint-every", "30ms", "--cluster-size", 2)
            for _ in range(min(MOST_KILLS_PER_SEARCH, arguments.kills - len(kills))):
                words = command(problems[which], draw.randint(1, 4), *saving)
                if (moment := run_and_kill(words, folder, draw)) == "never":
                    break
                kills.append(moment)
            final = answer(command(problems[which], draw.randint(1, 4), *saving))
            searches += 1
            resumed += final["resumed_nodes"] > 0
            wrong += any(final[key] != expected[which][key] for key in ("status", "solutions"))
    print(
        f"{len(kills)} kills, {kills.count('in a write')} of them in a checkpoint write, "
        f"in {searches} searches; {resumed} ended from a checkpoint, and {wrong} ended wrong"
    )
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
