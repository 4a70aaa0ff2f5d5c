"""The estimators among scikit-learn's tools."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

from pebblpy.apps.lpboost import Binarizer, LPBoostClassifier, load_model, save_model
from tests.support import shared

from .support import mixed_table

FRAME, Y = mixed_table(1000)


@pytest.fixture(scope="module")
def classifier():
    return LPBoostClassifier().fit(FRAME, Y)


@pytest.mark.filterwarnings("ignore:the model is constant")
@parametrize_with_checks([LPBoostClassifier(), Binarizer()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_probabilities_are_calibrated_on_new_rows(classifier):
    frame, y = mixed_table(20_000, seed=1)
    observed, predicted = calibration_curve(y, classifier.predict_proba(frame)[:, 1], n_bins=5)
    assert np.abs(observed - predicted).mean() < 0.05
    assert classifier.score(frame, y) > 0.8


def test_importances_follow_the_columns(classifier):
    importances = dict(
        zip(classifier.feature_names_in_, classifier.feature_importances_, strict=True)
    )
    assert importances.pop("same") == 0
    assert min(importances.values()) > 0
    assert sum(importances.values()) == pytest.approx(1)


def test_a_saved_model_predicts_identically(classifier, tmp_path):
    save_model(classifier.model_, tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert (model.probabilities(model.scores(FRAME)) == classifier.predict_proba(FRAME)).all()


def test_grid_search_and_pipelines_take_a_mixed_table():
    search = GridSearchCV(LPBoostClassifier(), {"max_rules": [1, 10]}, cv=2)
    assert search.fit(FRAME[:300], Y[:300]).best_params_ == {"max_rules": 10}
    binarizer = Binarizer().set_output(transform="pandas")
    assert make_pipeline(binarizer, LogisticRegression()).fit(FRAME, Y).score(FRAME, Y) > 0.65


def test_a_default_one_hot_encoder_may_come_first():
    frame, y = FRAME[["job", "member"]].fillna("none"), FRAME["job"].isin(["p", "q"])
    assert make_pipeline(OneHotEncoder(), LPBoostClassifier()).fit(frame, y).score(frame, y) == 1


@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.coo_array])
def test_sparse_input_gives_what_the_dense_array_gives(container):
    dense = np.maximum(FRAME[["a", "b"]][:150], 0).to_numpy(np.float32)
    matrix, y = container(dense), Y[:150]
    ours, theirs = (LPBoostClassifier().fit(each, y) for each in (matrix, dense))
    assert ours.model_ == theirs.model_
    assert (ours.model_.predict_proba(matrix) == theirs.predict_proba(dense)).all()
    assert (Binarizer().fit_transform(matrix, y) == Binarizer().fit_transform(dense, y)).all()


def test_sparse_input_is_never_made_dense_as_a_whole():
    matrix = sparse.random(5000, 300, density=0.001, format="csr", random_state=0)
    tracemalloc.start()
    Binarizer(1).fit(matrix, np.arange(5000) % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * 300 * 8 / 2


@pytest.mark.parametrize("labels", [[False, True], [-1, 10], [2.0, 10.0], ["b", "a"]])
def test_labels_come_back_as_they_were_given(labels):
    x, y = [[1], [2], [8], [9]], np.repeat(labels, 2)
    predicted = LPBoostClassifier(class_weight={labels[0]: 2}).fit(x, y).predict(x)
    assert (predicted.dtype, predicted.tolist()) == (y.dtype, y.tolist())


def test_a_clone_shares_the_communicator():
    comm = object()
    assert clone(LPBoostClassifier(comm=comm)).comm is comm


def test_tic_tac_toe_gives_its_eight_rules():
    table = pd.read_csv(shared("data/tabular/clean/tic_tac_toe.csv"))
    y = table.pop("class")
    classifier = LPBoostClassifier().fit(table, y)
    assert classifier.score(table, y) == 1
    assert [text.count(' is "x"') for text in classifier.rules_["rule"]] == [3] * 8
