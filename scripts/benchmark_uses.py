"""Measure what each use of a hardness model gains, on fresh instances of our own solvers.

It needs a quiet machine, and takes about six minutes, of which selection takes half.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from mixed_graphs import write_graphs
from reporting import Row, print_table, verdict

from pebblpy.apps import hardness, knapsack, mma
from pebblpy.apps.anneal import read_formulation
from pebblpy.apps.hardness import GENERATORS, Annealers, ExactSearch, HardnessModel, Job
from pebblpy.apps.hardness.models.portfolio import par10
from pebblpy.apps.hardness.uses.parameters import Space
from pebblpy.apps.qubo.exact import exact_problem

ANNEALERS = ("auto", "pt", "sa:num_sweeps=2000")
"""On these graphs `sb`, and `sa` with 200 sweeps, have over twice the PAR10 of any of them."""
RESTARTS = "sa:num_sweeps=1000"
CUTOFF = 0.3
CORES = 8
SEARCHES = {
    "knapsack": (40, ExactSearch(lambda path: knapsack.Knapsack(knapsack.read_instance(path)))),
    "mma": (70, ExactSearch(lambda path: mma.DominanceMMA(mma.read_instance(path)))),
    "mis": (150, ExactSearch(lambda path: exact_problem(read_formulation("mis", path)))),
}


class CheapFeatures(ExactSearch):
    """These jobs take less time than the probe of the full features would."""

    def features(self, path: str) -> dict[str, float]:
        return hardness.instance_features(self.load(path))


def instances(folder: Path, kind: str, vary: list[str], count: int, seed: int) -> list[str]:
    space, random, paths = Space(vary), np.random.default_rng(seed), []
    for number in range(count):
        paths.append(str(path := folder / f"{kind}-{seed}-{number}.txt"))
        path.write_text(GENERATORS[kind].text(seed=1000 * seed + number, **space.draw(random)))
    return paths


def timed(family: hardness.Family, paths: list[str], **options: object) -> hardness.Runs:
    table = Path(paths[0]).with_suffix(".csv")
    hardness.collect(family, paths, table, **options)
    return hardness.read_runs(table)


def annealers(paths: list[str]) -> Annealers:
    """A target is the best cut of a short run by each method, so that it favours none of them."""
    limits = {"time_limit": CUTOFF / 10, "seed": 2**31, "polish": False}

    def target(path: str) -> float:
        problem = read_formulation("maxcut", path)
        return max(problem.solve(name.partition(":")[0], **limits).value for name in ANNEALERS)

    target(paths[0])  # loads their code
    return Annealers("maxcut", {path: target(path) for path in paths})


def saving(ours: np.ndarray, rivals: np.ndarray) -> str:
    """Against the best of the columns, with a bootstrap interval over the instances."""
    draws = np.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    savings = 1 - ours[draws].mean(axis=1) / rivals[draws].mean(axis=1).min(axis=1)
    low, high = np.percentile(savings, [2.5, 97.5])
    share = 1 - ours.mean() / rivals.mean(axis=0).min()
    return f"{ours.mean():.3g} s, a saving of {share:.0%} (95% interval: {low:.0%} to {high:.0%})"


def selection(folder: Path, scale: float, seed: int) -> Iterator[Row]:
    """Each graph's annealer is picked by a model that has not seen it. Features are paid for."""
    paths = write_graphs(folder, round(scale * 540), seed)
    runs = timed(annealers(paths), paths, solvers=ANNEALERS, cutoff=CUTOFF)
    selected = hardness.cross_validate(runs).selected["with_features"].to_numpy()
    for name, cost in (("PAR10", par10), ("mean time, up to the cut-off,", np.minimum)):
        ours, rivals = cost(selected, CUTOFF), cost(runs.solving_times, CUTOFF)
        means = sorted(zip(rivals.mean(axis=0), runs.solvers, strict=True))
        each = ", ".join(f"{solver} {mean:.3g} s" for mean, solver in means)
        yield (
            f"Selection: {name} on {len(runs)} mixed max-cut graphs",
            verdict(f"below the best annealer's ({each})", ours.mean() < means[0][0]),
            saving(ours, rivals),
        )


