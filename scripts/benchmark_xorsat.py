"""Time to solution on 3R3X: how it grows for each method, and quasi-greedy against D-Wave's SA."""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dwave.samplers import SimulatedAnnealingSampler
from reporting import ROOT, print_table, verdict

from pebblpy.apps.anneal.tts.plot import plot
from pebblpy.apps.anneal.tts.studies import Study, generated_3r3x, study

PEER = "dwave-samplers' sa"
PEER_BITS = 48
MOST_ALPHA, LEAST_SPEED_UP = 0.019, 100

PLAN = [
    # method, bits N, instances, seconds on each, run lengths; auto is qg on these models
    ("qg", (48, 64, 80, 96, 112, 128), 30, 0.3, (1,)),
    ("qg", (144, 160), 30, 1.5, (1,)),
    (PEER, (PEER_BITS,), 9, 6.0, (64, 256, 1024, 4096)),
    ("sa", (32, 48, 64), 7, 1.2, (16, 64, 256, 1024)),
    ("pt", (24, 32, 48), 7, 0.6, (1,)),
    ("gumbel", (16, 24, 32), 7, 0.5, (16, 64, 256)),
    ("gd", (16, 24, 32), 7, 0.3, (4, 16, 64)),
    ("sb", (16, 24, 32), 7, 0.8, (16, 64, 256, 1024)),
    ("rf", (12, 16, 24), 7, 0.6, (1,)),
    ("eo", (8, 12, 16), 7, 0.6, (1,)),
    ("ga", (8, 12, 16), 7, 0.6, (1,)),
]


def measure(effort: float) -> Study:
    measurements = []
    for name, bits, count, seconds, lengths in PLAN:
        print(f"{name} at N = {bits}", file=sys.stderr)
        methods = {name: SimulatedAnnealingSampler() if name == PEER else name}
        study(generated_3r3x([16], 1), methods, 0.01, lengths=[4])  # loads the kernels
        instances = generated_3r3x(bits, count)
        measured = study(
            instances, methods, effort * seconds, lengths=lengths, timer=time.process_time
        )
        measurements += measured.measurements
    return Study(measurements)


def target_rows(result: Study) -> Iterator[list[Any]]:
    # Starting and ending a read is most of the time at n = 128, which flatters the first slope.
    for least, most in (128, 256), (128, 320), (192, 320):
        within = Study([m for m in result.measurements if m.method == "qg" and m.size <= most])
        (line,) = within.fits(smallest=least)
        yield [
            f"qg's alpha, n from {min(line.sizes)} to {max(line.sizes)}",
            "{:.4f} ({:.4f} to {:.4f})".format(line.alpha, *line.alpha_interval),
            verdict(f"at most {MOST_ALPHA}", line.alpha <= MOST_ALPHA),
        ]
    shared = {m.instance for m in result.measurements if m.method == PEER}
    points = Study([m for m in result.measurements if m.instance in shared]).points()
    seconds = {point.method: point.seconds for point in points}
    ratio = seconds[PEER] / seconds["qg"]
    yield [
        f"median time at N = {PEER_BITS}: {PEER} on the gadget, over qg",
        f"{seconds[PEER]:.3g} s / {seconds['qg']:.3g} s = {ratio:,.0f}",
        verdict(f"at least {LEAST_SPEED_UP}", ratio >= LEAST_SPEED_UP),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", type=float, default=1.0, help="a factor on all the times")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "xorsat.png")
    options = parser.parse_args()
    result = measure(options.effort)
    plot(result, options.plot)
    print_table(["3R3X", "measured", "target"], target_rows(result))
    print_table(
        ["method", "n", "alpha", "beta"],
        (
            [f.method, f"{min(f.sizes)} to {max(f.sizes)}", f"{f.alpha:.4f}", f"{f.beta:.2f}"]
            for f in result.fits()
        ),
    )


if __name__ == "__main__":
    main()
