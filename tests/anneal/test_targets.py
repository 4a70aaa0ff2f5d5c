"""The table of targets, as spreadsheets save it."""

import pytest

from pebblpy import InputError
from pebblpy.apps.anneal.tts.files import read_targets


@pytest.mark.parametrize(
    "text",
    [
        "Best value for each file,\n,\nfile,value\ng.txt,2.5,\n",
        'sep=;\n"File";"note; more";"Value";\ngraphs\\g.txt;;2,5\n',
    ],
)
def test_titles_and_decimal_commas(tmp_path, text):
    (table := tmp_path / "best.csv").write_text(text)
    assert read_targets(table, ["g.txt.bz2"]) == {"g.txt.bz2": 2.5}


@pytest.mark.parametrize("text", ["file;value\ng.txt;11.624", 'file,value\ng.txt,"11,624"'])
def test_a_mark_that_may_group_thousands_is_refused(tmp_path, text):
    (table := tmp_path / "best.csv").write_text(text)
    with pytest.raises(InputError, match=r"line 2: .* two ways"):
        read_targets(table, ["g.txt"])
