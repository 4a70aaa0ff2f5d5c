"""Compare `estimate` with and without a model of past runs, at the same time limit.

Each instance's model is trained on the other runs of its family. It needs a quiet machine, and
takes about ten minutes.
"""

import argparse
import math
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd
from numpy.random import Generator
from reporting import Row, print_table, verdict
from search_families import Family, Problem, bipartite_qubo, drifting_mma

import pebblpy
from pebblpy.apps.anneal import IndependentSet
from pebblpy.apps.hardness import HardnessModel, estimate, problem_features, read_runs
from pebblpy.apps.qubo.exact import exact_problem

TIME_LIMIT, RUNS = 2, 20


def independent_set(random: Generator, size: int) -> Problem:
    """Its nodes are too slow to probe, and too unlike to replay."""
    return exact_problem(IndependentSet(nx.gnp_random_graph(size, 0.3, random)))


FAMILIES = [
    Family(drifting_mma, 62, 1.015),
    Family(bipartite_qubo, 100, 1.005),
    Family(independent_set, 285, 1.004),
]


def trained_on(runs: pd.DataFrame) -> HardnessModel:
    with TemporaryDirectory() as folder:
        runs.to_csv(table := Path(folder) / "runs.csv", index=False)
        return HardnessModel.train(read_runs(table))


def typical(errors: list[float]) -> float:
    return math.exp(statistics.fmean(map(abs, errors)))


def compared(family: Family, first_seed: int) -> Row:
    sizes = family.first_size * family.growth ** np.arange(RUNS)
    problems = [family.problem(size, seed) for seed, size in enumerate(sizes, first_seed)]
    pebblpy.solve(problems[0], time_limit=1)  # imports and compiles
    runs = pd.DataFrame(map(problem_features, problems))
    runs["seconds"] = [pebblpy.solve(problem).seconds for problem in problems]
    alone, helped = [], []
    for at, seconds in runs["seconds"][runs["seconds"] > TIME_LIMIT].items():
        for errors, model in (alone, None), (helped, trained_on(runs.drop(at))):
            errors.append(math.log(estimate(problems[at], TIME_LIMIT, model).seconds / seconds))
    unknown = alone.count(math.inf)
    probed = f"no estimate for {unknown}" if unknown else f"{typical(alone):.2f}"
    judged = verdict("lower", typical(helped) < typical(alone))
    return family, len(alone), probed, f"{typical(helped):.2f}", judged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100, help="the first of each family")
    seed = parser.parse_args().seed
    header = "Family", "Instances", "Probe alone", "With the model", "Target"
    print_table(header, (compared(family, seed) for family in FAMILIES))


if __name__ == "__main__":
    main()
