"""Measure the classifier's accuracy and speed beside other methods. RuleFit needs imodels."""

import argparse
import resource
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from reporting import DATA, print_table, verdict
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from threadpoolctl import threadpool_limits

from pebblpy.apps.lpboost import LPBoostClassifier

BOOSTING = "HistGradientBoosting"
SMALL_MODELS = ("FIGS", "RIPPER", "DecisionTree_depth4")


class Check(NamedTuple):
    name: str
    measured: float
    least: float = -np.inf
    most: float = np.inf

    def row(self) -> list[str]:
        target = f"at least {self.least:g}" if self.most == np.inf else f"at most {self.most:g}"
        met = self.least <= self.measured <= self.most
        return [self.name, f"{self.measured:.2f}", verdict(target, met)]


class Split(NamedTuple):
    train: pd.DataFrame
    train_labels: Any
    test: pd.DataFrame
    test_labels: Any


@dataclass(frozen=True)
class Suite:
    folder: Path
    seed: int
    only: list[str] | None

    @property
    def baselines(self) -> pd.DataFrame:
        """Accuracy in percent, by table and method."""
        listed = pd.read_csv(self.folder / "baselines.csv")
        accuracy = 100 * listed.pivot(index="dataset", columns="method", values="accuracy")
        return accuracy.loc[self.only or list(listed["dataset"].unique())]

    def splits(self, name: str) -> Iterator[Split]:
        path = next((self.folder / "clean").glob(f"{name}.csv*"))
        table = pd.read_csv(path, keep_default_na=False, na_values=[""])
        labels = table.pop("class").to_numpy()
        table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
        folds = StratifiedKFold(5, shuffle=True, random_state=self.seed)
        for train, test in folds.split(table, labels):
            yield Split(table.iloc[train], labels[train], table.iloc[test], labels[test])

    def cross_validate(self, **settings: Any) -> pd.DataFrame:
        """Means over the folds, for each table."""
        means = {
            name: pd.DataFrame(map(partial(score, settings), self.splits(name))).mean()
            for name in self.baselines.index
        }
        return pd.DataFrame(means).T


def score(settings: dict[str, Any], split: Split) -> dict[str, float]:
    classifier = LPBoostClassifier(**settings).fit(split.train, split.train_labels)
    return {
        "accuracy": 100 * classifier.score(split.test, split.test_labels),
        "log-loss": log_loss(split.test_labels, classifier.predict_proba(split.test)),
        "rules": len(classifier.rules_),
        "exact": classifier.result_.proof.startswith("Exact"),
    }


def seconds(
    function: Callable[..., Any], *arguments: Any, clock: Callable[[], float] = time.process_time
) -> float:
    started = clock()
    function(*arguments)
    return clock() - started


def accuracy(suite: Suite) -> Iterator[Check]:
    """Without exact pricing too, to show what that buys."""
    default, theirs = suite.cross_validate(), suite.baselines
    heuristic = suite.cross_validate(node_limit=0)
    ours = default["accuracy"]
    unlimited, twelve = (suite.cross_validate(max_rules=most)["accuracy"] for most in (None, 12))
    columns = {
        "Default": ours,
        "Its rules": default["rules"],
        "`max_rules=None`": unlimited,
        "`max_rules=12`": twelve,
        "`node_limit=0`": heuristic["accuracy"],
        "Boosting": theirs[BOOSTING],
        "RuleFit": theirs["RuleFit"],
    }
    table = pd.DataFrame(columns)
    table.loc["**mean**"] = table.mean(skipna=False)
    print_table(["Table", *table], table.round(1).astype(object).fillna("").itertuples())
    loss, heuristic_loss = default["log-loss"].mean(), heuristic["log-loss"].mean()
    print(
        f"The last pricing was exact in {default['exact'].mean():.0%} of the default fits. Their "
        f"mean log-loss is {loss:.3f}, and {heuristic_loss:.3f} with `node_limit=0`.\n"
    )
    yield Check("Mean lead over RuleFit", (ours - theirs["RuleFit"]).mean(), least=1)
    yield Check("Least lead over RuleFit", (ours - theirs["RuleFit"]).min(), least=-3)
    yield Check("Mean lead over boosting", (ours - theirs[BOOSTING]).mean(), least=-0.5)
    yield Check("The same with `max_rules=None`", (unlimited - theirs[BOOSTING]).mean(), least=0)
    for name in SMALL_MODELS:
        yield Check(f"Lead of 12 rules over {name}", (twelve - theirs[name]).mean(), least=1.5)


