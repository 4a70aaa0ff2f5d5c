"""Minor embedding, in a process of its own.

minorminer holds the GIL throughout, so on a thread it would stop a search for up to a minute.
"""

import atexit
import math
import pickle
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import pebblpy

MOST_SECONDS = 60
CLIQUE_DENSITY = 0.3
"""From this share of all pairs on, the ready layout of a clique is tried before a search."""

Chains = dict[int, Sequence[int]]


def find_chains(size: int, edges: Sequence[tuple[int, int]], hardware: Any) -> Chains:
    """For each variable some nodes of the `hardware` graph. Empty if none were found."""
    from minorminer import busclique, find_embedding

    chains: Chains = {}
    if size > 4 and len(edges) >= CLIQUE_DENSITY * math.comb(size, 2):
        chains = busclique.find_clique_embedding(size, hardware, use_cache=False)
    source = [*edges, *((v, v) for v in range(size))]  # the loops place lone variables
    return chains or find_embedding(source, hardware, timeout=MOST_SECONDS, random_seed=0)


def find_chains_apart(size: int, edges: Sequence[tuple[int, int]], hardware: Any) -> Chains:
    """The same, without holding up other threads, a signal or the end of the program."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child:
        atexit.register(child.kill)  # a search may end while its finder's thread waits here
        try:
            return _reply(child, (size, edges, hardware))
        finally:
            child.kill()
            atexit.unregister(child.kill)


def _reply(child: Any, request: object) -> Chains:
    pickle.dump(request, child.stdin)
    while not pebblpy.signalled():
        try:
            reply, complaint = child.communicate(timeout=0.1)
        except subprocess.TimeoutExpired:
            continue
        if child.returncode:
            cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"the embedding ended with status {child.returncode}. {cause}")
        chains: Chains = pickle.loads(reply)
        return chains
    raise pebblpy.InputError("interrupted while looking for an embedding")


if __name__ == "__main__":
    pickle.dump(find_chains(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
