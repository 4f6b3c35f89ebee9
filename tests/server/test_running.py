"""One real server through its life. Starts are slow, so the tests share it and leave it usable."""

import json
import os
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from ipaddress import ip_address
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, Neo4jError
from playwright.sync_api import expect
from support import collection_of

from graphdb_fas import Database, server
from graphdb_fas.errors import ServerError
from graphdb_fas.server.layout import Layout

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals and file modes are POSIX's")

COMMAND = """
import json, logging, os, signal
from graphdb_fas import server

logging.basicConfig(level=logging.INFO)
connection = server.start()
print(connection, server.status())
print(json.dumps([connection.uri, server.status().pid]), flush=True)
os.killpg(0, signal.SIGKILL)  # worse than Ctrl-C or a closed terminal
"""


def run(connection, query, **parameters):
    auth = connection.username, connection.password
    with GraphDatabase.driver(connection.uri, auth=auth) as driver, driver.session() as session:
        return session.run(query, parameters).value()


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Two commands at once, in an awkward folder that holds the remains of a killed set-up."""
    home = tmp_path_factory.mktemp("running") / "José's 数据 100%"
    layout = Layout(home)
    layout.create()
    layout.unfinished.touch()
    (layout.data / "databases" / "system").mkdir(parents=True)
    (layout.data / "databases" / "system" / "neostore").write_bytes(b"half")
    commands = [
        subprocess.Popen(
            [sys.executable, "-c", COMMAND],
            env={**os.environ, "FASDB_HOME": str(home), "LC_ALL": "C", "FASDB_PAGE_CACHE": "96M"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )
        for _ in range(2)
    ]
    outputs = [command.communicate(timeout=600)[0] for command in commands]
    assert [command.returncode for command in commands] == [-signal.SIGKILL] * 2, outputs
    yield SimpleNamespace(home=home, outputs=outputs, status=server.status(home))
    server.stop(home)


@pytest.fixture
def home(first):
    return first.home


@pytest.fixture
def connection(home):
    return server.start(home)


def test_commands_started_at_once_share_one_server_that_outlives_them(first):
    seen = [json.loads(output.splitlines()[-1]) for output in first.outputs]
    assert seen == [[first.status.uri, first.status.pid]] * 2
    assert (first.status.running, first.status.problem) == (True, None)


def test_a_running_server_is_reused(home, connection):
    before = server.status(home)
    assert server.start(home) == connection
    assert server.status(home) == before


def test_another_name_for_the_home_finds_the_same_server(home, connection, tmp_path):
    (tmp_path / "link").symlink_to(home)
    assert server.start(tmp_path / "link") == connection


def test_the_only_open_socket_is_bolt_on_loopback(home, connection):
    sockets = psutil.Process(server.status(home).pid).net_connections("inet")
    [listening] = [each.laddr for each in sockets if not each.raddr]
    address = ip_address(listening.ip)
    assert str(getattr(address, "ipv4_mapped", address)) == "127.0.0.1"
    assert connection.uri == f"bolt://127.0.0.1:{listening.port}"


def test_neo4j_took_the_settings(connection):
    query = "SHOW SETTINGS YIELD name, value RETURN [name, value]"
    settings = dict(run(connection, query))
    assert settings["dbms.usage_report.enabled"] == "false"
    assert settings["client.allow_telemetry"] == "false"
    assert settings["server.bolt.telemetry.enabled"] == "false"
    assert settings["server.memory.pagecache.size"] == "96.00MiB"


def test_the_default_password_is_refused(connection):
    with pytest.raises(AuthError):
        run(replace(connection, password="neo4j"), "RETURN 1")


def test_the_password_is_in_one_private_file_and_nowhere_else(first, connection):
    status = server.status(first.home)
    process = psutil.Process(status.pid)
    assert connection.password not in repr([first, process.cmdline(), process.environ()])
    paths = [first.home, *first.home.rglob("*")]
    secret = connection.password.encode()
    holders = [path for path in paths if path.is_file() and secret in path.read_bytes()]
    assert holders == [status.password_file]
    for path in first.home, status.folder, status.password_file, status.log_file:
        assert path.stat().st_mode & 0o077 == 0


def test_load_csv_reads_only_the_import_folder(home, connection, tmp_path):
    query = "LOAD CSV FROM $url AS row RETURN row"
    (Layout(home).imports / "inside.csv").write_text("a,b\n")
    assert run(connection, query, url="file:///inside.csv") == [["a", "b"]]
    (tmp_path / "outside.csv").write_text("a,b\n")
    for url in (tmp_path / "outside.csv").as_uri(), "file:///../password":
        with pytest.raises(Neo4jError, match="Cannot load from URL"):
            run(connection, query, url=url)


def test_load_csv_opens_no_url(connection):
    with socket.socket() as site:
        site.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{site.getsockname()[1]}/rows.csv"
        with pytest.raises(Neo4jError, match="blocked"):
            run(connection, "LOAD CSV FROM $url AS row RETURN row", url=url)


def test_another_home_does_not_see_or_stop_this_server(home, connection, tmp_path):
    Layout(tmp_path).create()
    assert not server.stop(tmp_path)
    assert run(connection, "RETURN 1") == [1]


def test_browser_is_served_on_request_behind_the_password(home, browser, fasdb, monkeypatch):
    monkeypatch.setenv("FASDB_HOME", str(home))
    graph = ["'}) DETACH DELETE n //", "B", "C"], [(0, 1, "x"), (0, 1, "x"), (1, 1, "y")]
    with Database() as database:
        database.load(collection_of([graph] * 2), "graphs")
        database.mine("graphs")
        assert server.status().browser_url is None
        with pytest.raises(ServerError, match="another program is connected"):
            server.start(browser=True)
        found = database.browse()
        assert len(database.list()) == 2
    status, password = server.status(), found.password_file.read_text()

    _, out, err = fasdb("browse")
    assert (out.strip(), server.status()) == (found.query, status)
    assert status.browser_url in err
    process = psutil.Process(status.pid)
    assert password not in repr([out, err, found, process.cmdline()])
    hosts = [ip_address(each.laddr.ip) for each in process.net_connections() if not each.raddr]
    assert [str(getattr(host, "ipv4_mapped", host)) for host in hosts] == ["127.0.0.1"] * 2

    page, outside = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.route(
        lambda url: urlsplit(url).hostname != "127.0.0.1",
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    page.goto(found.url)
    page.fill("input[type=password]", password)
    page.keyboard.press("Enter")
    page.wait_for_selector("input[type=password]", state="detached")
    page.click("[data-testid=editor-Run]")
    page.wait_for_selector("g.relationship")
    expect(page.locator("g.relationship")).to_have_count(6)
    expect(page.locator("g.node")).to_have_count(4)
    assert outside == []
    page.close()


def test_data_survives_a_kill_and_the_loss_of_the_port(home, connection):
    run(connection, "CREATE (:BeforeKill)")
    process = psutil.Process(server.status(home).pid)
    process.kill()
    port = int(connection.uri.rpartition(":")[2])
    while any(
        held.laddr[1:] == (port,) and held.status == "LISTEN" for held in psutil.net_connections()
    ):
        psutil.wait_procs([process], timeout=0.1)  # the port is the last thing to go
    status = server.status(home)
    assert not status.running
    assert "killed" in status.problem

    with socket.create_server(("127.0.0.1", port)):
        again = server.start(home)
    assert again.uri != connection.uri
    assert again.password == connection.password
    assert run(again, "MATCH (n:BeforeKill) RETURN count(n)") == [1]


def test_data_survives_a_stop_and_the_loss_of_the_password(home, connection):
    run(connection, "CREATE (:BeforeStop)")
    assert server.stop(home)
    assert not server.stop(home)
    status = server.status(home)
    assert (status.running, status.uri, status.pid, status.problem) == (False, None, None, None)

    status.password_file.unlink()
    again = server.start(home)
    assert again.uri == connection.uri
    assert again.password != connection.password
    assert run(again, "MATCH (n:BeforeStop) RETURN count(n)") == [1]


def test_a_wrong_password_file_is_explained(home, connection):
    """Last, since Neo4j then locks the account for five seconds."""
    file = server.status(home).password_file
    file.write_text("not the password")
    try:
        with pytest.raises(ServerError, match="refuses the password"):
            server.start(home)
        assert str(file) in server.status(home).problem
    finally:
        file.write_text(connection.password)
