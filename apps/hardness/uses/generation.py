"""Steering a generator towards hard instances, with a model that learns as it goes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import pebblpy
from pebblpy import InputError
from pebblpy.checks import check_whole

from ..models.blend import Blend
from ..models.encoding import encode, levels_of
from ..seeds import check_seed
from .family import Family, Job
from .generators import Generator
from .limits import Deadline, checked_cutoff
from .parameters import Setting, Space

RANDOM_SHARE = 0.35
"""Of the trials. They measure the generator's median, and start the model."""
CANDIDATES = 200
TREES = 30


@dataclass(frozen=True)
class Specimen:
    parameters: Setting
    seed: int
    seconds: float
    finished: bool
    """If not, `seconds` is the cut-off."""


@dataclass(frozen=True)
class Generated:
    status: str
    """finished, time_limit or interrupted"""
    hardest: list[Specimen]
    """Timed afresh, unless the search was stopped. ``generator.text`` gives their files."""
    median_seconds: float
    """Of the instances that were drawn blindly."""
    trials: int


def generate(
    family: Family,
    generator: Generator,
    size: int,
    *,
    count: int = 5,
    trials: int = 60,
    solver: str | None = None,
    cutoff: float | str = 10.0,
    time_limit: float | str | None = None,
    seed: int = 0,
    progress: Callable[[str], None] = lambda _: None,
) -> Generated:
    """The `count` hardest of so many `trials`, each at the parameters that look most promising."""
    check_seed(seed)
    check_whole("the size", size, 3, generator.max_size)
    if not 1 <= count <= trials:
        raise InputError(f"the count must be from 1 to the number of trials, {trials}")
    space, random = Space(generator.vary), np.random.default_rng(seed)
    limit, deadline = checked_cutoff(cutoff), Deadline(time_limit)
    blind = math.ceil(RANDOM_SHARE * trials)

    def timed(parameters: Setting, instance_seed: int, run_seed: int) -> Specimen:
        path.write_text(generator.text(size, instance_seed, **parameters))
        seconds = deadline.within(limit)
        job = Job(str(path), solver or family.default_solver, seconds, run_seed)
        outcome = family.run(replace(job, target=family.target(job.path, seconds)))
        return Specimen(parameters, instance_seed, outcome.seconds, outcome.finished)

    with pebblpy.catch_signals(), TemporaryDirectory() as folder:
        path = Path(folder) / f"instance{generator.suffix}"
        seen: list[Specimen] = []
        while len(seen) < trials and not deadline.has_passed:
            longest = max((each.seconds for each in seen), default=0)
            progress(f"trial {len(seen) + 1} of {trials}  hardest {longest:.3g} s")
            setting = space.draw(random) if len(seen) < blind else _promising(seen, space, random)
            specimen = timed(setting, int(random.integers(2**31)), seed)
            seen += [] if deadline.has_passed else [specimen]
        progress("timing the hardest again")
        hardest = _hardest(seen, 2 * count)
        again = [
            timed(each.parameters, each.seed, seed + 1)
            for each in hardest
            if not deadline.has_passed
        ]
        median = float(np.median([each.seconds for each in seen[:blind]] or [math.nan]))
        status = deadline.status
        chosen = _hardest(again if status == "finished" else hardest, count)
        return Generated(status, chosen, median, len(seen))


def _hardest(specimens: list[Specimen], count: int) -> list[Specimen]:
    return sorted(specimens, key=lambda each: -each.seconds)[:count]


def _promising(seen: list[Specimen], space: Space, random: np.random.Generator) -> Setting:
    """Of many random settings, the slowest in a draw from the model, so that doubt is explored."""
    candidates = [space.draw(random) for _ in range(CANDIDATES)]
    frame = pd.DataFrame([each.parameters for each in seen] + candidates)
    known, new = np.split(encode(frame, levels_of(frame)), [len(seen)])
    times = np.log10([[each.seconds + 1e-6] for each in seen])
    censored = np.array([[not each.finished] for each in seen])
    model = Blend.fit(known, times, censored, np.random.RandomState(len(seen)), TREES)
    mean, deviation = model.predict(new)
    return candidates[int(random.normal(mean, deviation).argmax())]
