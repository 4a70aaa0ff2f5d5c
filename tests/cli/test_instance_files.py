"""The options and the limits of reading an instance, in each command."""

import gzip
import json
import tracemalloc

import psutil
import pytest
from typer.testing import CliRunner

from pebblpy import InputError
from pebblpy.apps.anneal import read_formulation
from pebblpy.apps.cli import kinds
from pebblpy.apps.cli.app import app
from pebblpy.apps.hardness import read_dimacs
from pebblpy.files import read_bytes
from pebblpy.input_memory import reading_within

STAR = "4 3\n1 2\n1 3\n1 4\n"
"""Or a triangle with a fourth node, if the first line is an edge."""
ROOM = 100e6


def command(line):
    return json.loads(CliRunner().invoke(app, f"{line} --json", catch_exceptions=False).stdout)


@pytest.mark.parametrize(
    ("line", "with_header", "without"),
    [
        ("solve mis star", 3, 2),
        ("simulate mis star --ranks 2 --node-seconds 1ms", 3, 2),
        ("anneal mis star --time-limit 0.05", 3, 2),
        ("tree star --max-degree 3", 3, 3),
        ("edit-distance star plain", 0, 1),
    ],
)
def test_each_command_takes_the_option_that_settles_a_file(
    tmp_path, monkeypatch, line, with_header, without
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "star").write_text(STAR)
    (tmp_path / "plain").write_text("p edge " + STAR)
    with pytest.raises(InputError, match=r"star, line 1: .* --no-header or --header"):
        command(line)
    assert command(f"{line} --header")["value"] == with_header
    assert command(f"{line} --no-header")["value"] == without


def test_an_option_of_another_kind_is_refused():
    with pytest.raises(InputError, match="mma does not take --no-header"):
        command("solve mma absent --no-header")
    with pytest.raises(InputError, match="not for qubo"):
        command("anneal qubo absent --ignore-repeats")


def load(kind, path):
    limit = psutil.Process().memory_info().rss + ROOM
    if kind in ("sat", "xorsat"):
        with reading_within(limit):
            return read_dimacs(path) if kind == "sat" else read_formulation(kind, path)
    return kinds.Source(kind, [str(path)]).load(None, limit)


@pytest.mark.parametrize("kind", ["maxcut", "mis", "qubo"])
@pytest.mark.parametrize("size", [400_000, 5_000_000])
def test_a_header_that_claims_too_much_for_the_memory_is_refused(tmp_path, kind, size):
    (tmp_path / "large").write_text(f"{size} 1\n1 2 1\n")
    with pytest.raises(InputError, match=r"large: .* of --memory-limit"):
        load(kind, tmp_path / "large")


@pytest.fixture(scope="module", params=[b"\n" * 10, b"10 11 1\n"], ids=["blank", "filled"])
def inflating(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("packed") / "small.gz"
    path.write_bytes(gzip.compress(request.param * 2_000_000))
    return path


@pytest.mark.parametrize("kind", ["maxcut", "qubo", "xorsat", "knapsack", "mma", "sat"])
def test_a_small_archive_of_many_lines_stays_within_the_memory(inflating, kind):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"small\.gz"):
            load(kind, inflating)
        assert tracemalloc.get_traced_memory()[1] < ROOM
    finally:
        tracemalloc.stop()


def test_unpacking_stops_at_the_limit_on_size(inflating):
    with pytest.raises(InputError, match="larger than the limit of 5 MB"):
        read_bytes(inflating, most=5e6)
