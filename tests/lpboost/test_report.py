"""The page about a fit."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from pebblpy.apps.lpboost import Dataset, Settings, fit, report_page

NAMES = COLUMN, LEVEL, LABEL, TARGET = "<script>", "<img src=x>", '"><b>&amp;', "</title>$title"


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({COLUMN: random.random(120), "tag": random.choice([LEVEL, "z"], 120)})
    labels = np.where((frame[COLUMN] > 0.4) & (frame["tag"] == LEVEL), LABEL, "plain")
    return Dataset.of(frame, labels, target=TARGET)


def parsed(result):
    """The body of the page, which must hold no element that a user's text could have made."""
    page = report_page(result, TARGET)
    assert page.count("</title>") == 1
    body = ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])
    assert not {"script", "img", "b", "link"} & {element.tag for element in body.iter()}
    return body


def headings(body):
    return [heading.text for heading in body.iter("h2")]


def test_names_and_values_stay_text(data):
    result = replace(fit(data, Settings(holdout=0.2)), warnings=("<b>careful",))
    body = parsed(result)
    text = "".join(body.itertext())
    assert all(rule.text in text for rule in result.model.rules)
    assert all(name in text for name in (COLUMN, LABEL, TARGET, "<b>careful", "Held-out"))
    assert headings(body)[2:5] == ["Validation", "Accuracy against size", "Convergence"]
    assert len(list(body.iter("svg"))) == 4


def test_a_plain_fit_shows_its_bound(data):
    body = parsed(fit(data, Settings.plain(0.2)))
    assert "Validation" not in headings(body)
    assert {"objective", "bound"} == {group.get("class") for group in body.iter("g")}


@pytest.mark.parametrize("settings", [Settings(time_limit=0), Settings.plain(time_limit=0)])
def test_a_fit_that_stopped_at_once(data, settings):
    assert "Convergence" in headings(parsed(fit(data, settings)))


def test_a_table_too_small_to_validate():
    data = Dataset.of(pd.DataFrame({"x": [1.0, 1.0]}), ["a", "b"])
    assert "Columns" not in headings(parsed(fit(data, Settings())))
