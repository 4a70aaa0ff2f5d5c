"""Separators, headers and encodings."""

import gzip

import pytest

from tests.tables.support import refused, values

HEADER = "width (cm),2nd,job,kind\n"
ROWS = "1.5,10,café,cat\n2,?,nurse,dog\n3.25,30,,cat\n4,40,nurse,dog\n"
CLEAN = HEADER + ROWS
EXPECTED = {
    "width (cm)": [1.5, 2, 3.25, 4],
    "2nd": [10, None, 30, 40],
    "job": ["café", "nurse", None, "nurse"],
    "kind": ["cat", "dog", "cat", "dog"],
}

SPELLINGS = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "joined files": HEADER + "\ufeff" + ROWS.replace("\n", "\n\ufeff"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "a separator after each line": CLEAN.replace("\n", ",\n"),
    "a separator after each row": HEADER + ROWS.replace("\n", ",\n"),
    "a separator after one row": CLEAN.replace("dog\n", "dog,,\n", 1),
    "a separator after the header": HEADER.replace("\n", ",\n") + ROWS,
    "spaces and quotes": CLEAN.replace("nurse", '"nurse"').replace(",", ", "),
    "spaces on both sides": CLEAN.replace(",", " , "),
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "a separate accent": CLEAN.replace("é", "e\u0301"),
    "NA": CLEAN.replace("?", "NA").replace(",,", ",NA,"),
    "row names": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_ways_to_write_one_table(read, text):
    assert values(read(text).frame) == EXPECTED


def test_gzip(read):
    assert values(read(gzip.compress(CLEAN.encode()), "data.CSV.GZ").frame) == EXPECTED


@pytest.mark.parametrize(
    ("content", "advice", "options"),
    [
        ("Survey\n\n" + CLEAN, "--header-line 3", {"header_line": 3}),
        ("Survey 2024,,,\n,,,\n" + CLEAN, "--header-line 3", {"header_line": 3}),
        ("2024\n" + CLEAN, "--header-line 2", {"header_line": 2}),
        ("Exported,2024\nBy,me\n" + CLEAN, "--header-line 3", {"header_line": 3}),
        ("sep=;\n" + CLEAN.replace(",", ";"), "--header-line 2", {"header_line": 2}),
        ("size,size,about,about\n" + CLEAN, "--header-line 2", {"header_line": 2}),
        (CLEAN.encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
        (CLEAN.encode("utf-16-le"), "--encoding", {"encoding": "utf-16-le"}),
        (CLEAN.replace(",", ":"), "--separator", {"separator": ":"}),
    ],
)
def test_the_option_that_a_message_names_gives_the_clean_table(read, content, advice, options):
    with refused("data.csv", advice):
        read(content).split()
    assert values(read(content, **options).frame) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "?,10,a\n2,20,b\n",
        "x,o,won\no,x,lost\nx,o,won\n",
        "0,1,a\n1,0,b\n1,1,a\n",
        "1,Al,p\n2,Bo,q\n",
    ],
)
def test_a_missing_header_is_noticed(read, text):
    with refused("line 1", "--no-header"):
        read(text)
    table = read(text, no_header=True)
    assert (len(table), table.names[:2]) == (text.count("\n"), ["column1", "column2"])


@pytest.mark.parametrize("header", ["0,1,2,y", "1,2,3,y", "age,2019,2020,a", "<script>,b,c,d"])
def test_unusual_headers_need_no_option(read, header):
    assert read(f"{header}\n0,1,1,a\n1,0,0,b\n").names == header.split(",")


def test_a_header_of_years_can_be_confirmed(read):
    text = "2019,2020,y\n5,6,a\n7,8,b\n"
    with refused("--header-line 1"):
        read(text)
    assert read(text, header_line=1).names == ["2019", "2020", "y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of data"),
        ("a,y\n", "no rows of data"),
        ("a,y\n1,p\n2,q,3\n", "line 3: 3 cells, but the table has 2"),
        ("a,b,y\n1,2,p\n\n2,q\n3,4,p\n", "line 4: 2 cells, but the table has 3"),
        ('a,y\n1,p\n2,"q\n3,p\n', "line 3: a quote is never closed"),
        ("a,a,y\n1,2,p\n2,3,q\n", "line 1: 2 columns are named 'a'"),
        ("a,,y\n5,2,p\n2,3,q\n", "column 2: it has values but no name"),
        ("a,b,y\ncm,kg,\n1,2,p\n2,3,q\n", "line 2: this does not look like the rows"),
        ("a,b,y\n-,-,\n1,2,p\n2,3,q\n", "if it holds units"),
        ('a,t,y\n1,"two\nlines",p\n\n2,b,q\n3,b,q\nred,c,q\n', "line 7, column 'a'"),
        ("a,y\n1,p\0\n", "line 2: a NUL character"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_place(read, text, message):
    with refused("data.csv", message):
        read(text).split()


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"decimal": ";"},
        {"separator": "ab"},
        {"header_line": 0},
        {"header_line": 1, "no_header": True},
    ],
)
def test_bad_options_are_named(read, options):
    with refused("--" + next(iter(options)).replace("_", "-")):
        read(CLEAN, **options)


def test_a_quoted_empty_cell_is_a_row_of_a_one_column_file(read):
    assert values(read('x\n1\n""\n\n3\n').frame) == {"x": [1, None, 3]}
