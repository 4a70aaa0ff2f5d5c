"""The seeds that scikit-learn and optuna take, with room to count on from one."""

from pebblpy.checks import check_whole

MAX_SEED = 2**31


def check_seed(seed: int) -> None:
    check_whole("the seed", seed, 0, MAX_SEED)
