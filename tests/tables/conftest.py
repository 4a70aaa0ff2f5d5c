import pytest

from pebblpy.apps.lpboost.tables import Reading, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as if they were a file."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, Reading(**options))

    return read