def rulefit(suite: Suite) -> Iterator[Check]:
    """One fold of each table on which RuleFit finishes."""
    from imodels import RuleFitClassifier

    times = {}
    for name in suite.baselines["RuleFit"].dropna().index:
        table, labels, *_ = next(suite.splits(name))
        numbers = pd.get_dummies(table.fillna(table.median(numeric_only=True)), dtype=float)
        rival = RuleFitClassifier(random_state=0)
        rival = OneVsRestClassifier(rival) if len(set(labels)) > 2 else rival
        times[name] = {
            "ours": seconds(LPBoostClassifier().fit, table, labels),
            "RuleFit": seconds(rival.fit, numbers.to_numpy(float), pd.factorize(labels)[0]),
        }
    measured = pd.DataFrame(times).T
    ratio = statistics.geometric_mean(measured["RuleFit"] / measured["ours"])
    span = f"{measured['ours'].min():.1f} to {measured['ours'].max():.1f} s"
    yield Check(f"RuleFit's time over ours ({span}), geometric mean", ratio, least=2)


def adult(suite: Suite) -> Iterator[Check]:
    table, labels, *_ = next(suite.splits("adult"))
    methods = {
        "boosting": HistGradientBoostingClassifier(random_state=0),
        "one worker": LPBoostClassifier(),
        "two workers": LPBoostClassifier(n_jobs=2),
    }
    wall = {
        name: min(seconds(method.fit, table, labels, clock=time.perf_counter) for _ in range(2))
        for name, method in methods.items()
    }
    theirs, one, two = wall.values()
    yield Check(f"Adult: our {one:.1f} s over boosting's {theirs:.2f} s", one / theirs, most=30)
    yield Check("Adult: speed-up of two workers", one / two, least=1.6)


def generated(rows: int) -> tuple[Any, Any]:
    """Fifty normal columns, of which ten decide the class, with noise."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 50))
    signal = x[:, 0] * x[:, 1] + np.abs(x[:, 2]) - (x[:, 3] > 0.5) + x[:, 4:10].sum(axis=1) / 3
    return x, signal + random.logistic(size=rows) / 2 > 0.5


def scaling(_: Suite) -> Iterator[Check]:
    small, large = (seconds(LPBoostClassifier().fit, *generated(n)) for n in (50_000, 500_000))
    yield Check(
        f"500,000 rows' {large:.0f} s over 50,000 rows' {small:.0f} s", large / small, most=12
    )
    yield Check(
        "Peak GB for that", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, most=4
    )


def prediction(suite: Suite) -> Iterator[Check]:
    """A million rows, of numbers and of a mixed table."""
    table, labels, *_ = next(suite.splits("adult"))
    cases = {
        "numbers": (*generated(10_000), generated(1_000_000)[0]),
        "adult": (table, labels, table.sample(1_000_000, replace=True, random_state=0)),
    }
    for name, (train, train_labels, rows) in cases.items():
        ours, theirs = (
            seconds(method.fit(train, train_labels).predict, rows)
            for method in (LPBoostClassifier(), HistGradientBoostingClassifier(random_state=0))
        )
        what = (
            f"Predicting a million rows of {name}: boosting's {theirs:.1f} s over our {ours:.2f} s"
        )
        yield Check(what, theirs / ours, least=2)


PARTS = {part.__name__: part for part in (accuracy, rulefit, adult, scaling, prediction)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the classifier beside other methods.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=0, help="of the folds; the baselines used 0")
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="only these tables")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {min(unknown)}")

    suite = Suite(DATA / "tabular", arguments.seed, arguments.tables)
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        LPBoostClassifier().fit(*generated(100))  # loads the compiled code
        checks = [check for name in arguments.parts or PARTS for check in PARTS[name](suite)]
    print_table(["What", "Measured", "Target"], (check.row() for check in checks))


if __name__ == "__main__":
    main()
