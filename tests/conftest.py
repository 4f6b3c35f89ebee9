"""Seeded property tests, a real Neo4j and browser, and a wall around the user's own store."""

import os
import secrets
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from graphdb_fas import server
from graphdb_fas.cli.main import run
from graphdb_fas.connection import Connection
from graphdb_fas.server.layout import FOLDER_NAME

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=int(os.environ.get("FASDB_TEST_EXAMPLES", 100)),
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Runs before any test module is imported. Subprocesses inherit the environment."""
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    home = Path(tempfile.mkdtemp(prefix="fasdb-tests-"))
    os.environ["FASDB_HOME"] = str(home)
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    config.add_cleanup(lambda: server.stop(home))


@pytest.fixture(scope="session", autouse=True)
def _stop_servers_in_temporary_folders(tmp_path_factory):
    yield
    for folder in tmp_path_factory.getbasetemp().rglob(FOLDER_NAME):
        server.stop(folder.parent)


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    """A `Connection` to a real Neo4j that all tests share, so each must use names of its own."""
    if _docker_answers():
        yield from _neo4j_in_docker()
    else:
        yield server.start(tmp_path_factory.mktemp("neo4j"))


@pytest.fixture
def commands_use_neo4j(neo4j, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", neo4j.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j.password)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def fasdb(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and insists on its exit status."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        outcome = Outcome(run([str(argument) for argument in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return call


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = "chromium", "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def _docker_answers():
    if not (os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()):
        return False
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


def _neo4j_in_docker():
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer("neo4j:5.26-community", username="neo4j", password=password)
    container.with_env("NEO4J_dbms_usage__report_enabled", "false")
    container.ports[str(container.port)] = ("127.0.0.1", None)  # any free port, on loopback only
    with container:
        yield Connection(container.get_connection_url(), "neo4j", password, "neo4j")
