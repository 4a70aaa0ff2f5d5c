"""Measure what each use of a hardness model gains, on fresh instances of our own solvers.

It needs a quiet machine, and takes about three minutes.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pebblpy.apps import hardness, knapsack, mma
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.hardness import GENERATORS, Annealers, ExactSearch, HardnessModel, Job
from pebblpy.apps.hardness.models.portfolio import elapsed, par10
from pebblpy.apps.hardness.uses.parameters import Space
from pebblpy.apps.qubo.exact import exact_problem

ANNEALERS = ("sa:num_sweeps=200", "sa:num_sweeps=2000", "pt", "sb:num_sweeps=300")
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


def graphs(folder: Path, count: int, seed: int) -> list[str]:
    """For max-cut: small and large, sparse and dense."""
    space = Space(["size=50..4000 log", "degree=6.0..50.0 log", "negative=0.0..0.6"])
    random, paths = np.random.default_rng(seed), []
    for number in range(count):
        size, degree, negative = space.draw(random).values()
        text = GENERATORS["maxcut"].text(size, 1000 * seed + number, degree / size, negative, 10)
        paths.append(str(path := folder / f"graph-{seed}-{number}.txt"))
        path.write_text(text)
    return paths


def annealers(paths: list[str]) -> Annealers:
    """The targets come from short runs, so that most can be reached within the cut-off."""
    (family := Annealers("maxcut")).warm_up(Job(paths[0], "auto", CUTOFF))
    return Annealers("maxcut", {path: family.target(path, CUTOFF / 10) for path in paths})


def selection(folder: Path, scale: float) -> list[tuple[str, str, str]]:
    sets = []
    for seed in (1, 2):
        paths = graphs(folder, round(scale * 120), seed)
        sets.append(timed(annealers(paths), paths, solvers=ANNEALERS, cutoff=CUTOFF))
    model, fresh = HardnessModel.train(sets[0]), sets[1]
    seconds, portfolio = fresh.solving_times, model.portfolio
    picks = portfolio.pick(model.encode(fresh.features))
    ours = par10(elapsed(seconds, picks, portfolio.presolvers), CUTOFF).mean()
    costs = par10(seconds, CUTOFF)
    single = costs.mean(axis=0)
    return [
        (
            "Selection: PAR10 to the target, on max-cut",
            f"below {single.min():.3g} s, of the best annealer ({fresh.solvers[single.argmin()]})",
            f"{ours:.3g} s (an oracle: {costs.min(axis=1).mean():.3g} s)",
        )
    ]


def tuning(folder: Path, scale: float) -> list[tuple[str, str, str]]:
    known, paths = graphs(folder, round(scale * 12), 3), graphs(folder, round(scale * 40), 4)
    vary, trials = ["num_sweeps=5..20000 log"], round(scale * 20)
    tuned = hardness.tune(annealers(known), known, vary, solver="sa", cutoff=CUTOFF, trials=trials)
    fresh = timed(annealers(paths), paths, solvers=["sa", tuned.solver], cutoff=CUTOFF)
    means = dict(zip(fresh.solvers, fresh.seconds.mean(axis=0), strict=True))
    return [
        (
            "Tuning: mean time to the target, on max-cut",
            f"below the defaults', {means['sa']:.3g} s",
            f"{means[tuned.solver]:.3g} s ({tuned.solver})",
        )
    ]


def scheduling(folder: Path, scale: float) -> list[tuple[str, str, str]]:
    family, sets = CheapFeatures(SEARCHES["mis"][1].load), []
    for seed in (5, 6):
        paths = instances(
            folder, "mis", ["size=100..170", "density=0.1..0.4"], round(scale * 80), seed
        )
        sets.append(timed(family, paths, cutoff=2))
    predicted = HardnessModel.train(sets[0]).predict(sets[1].features)["seconds"]
    seconds, random = sets[1].seconds[:, 0], np.random.default_rng(0)
    ours = hardness.dispatch(seconds, CORES, hardness.schedule(predicted, CORES).jobs).makespan
    arrival = np.mean(
        [hardness.dispatch(random.permutation(seconds), CORES).makespan for _ in range(200)]
    )
    return [
        (
            f"Scheduling: makespan of {len(seconds)} independent-set jobs on {CORES} cores",
            f"below arrival order's, {arrival:.3g} s",
            f"{ours:.3g} s (with true times: {hardness.schedule(seconds, CORES).makespan:.3g} s)",
        )
    ]


def generation(folder: Path, scale: float) -> list[tuple[str, str, str]]:
    rows = []
    for kind, (size, family) in SEARCHES.items():
        generator = GENERATORS[kind]
        blind = instances(
            folder, kind, [f"size={size}", *generator.vary], round(scale * 21), seed=7
        )
        family.warm_up(Job(blind[0], "exact", CUTOFF))
        found = hardness.generate(
            family, generator, size, count=3, trials=round(scale * 50), cutoff=CUTOFF
        )
        job, hard = Job(str(path := folder / "hard.txt"), "exact", cutoff=1, seed=9), []
        for each in found.hardest:
            path.write_text(generator.text(size, each.seed, **each.parameters))
            hard.append(family.run(job).seconds)
        median = np.median([family.run(replace(job, path=path)).seconds for path in blind])
        measured = (
            f"{np.median(hard) / median:.0f}x ({np.median(hard):.3g} s against {median:.3g} s)"
        )
        rows.append(
            (
                f"Generation: {kind} of size {size}, timed afresh for up to 1 s",
                "10x the median",
                measured,
            )
        )
    return rows


def main() -> None:
    uses = {use.__name__: use for use in (selection, tuning, scheduling, generation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=uses, action="append")
    parser.add_argument("--scale", type=float, default=1.0, help="times as many instances")
    arguments = parser.parse_args()
    print("| Use | Target | Measured |\n|---|---|---|")
    for name in arguments.only or uses:
        with TemporaryDirectory() as folder:
            for row in uses[name](Path(folder), arguments.scale):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
