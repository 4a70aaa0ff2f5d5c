"""Run under mpiexec: many small instances, each compared with brute force and a serial run."""

from functools import partial

import pebblpy
from pebblpy.apps.mma import DominanceMMA, random_instance
from tests.mma.oracle import awkward_instance, check_against_brute_force

if __name__ == "__main__":
    comm = pebblpy.world()
    for seed in range(12 if comm.size <= 5 else 0):
        instance, max_degree, best = awkward_instance(seed), [None, 2, 3][seed % 3], 3 + 7 * seed
        found = check_against_brute_force(instance, max_degree, best, aided=seed % 2, comm=comm)
        assert found == pebblpy.solve(DominanceMMA(instance, max_degree), best=best).solutions

    larger = DominanceMMA(random_instance(300, 8, 8, seed=comm.size))
    for best in (2, 25):
        together = pebblpy.solve(larger, best=best, comm=comm, cluster_size=4)
        serial = pebblpy.on_root(comm, partial(pebblpy.solve, larger, best=best))
        assert together.solutions == serial.solutions
    if comm.rank == 0:
        print(f"agreed on {together.ranks} ranks")
