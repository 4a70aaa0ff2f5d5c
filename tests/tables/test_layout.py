"""Separators, headers and encodings."""

import bz2
import csv
import gzip
import io
import lzma
import random
import tracemalloc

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
    "a title": "Survey\n\n" + CLEAN,
    "a title with separators": "Survey 2024,,,\n,,,\n" + CLEAN,
    "a number for a title": "2024\n" + CLEAN,
    "notes of two cells": "Exported,2024\nBy,me\n" * 4 + CLEAN,
    "commas in notes": "Pets, 2024\n" * 3 + CLEAN.replace(",", ";").replace(".", ","),
    "a note with many commas": "Cats, dogs, nurses, cafés, and more\n" + CLEAN,
    "comments": "# one, two, three, four\n# five\n" + CLEAN + "# the end\n",
    "names for groups of columns": "size,,about,\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "an unusual separator line": '"sep=:"\r\nSurvey\n' + CLEAN.replace(",", ":"),
    "the header again": CLEAN.replace("3.25", HEADER + "3.25"),
    "totals": CLEAN + ",,,\nTotal,80,,\n",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_ways_to_write_one_table(read, text):
    assert values(read(text).frame) == EXPECTED


@pytest.mark.parametrize(("packer", "suffix"), [(gzip, "GZ"), (bz2, "bz2"), (lzma, "xz")])
def test_compressed_files(read, packer, suffix):
    assert values(read(packer.compress(CLEAN.encode()), f"data.CSV.{suffix}").frame) == EXPECTED


def test_blank_lines_take_no_memory_of_their_own(read):
    packed = gzip.compress((HEADER + "\n" * 4_000_000 + ROWS).encode())
    tracemalloc.start()
    try:
        table = read(packed, "data.csv.gz")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (table.lines[0], peak < 16_000_000) == (4_000_002, True)


@pytest.mark.parametrize(
    ("content", "advice", "options"),
    [
        ("size,size,about,about\n" + CLEAN, "--header-line 2", {"header_line": 2}),
        ("Exported,today,by,me\nRows,4\n\n" + CLEAN, "--header-line 4", {"header_line": 4}),
        (CLEAN + "Source: a survey\n", "--last-line 5", {"last_line": 5}),
        (CLEAN + "Source: a survey,,,\n", "--last-line 5", {"last_line": 5}),
        (CLEAN + ",,,\nAsked in May,,,\nor June,,,\n", "--last-line 5", {"last_line": 5}),
        (CLEAN + "Total,,,4\n", "--last-line 5", {"last_line": 5}),
        (CLEAN + "Average,26.7,,\n", "--last-line 5", {"last_line": 5}),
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
        "1,2\n3,4\n5,6\n",
        "0,1,2\n0,4,2\n1,1,3\n",
        "unknown,5,a\n1,6,b\n2,6,b\nunknown,7,a\n",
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
        ("Source,survey\nc,y\n" + "u,p\nv,q\n" * 10, "--header-line 2"),
        ("a,y\nr1,2,p\nr2,3,q\n", "begin the header with a separator"),
        ("a,b\n-,-\n1,2\n2,3\n", "if it holds units"),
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
        {"last_line": 0},
        {"header_line": 1, "no_header": True},
    ],
)
def test_bad_options_are_named(read, options):
    with refused("--" + next(iter(options)).replace("_", "-")):
        read(CLEAN, **options)


def test_a_quoted_empty_cell_is_a_row_of_a_one_column_file(read):
    assert values(read('x\n1\n""\n\n3\n').frame) == {"x": [1, None, 3]}


def test_a_title_above_a_table_of_text(read):
    assert values(read("Games\nfirst,result\nx,won\no,lost\n").frame)["first"] == ["x", "o"]


def test_a_title_above_a_table_with_no_header(read):
    with refused("line 2", "--no-header"):
        read("Survey\n" + ROWS)
    assert len(read("Survey\n" + ROWS, no_header=True)) == 4


