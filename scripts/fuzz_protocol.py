"""Check many seeded simulated runs against the serial search. The tests run the first few."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.engine.scenarios import check_scenario, drain_without_confirming


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument(
        "--without-confirming-sweep", action="store_true", help="break termination on purpose"
    )
    arguments = parser.parse_args()
    broken = patch("pebblpy.parallel.leader.drain", drain_without_confirming)
    failures = 0
    with broken if arguments.without_confirming_sweep else nullcontext():
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.runs):
            try:
                check_scenario(seed)
            except Exception as error:
                failures += 1
                print(f"seed {seed}: {error!r:.200}", flush=True)
    print(f"{arguments.runs - failures} runs matched the serial search, and {failures} did not")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
