import numpy as np
import pandas as pd

from pebblpy.apps.lpboost import Dataset


def dataset(labels, **columns):
    return Dataset.of(pd.DataFrame(columns), list(labels))


def mixed_table(rows=300, classes=2, seed=0):
    """Numbers, gaps, categories and booleans, and noisy labels that depend on them all."""
    random = np.random.default_rng(seed)
    a, b, c, noise = random.normal(size=(4, rows))
    job = random.choice(np.array([*"pqrstu", None]), rows)
    frame = pd.DataFrame(
        {"a": a, "b": np.where(b > 1.2, np.nan, b), "job": job, "member": c > 0, "same": 1}
    )
    truth = a * b + (c > 0) + 1.5 * frame["job"].isin(["p", "q", "r"]) + noise / 2
    return frame, pd.qcut(truth, classes, labels=False).to_numpy()