@pytest.mark.parametrize("header", ["#,a,y", "# n,a,y", "0,1,2"])
def test_the_headers_of_numpy_and_pandas(read, header):
    table = read(f"{header}\n0.5,1.5,1\n2.5,0.5,0\n")
    assert (table.names, len(table)) == (header.split(","), 2)


def test_two_separators_that_fit_alike(read):
    text = "a|b,y\nu|v,p\nw|x,q\n"
    with refused("'|' and ','", "--separator"):
        read(text)
    assert read(text, separator=",").names == ["a|b", "y"]
    assert read("width, cm;y\n1,5;p\n2,5;q\n").names == ["width, cm", "y"]


def test_totals_in_any_language_are_noticed(read):
    text = "shop,sold,lost\na,5,1\nb,7,2\nc,2,2\nd,4,1\nYhteensä,18,6\n"
    with refused("line 6", "totals", "--last-line 5", "--last-line 6"):
        read(text)
    assert [len(read(text, last_line=line)) for line in (5, 6)] == [4, 5]


@pytest.mark.parametrize("last", ["average,9,p", "total,9,p", "new,,"])
def test_a_last_row_that_only_resembles_a_footer(read, last):
    assert len(read(f"cover,x,y\ntotal,1,p\nnone,2,q\n\n{last}\n")) == 3


@pytest.mark.parametrize(
    ("separator", "cells"),
    [
        ("\t", ["a", '"', "b", '"', "c"]),
        (",", ["a", '"', "b", '"', "c"]),
        ("\t", ["a", '"', "b", "c", "d"]),
        ("\t", ['"Best film', "a", 'a 12"', '"So" it is', "b"]),
    ],
)
def test_stray_quotes_swallow_no_rows(read, separator, cells):
    rows = [("x", "note", "y"), *((str(at), cell, "pq"[at % 2]) for at, cell in enumerate(cells))]
    assert values(read("\n".join(map(separator.join, rows))).frame)["note"] == cells


def test_stray_quotes_among_commas_are_refused(read):
    with refused("line 2", "a quote is never closed"):
        read('x,note,y\n1,"Best film,p\n2,a,q\n3,a 12" disc,p\n')


@pytest.mark.parametrize("separator", ",;\t")
def test_whatever_the_csv_module_writes_is_read_back(read, separator):
    generator = random.Random(0)
    for _ in range(30):
        alphabets = generator.choices(['ab,;\t"#', 'ab"\n#'], k=5)
        notes = ["".join(generator.choices(alphabet, k=4)) for alphabet in alphabets]
        written = io.StringIO()
        rows = [("x", "note", "y"), *((at, note, 7 - at) for at, note in enumerate(notes))]
        csv.writer(written, delimiter=separator).writerows(rows)
        found = values(read(written.getvalue(), text=["note"]).frame)["note"]
        assert found == [note.strip() or None for note in notes]


@pytest.mark.parametrize(("separator", "note"), [("\t", "see\nalso\tthis"), (",", "\nsee,")])
def test_lines_of_a_quoted_cell_that_look_like_rows_stay_one_cell(read, separator, note):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("x", "note"), (1, note), (2, "b")])
    assert values(read(written.getvalue()).frame) == {"x": [1, 2], "note": [note.strip(), "b"]}


@pytest.mark.parametrize(
    "text",
    [
        "x|y\n5|p\n7|q\n(2 rows)\n",
        "x,y\n-,---\n5,p\n7,q\n\n(2 rows affected)\n",
        '"x"\t"y"\n"1"\t5\t"p"\n"4"\t7\t"q"\n',
    ],
    ids=["psql", "sqlcmd", "write.table"],
)
def test_tables_as_databases_and_r_write_them(read, text):
    assert values(read(text).frame) == {"x": [5, 7], "y": ["p", "q"]}
