import pytest

from pebblpy.apps.anneal import read_formulation


@pytest.fixture
def read(tmp_path):
    def read(kind, content, name="input", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_formulation(kind, tmp_path / name, **options)

    return read
