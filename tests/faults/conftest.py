import pytest
from faults.harness import Harness, small_disk
from faults.relay import Relay

from graphdb_fas import Database, server


@pytest.fixture(scope="session")
def harness(tmp_path_factory):
    """With a Neo4j of its own, since it kills it."""
    with small_disk(tmp_path_factory.mktemp("disk"), "400m") as home:
        try:
            harness = Harness(home, tmp_path_factory.mktemp("faults"))
            yield harness
            harness.auditor.close()
        finally:
            server.stop(home)


@pytest.fixture
def relay(harness):
    harness.prepare("work")
    with Relay(harness.connection) as relay:
        yield relay


@pytest.fixture
def database(relay):
    with Database(relay.connection) as database:
        yield database
