"""Run under mpiexec with a folder: every listed optimum, and a search that has to be shared."""

import csv
import sys
from functools import partial
from pathlib import Path

import pebblpy
from pebblpy.apps.knapsack import Knapsack, random_instance, read_instance


def check_optima(folder, make_problem, **options):
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        instance = read_instance(folder / row["file"])
        result = pebblpy.solve(make_problem(instance), **options)
        assert (result.status, result.value) == ("optimal", float(row["optimum"])), row
        assert instance.weight_of(result.solution) <= instance.capacity


if __name__ == "__main__":
    comm = pebblpy.world()
    # Small tables leave more to the search.
    check_optima(
        Path(sys.argv[1]), partial(Knapsack, table_states=2**14), comm=comm, cluster_size=4
    )

    instance = random_instance("almost-strongly", 60, largest=10_000)
    together = pebblpy.solve(Knapsack(instance, table_states=0), best=25, comm=comm, cluster_size=4)
    if comm.rank == 0:
        assert together.solutions == pebblpy.solve(Knapsack(instance), best=25).solutions
        print(f"agreed on {together.ranks} ranks")
