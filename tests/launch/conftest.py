import pytest

from .cluster import local_cluster


@pytest.fixture(scope="package")
def cluster():
    with local_cluster() as running:
        yield running