def tuning(folder: Path, scale: float, seed: int) -> Iterator[Row]:
    """By default `sa` stretches one schedule over the limit, so plain restarts are shown too."""
    known = write_graphs(folder, round(scale * 12), seed + 1)
    paths = write_graphs(folder, round(scale * 42), seed + 2)
    vary, trials = ["num_sweeps=5..20000 log"], round(scale * 20)
    tuned = hardness.tune(annealers(known), known, vary, solver="sa", cutoff=CUTOFF, trials=trials)
    fresh = timed(annealers(paths), paths, solvers=["sa", RESTARTS, tuned.solver], cutoff=CUTOFF)
    seconds = dict(zip(fresh.solvers, fresh.seconds.T, strict=True))
    ours, default, restarts = (seconds[name] for name in (tuned.solver, "sa", RESTARTS))
    yield (
        f"Tuning: mean time, up to the cut-off, on {len(fresh)} such graphs",
        verdict(f"below the defaults', {default.mean():.3g} s", ours.mean() < default.mean()),
        f"{tuned.solver}: {saving(ours, default[:, None])}; "
        f"untuned restarts ({RESTARTS}): {restarts.mean():.3g} s",
    )


def scheduling(folder: Path, scale: float, seed: int) -> Iterator[Row]:
    family, vary = CheapFeatures(SEARCHES["mis"][1].load), ["size=100..170", "density=0.1..0.4"]
    known, fresh = (
        timed(family, instances(folder, "mis", vary, round(scale * 80), seed + step), cutoff=2)
        for step in (3, 4)
    )
    predicted = HardnessModel.train(known).predict(fresh.features)["seconds"]
    seconds, random = fresh.seconds[:, 0], np.random.default_rng(0)
    ours = hardness.dispatch(seconds, CORES, hardness.schedule(predicted, CORES).jobs).makespan
    arrival = np.mean(
        [hardness.dispatch(random.permutation(seconds), CORES).makespan for _ in range(200)]
    )
    yield (
        f"Scheduling: makespan of {len(seconds)} independent-set jobs on {CORES} cores",
        verdict(f"below arrival order's, {arrival:.3g} s", ours < arrival),
        f"{ours:.3g} s (with true times: {hardness.schedule(seconds, CORES).makespan:.3g} s)",
    )


def generation(folder: Path, scale: float, seed: int) -> Iterator[Row]:
    for kind, (size, family) in SEARCHES.items():
        generator, trials = GENERATORS[kind], round(scale * 50)
        vary = [f"size={size}", *generator.vary]
        blind = instances(folder, kind, vary, round(scale * 21), seed + 5)
        family.warm_up(Job(blind[0], "exact", CUTOFF))
        found = hardness.generate(
            family, generator, size, count=3, trials=trials, cutoff=CUTOFF, seed=seed
        )
        job, times = Job(str(path := folder / "hard.txt"), "exact", cutoff=1, seed=9), []
        for each in found.hardest:
            path.write_text(generator.text(size, each.seed, **each.parameters))
            times.append(family.run(job).seconds)
        hard = np.median(times)
        median = np.median([family.run(replace(job, path=path)).seconds for path in blind])
        yield (
            f"Generation: {kind} of size {size}, timed afresh for up to 1 s",
            verdict("10x the median", hard >= 10 * median),
            f"{hard / median:.0f}x ({hard:.3g} s against {median:.3g} s)",
        )


def main() -> None:
    uses = {use.__name__: use for use in (selection, tuning, scheduling, generation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=uses, action="append")
    parser.add_argument("--scale", type=float, default=1.0, help="times as many instances")
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()

    def rows() -> Iterator[Row]:
        for name in arguments.only or uses:
            with TemporaryDirectory() as folder:
                yield from uses[name](Path(folder), arguments.scale, arguments.seed)

    print_table(["Use", "Target", "Measured"], rows())


if __name__ == "__main__":
    main()
