"""Dates, durations and other columns that have an order but are not doubles."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from pebblpy.apps.lpboost import (
    Binarizer,
    Condition,
    Dataset,
    Settings,
    explain,
    fit,
    load_model,
    predict,
    read_table,
    save_model,
)
from pebblpy.apps.lpboost.cuts import round_between, value_text
from tests.tables.support import refused, values
from tests.tables.test_columns import column

DAYS = pd.Series(pd.date_range("2019-11-20", periods=24, freq="9D"))
LATE = np.where(DAYS > "2020-03-01", "late", "early")
SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%y", "%d/%m/%y", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y"),
    *("%d.%m.%y", "%d-%m-%Y", "%d-%b-%Y", "%d-%b-%y", "%d%b%Y", "%d %B %Y", "%b %d, %Y"),
    *("%A, %B %d, %Y", "%Y-%m-%dT00:00:00Z", "%Y-%m-%d 05:30+05:30", "%m/%d/%Y 12:00 AM"),
    *("%a %b %d 00:00:00 +0000 %Y", "%d%b%Y:00:00:00", "%Y-%m-%d 00:00:00.000000000 UTC"),
    *("%Y-%m-%d 01:00 CET", "%Y-%m-%d 00:00 JST", "%Y-%m-%d 00:00 Europe/Paris"),
    *("%d-%b-%y 12.00.00.000000 AM", "%Y-%m-%d-00.00.00.000000", "%Y%m%dT000000Z", "%d.%m.%Y."),
    *("%Y年%m月%d日", "%Y. %m. %d.", "%Y:%m:%d 00:00:00", "%Y-%m-%dT01:00+01:00[Europe/Paris]"),
    "%a %b %d %Y 01:00:00 GMT+0100 (Central European Time)",
]


def model_of(x, y=LATE):
    frame = x if isinstance(x, pd.DataFrame) else pd.DataFrame({"x": x})
    return fit(Dataset.of(frame, y), Settings(node_limit=0)).model


def rules_of(x, y=LATE):
    return list(Binarizer().fit(pd.DataFrame({"x": x}), y).get_feature_names_out())


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_date_gives_the_same_rules(read, spelling):
    cells = DAYS.dt.strftime(spelling)
    assert rules_of(cells) == rules_of(read(column(*cells)).frame["x"]) == ["x > 2020-03-01"]


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        DAYS.astype("datetime64[s]"),
        DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        DAYS.dt.to_period("D"),
        DAYS.dt.date,
        DAYS.astype(object),
        DAYS.astype("category"),
    ],
    ids=lambda dates: str(dates.dtype),
)
def test_every_type_of_date_gives_the_same_rules(dates):
    assert rules_of(dates) == ["x > 2020-03-01"]


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.arff"])
def test_dates_are_ordered_in_every_format(tmp_path, name):
    frame, path = pd.DataFrame({"x": DAYS.dt.date, "y": LATE}), tmp_path / name
    if name == "a.arff":
        header = '@relation r\n@attribute x date "yyyy-MM-dd"\n@attribute y {early,late}\n@data\n'
        path.write_text(header + frame.to_csv(index=False, header=False))
    else:
        pytest.importorskip("pyarrow" if name == "a.parquet" else "python_calamine")
        (frame.to_parquet if name == "a.parquet" else frame.to_excel)(path, index=False)
    table = read_table(path)
    model = model_of(*table.split())
    assert "x > 2020-03-01" in str(model) or "x <= 2020-03-01" in str(model)
    assert predict(model, table).labels == list(LATE)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2020-01", "Feb 2020", "3/2020", "2020Q2"], ["2020-01", "2020-02", "2020-03", "2020-04"]),
        (["1st of May 2020", "Sept. 3rd, 2020", "NaT"], ["2020-05-01", "2020-09-03", None]),
        (["2020-W02", "0001-01-01", "9999-12-31"], ["2020-01-06", "0001-01-01", "9999-12-31"]),
        (["1/31/2020 1:05 pm", "2/1/2020 7:05"], ["2020-01-31 13:05", "2020-02-01 07:05"]),
        (["12/31/55", "1/1/69", "1/1/02"], ["1955-12-31", "1969-01-01", "2002-01-01"]),
        (["99-01-31", "01-02-03"], ["1999-01-31", "2001-02-03"]),
        (["01/01/2020", "02/02/2020"], ["2020-01-01", "2020-02-02"]),
    ],
)
def test_what_dates_mean(read, cells, expected):
    assert values(read(column(*cells)).frame)["x"] == [x and pd.Timestamp(x) for x in expected]


@pytest.mark.parametrize(
    "cells",
    [
        ["10-19", "20-29", "5-9"],
        ["1.2.3", "1.2.10", "2.10.11"],
        ["20-45-77", "40-11-62", "60-83-71", "11-02-03"],
        [f"{year}-{year % 100 + 1:02}" for year in range(2005, 2020)],
        ["2010-11", "2011-12", "2012-13"],
        ["3.8.10", "3.10.12", "3.9.18"],
        ["May", "June", "Mon"],
        ["80s", "90s", "80s", "90s"],
        ["1 day", "2 days", "longer"] * 2,
    ],
)
def test_what_only_resembles_dates_or_durations_is_text(read, cells):
    assert values(read(column(*cells)).frame)["x"] == cells


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        (["01/02/2020", "03/04/2020"], "dmy", "2020-02-01"),
        (["01.02.2020", "03.04.2020"], "mdy", "2020-01-02"),
        (["20-01-31", "20-02-15"], "ymd", "2020-01-31"),
        (["18-03-01", "19-04-01"], "ymd", "2018-03-01"),
    ],
)
def test_the_order_of_day_and_month_is_never_guessed(read, cells, order, first):
    with refused("line 2, column 'x'", repr(cells[0]), f"--date-order {order}"):
        read(column(*cells)).frame  # noqa: B018
    with refused("column 'x'", repr(cells[0]), "dayfirst"):
        Dataset.of(pd.DataFrame({"x": cells}), [0, 1])
    assert read(column(*cells), date_order=order).frame["x"][0] == pd.Timestamp(first)


@pytest.mark.parametrize("cell", ["unknown", "30/02/2020", "02/29/2020"])
def test_one_odd_cell_does_not_turn_dates_into_categories(read, cell):
    text = column(*DAYS.dt.strftime("%d/%m/%Y"), cell)
    with refused("line 26, column 'x'", repr(cell), "--missing", "--text"):
        read(text).frame  # noqa: B018
    assert values(read(text, missing=cell).frame)["x"] == [*DAYS, None]
    assert values(read(text, text="x").frame)["x"][-1] == cell


def test_a_date_can_mark_a_missing_value_in_any_spelling(read):
    table = read(column("31/01/2020", "31/12/9999"), missing="9999-12-31")
    assert values(table.frame)["x"] == [pd.Timestamp("2020-01-31"), None]


def test_a_model_remembers_the_order_of_day_and_month(read, tmp_path):
    frame = read(column(*DAYS.dt.strftime("%d/%m/%Y"))).frame
    save_model(model_of(frame[["x"]]), tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    for cell in ("01/04/2020", "01/04/20", "04/13/2020", "2020-04-01", "20200401"):
        assert predict(model, read(f"x\n{cell}\n")).labels == ["late"]
        assert list(model.predict(pd.DataFrame({"x": [cell]}))) == ["late"]
    assert predict(model, read("x\n01/04/2020\n", date_order="mdy")).labels == ["early"]
    with refused("line 2, column 'x'", "--date-order"):
        predict(model_of(DAYS), read("x\n01/04/2020\n"))
    with refused("line 2, column 'x'", "'43922' is not a date"):
        predict(model, read("x\n43922\n"))


def test_a_two_digit_year_is_in_the_century_of_training(read):
    model = model_of(DAYS - pd.DateOffset(years=80))
    assert predict(model, read("x\n31-Jan-39\n31-Jan-41\n")).labels == ["early", "late"]


def test_a_time_without_a_zone_is_in_that_of_training():
    hours = pd.Series(pd.date_range("2020-01-01", periods=24, freq="h", tz="Asia/Tokyo"))
    model = model_of(hours)
    assert list(model.predict(pd.DataFrame({"x": hours.dt.tz_localize(None)}))) == list(LATE)


@pytest.mark.parametrize(
    "spell",
    [
        lambda hours: timedelta(hours=hours),
        lambda hours: str(timedelta(hours=hours)),
        lambda hours: str(pd.Timedelta(hours=hours)),
        lambda hours: pd.Timedelta(hours=hours).isoformat(),
        "{}:00".format,
        "{} hours".format,
        "{}h 0m".format,
    ],
)
def test_durations_are_ordered(read, spell):
    hours = np.arange(0, 120, 5)
    cells = list(map(spell, hours.tolist()))
    in_file = read(column(*cells)).frame["x"]
    assert rules_of(cells, hours > 48) == rules_of(in_file, hours > 48) == ["x > 2 days"]


def test_minutes_and_seconds_beside_longer_times_are_not_taken_for_hours(read):
    with refused("line 2, column 'x'", "'59:30' could start with hours or with minutes"):
        read(column("59:30", "1:02:11")).frame  # noqa: B018


@pytest.mark.parametrize("period", ["W", "M", "Q", "Y"])
def test_periods_are_read_back_from_a_file(read, period):
    frame = DAYS.dt.to_period(period).to_frame("x")
    late = frame["x"] > frame["x"].min()
    table = read(frame.assign(z=1).to_csv(index=False))
    assert predict(model_of(frame, late), table).labels == list(map(str, late))


def test_eight_digits_are_a_date_if_they_are_text():
    assert rules_of(DAYS.dt.strftime("%Y%m%d")) == ["x > 2020-03-01"]


def test_times_of_day_are_ordered():
    times = pd.Series(pd.date_range("2020-01-01 00:20", periods=24, freq="h"))
    for spelled in (times.dt.time, times.dt.strftime("%I:%M %p")):
        assert rules_of(spelled, times.dt.hour >= 15) == ["x > 15:00:00"]


def test_an_ordered_categorical_gets_thresholds_in_its_order(read):
    pytest.importorskip("pyarrow")
    order = ["none", "low", "unused", "medium", "high", "extreme"]
    sizes = pd.Series(pd.Categorical(["none", "low", "medium", "high"] * 6, order, ordered=True))
    table = read(sizes.to_frame("x").to_parquet(), "a.parquet")
    y = sizes >= "medium"
    assert rules_of(sizes, y) == rules_of(table.frame["x"], y) == ['x > "low"']
    new = read("x\nextreme\nLow\nmedium\n")
    assert predict(model_of(sizes, y), new).labels == ["True", "False", "True"]


def test_long_integers_are_not_rounded(read):
    numbers = [2**60 + step for step in range(24)]
    y = [number > 2**60 + 10 for number in numbers]
    table = read(column(*numbers, ""))
    assert rules_of(numbers, y) == rules_of(table.frame["x"][:24], y) == [f"x > {2**60 + 10}"]


@pytest.mark.parametrize(
    ("x", "shown"),
    [
        (DAYS + timedelta(hours=1), "2020-06-14 01:00:00"),
        (DAYS - DAYS[5], "162 days"),
        (pd.Series(pd.Categorical.from_codes(np.arange(24) // 6, [*"dcba"], ordered=True)), "a"),
        (pd.Series(2**60 + np.arange(24) // 2), 2**60 + 11),
        (pd.Series([*range(23), np.inf]), "inf"),
    ],
)
def test_each_kind_is_saved_and_explained(read, tmp_path, x, shown):
    model = model_of(x)
    save_model(model, tmp_path / "model.json")
    assert load_model(tmp_path / "model.json") == model
    table = read(x.to_frame("x").to_csv(index=False))
    assert predict(model, table).labels == list(LATE)
    always = replace(model.rules[0], conditions=(Condition("x", "not in", ()),))
    (last,) = explain(replace(model, rules=(always,)), table, rows=[24])
    assert last.to_dict()["values"] == {"x": shown}


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (date(2019, 10, 5), date(2020, 2, 7), "2020-01-01"),
        (date(2020, 3, 31), date(2020, 4, 1), "2020-03-31"),
        ("1950-03-01 09:10", "1950-03-01 10:20", "1950-03-01 10:00:00"),
        (timedelta(hours=-30), timedelta(hours=-29), "-30:00:00"),
        (timedelta(seconds=-1.5), timedelta(seconds=-1.499), "-00:00:01.500000"),
        (timedelta(hours=-30), timedelta(hours=-20), "-1 day"),
        (timedelta(seconds=0.1), timedelta(seconds=0.2), "00:00:00.150000"),
    ],
)
def test_thresholds_are_round(low, high, text):
    kind = pd.Timedelta if isinstance(low, timedelta) else pd.Timestamp
    threshold = round_between(kind(low).as_unit("us"), kind(high).as_unit("us"))
    assert (value_text(threshold), kind(text)) == (text, threshold)


def test_dates_without_leading_zeros_are_not_taken_for_versions(read):
    cells = [f"{day.day}.{day.month}.{day:%y}" for day in DAYS]
    assert values(read(column(*cells)).frame)["x"] == list(DAYS)


def test_dates_that_a_file_has_as_numbers_are_dates_and_not_running_numbers(read):
    table = read(column(*DAYS.dt.strftime("%Y%m%d"), "NA"))
    labels = [*LATE, "early"]
    frame = table.frame[["x"]].rename(columns={"x": "joined"})
    model = model_of(frame, labels)
    assert "2020-03-01" in str(model)
    assert list(model.predict(frame)) == labels
    assert predict(model, read("joined,z\n20200401,1\n2020-02-01,1\n")).labels == ["late", "early"]


def test_durations_as_r_prints_them(read):
    found = values(read(column("90 mins", "30 secs")).frame)["x"]
    assert found == [timedelta(minutes=90), timedelta(seconds=30)]
