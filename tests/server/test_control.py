"""What needs no running Neo4j: failures, refusals and sizes."""

import os
import re
import subprocess
import sys

import pytest

from graphdb_fas import server
from graphdb_fas.cli.main import run
from graphdb_fas.errors import ServerError
from graphdb_fas.folders import home_folder
from graphdb_fas.server import java
from graphdb_fas.server.failures import explanation
from graphdb_fas.server.launch import memory_sizes
from graphdb_fas.server.layout import Layout


def test_tests_cannot_reach_the_users_store():
    assert not [name for name in os.environ if name.startswith("NEO4J_")]
    assert home_folder().name.startswith("fasdb-tests-")


def test_status_and_stop_create_and_import_nothing(tmp_path):
    script = (
        "import sys; from graphdb_fas import server; status = server.status();"
        "print(status.running, status.problem, server.stop(),"
        "{'neo4j', 'jgo', 'rattler'} & set(sys.modules))"
    )
    folders = {"FASDB_HOME": str(tmp_path / "home"), "FASDB_CACHE": str(tmp_path / "cache")}
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | folders)
    assert output.split() == [b"False", b"None", b"False", b"set()"]
    assert not list(tmp_path.iterdir())


def test_another_program_in_the_folder_is_left_alone(tmp_path):
    layout = Layout(tmp_path)
    layout.create()
    command = [sys.executable, "-c", "input()", "-Dfasdb.port=1"]
    with subprocess.Popen(command, cwd=layout.folder, stdin=subprocess.PIPE) as bystander:
        assert not server.stop(tmp_path)
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_a_failed_start_says_why_and_where_the_log_is(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FASDB_HOME", str(tmp_path))
    monkeypatch.setenv("FASDB_HEAP", "99999999g")
    complaint = rf"reserve enough space[^\\]*FASDB_HEAP.* See {re.escape(str(Layout(None).log))}\n"
    assert run(["server", "start"]) == 1
    assert re.search(complaint, capsys.readouterr().err)
    assert run(["server", "status"]) == 0
    assert re.match(rf"status +stopped\nproblem .*{complaint}", capsys.readouterr().out)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_java_that_is_denied_memory_is_not_taken_for_a_missing_one(tmp_path):
    settings = {
        "JAVA_HOME": str(java.find().program.parents[1]),
        "FASDB_CACHE": str(tmp_path),
        "FASDB_CONDA_MIRROR": (tmp_path / "no-channel").as_uri(),
    }
    command = 'ulimit -v 1000000; "$0" -m graphdb_fas.cli server start'
    outcome = subprocess.run(
        ["sh", "-c", command, sys.executable],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert re.fullmatch(r"Error: .*java cannot get the memory.*\n.*ulimit -v.*\n", outcome.stderr)
    assert not list(tmp_path.iterdir())


def test_a_home_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ServerError, match="FASDB_HOME"):
        server.start(tmp_path / "file")


def test_the_innermost_cause_is_the_explanation(tmp_path):
    log = tmp_path / "log"
    log.write_text(
        "2026-01-01 00:00:00.000+0000 ERROR Failed to start Neo4j.\n"
        "Caused by: org.neo4j.kernel.lifecycle.LifecycleException: Component failed\n"
        "\tat org.neo4j.Somewhere.start(Somewhere.java:1)\n"
        "Caused by: java.io.IOException: No space left on device\n"
        "2026-01-01 00:00:00.001+0000 INFO  Stopped.\n"
    )
    assert explanation("Failed", log) == f"Failed: No space left on device.\nSee {log}"


@pytest.mark.parametrize(
    ("gigabytes", "sizes"),
    [(1, ("512m", "128m")), (16, ("4096m", "2048m")), (512, ("16384m", "8192m"))],
)
def test_memory_follows_the_machine(gigabytes, sizes, monkeypatch):
    monkeypatch.delenv("FASDB_HEAP", raising=False)
    monkeypatch.delenv("FASDB_PAGE_CACHE", raising=False)
    assert memory_sizes(gigabytes << 30) == sizes


def test_memory_can_be_chosen(monkeypatch):
    monkeypatch.setenv("FASDB_HEAP", "3 GB")
    monkeypatch.setenv("FASDB_PAGE_CACHE", "700m")
    assert memory_sizes(1 << 30) == ("3g", "700m")


@pytest.mark.parametrize("size", ["lots", "4", "0g", "1.5g", "1g\nserver.http.enabled=true"])
def test_a_malformed_size_is_refused(size, monkeypatch):
    monkeypatch.setenv("FASDB_PAGE_CACHE", size)
    with pytest.raises(ServerError, match=r"FASDB_PAGE_CACHE is .* such as 512m"):
        memory_sizes(1 << 30)
