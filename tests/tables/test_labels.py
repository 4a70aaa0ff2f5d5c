import pytest

from tests.tables.support import refused


def table(*labels):
    return "x,y\n" + "".join(f"{row},{label}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize(
    "labels",
    [
        ["01", "02"],
        ["+1", "-1"],
        ["0.0", "1.0", "2.0"],
        ["0.5", "1.5"],
        ["NA", "EU", "ASIA"],
        ["None", "mild"],
        ["TRUE", "false"],
    ],
)
def test_labels_stay_as_they_were_written(read, labels):
    features, found = read(table(*labels)).split()
    assert (list(features), found.name, list(found)) == (["x"], "y", labels)


def test_na_as_a_class_gets_a_warning(read, caplog):
    read(table("NA", "EU")).split()
    assert "'NA' is taken as a class" in caplog.text


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["p", "", "q", "?"], "line 3, column 'y': the class is missing (in 2 of 4 rows)"),
        (["0", "1", "NA"], "line 4, column 'y': the class is missing"),
        (["yes", "NA", "no"], "line 3, column 'y': the class is missing"),
        (["p", "p"], "line 2, column 'y': there is only one class, 'p'"),
        (["1", "2.5", "3.7"], "line 3, column 'y': the target is continuous"),
        (list(range(30)) * 3, "the target is continuous (30 different numbers"),
        ([f"id{n}" for n in range(30)], "30 different labels in 30 rows"),
    ],
)
def test_a_target_that_is_not_classes(read, labels, message):
    with refused("data.csv", message):
        read(table(*labels)).split()


def test_many_numbered_classes_can_be_confirmed(read):
    _, labels = read(table(*list(range(26)) * 3), text=["y"]).split()
    assert labels.nunique() == 26


def test_a_target_by_name(read):
    features, labels = read("kind,x\np,1\nq,2\n").split("kind")
    assert (list(features), list(labels)) == (["x"], ["p", "q"])
    with refused("no column is named 'knid'", "'kind'"):
        read("kind,x\np,1\nq,2\n").split("knid")


@pytest.mark.parametrize(
    "labels", [["good", "GOOD", "good."], ["1", "1.0", "+1"], ["so so", "So so", "so  so"]]
)
def test_labels_that_may_be_one_need_an_option(read, labels):
    text = table("0", *labels, labels[0])
    with refused("line 4, column 'y'", repr(labels[1]), "--merge-labels", "--keep-labels"):
        read(text).split()
    assert list(read(text, merge_labels=True).split()[1]) == ["0", *[labels[0]] * 4]
    assert list(read(text, merge_labels=False).split()[1]) == ["0", *labels, labels[0]]
