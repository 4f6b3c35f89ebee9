"""Downloads, from a mirror that the test serves on loopback."""

import hashlib
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from traceback import format_exception

import pytest

from graphdb_fas.errors import ServerError
from graphdb_fas.progress import displayed_by
from graphdb_fas.server.jars import Jar, install, pinned_jars

PLAIN, NATIVE = "/org/example/plain/1.0/plain-1.0.jar", "/org/example/native/2/native-2-linux.jar"
FILES = {PLAIN: b"plain" * 9000, NATIVE: b"native" * 9000}
JARS = [
    Jar(coordinate, len(FILES[path]), hashlib.sha256(FILES[path]).hexdigest())
    for coordinate, path in [
        ("org.example:plain:1.0", PLAIN),
        ("org.example:native:2:linux", NATIVE),
    ]
]
INSTALLED = {"plain-1.0.jar": FILES[PLAIN], "native-2-linux.jar": FILES[NATIVE]}


@pytest.fixture
def mirror(site, tmp_path, monkeypatch):
    site.publish(FILES)
    monkeypatch.setenv("FASDB_CACHE", str(tmp_path))
    monkeypatch.setenv("FASDB_MAVEN_MIRROR", site.url)
    return site


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_each_jar_is_fetched_once_however_many_ask(mirror):
    with ThreadPoolExecutor(3) as pool:
        [library] = set(pool.map(install, [JARS] * 3))
    assert contents(library) == INSTALLED
    assert sorted(mirror.served) == sorted(FILES)


def test_a_dropped_connection_is_retried_and_progress_adds_up(mirror):
    mirror.cuts, tasks = 1, []
    with displayed_by(lambda task: nullcontext(tasks.append(task))):
        assert contents(install(JARS)) == INSTALLED
    size = sum(map(len, FILES.values()))
    assert [(task.done, task.total) for task in tasks] == [(size, size)]


@pytest.mark.parametrize(
    ("served", "message"),
    [
        ({PLAIN: FILES[PLAIN].upper()}, "Refused plain-1.0.jar: its SHA-256"),
        ({PLAIN: FILES[PLAIN][:100]}, "Cannot download plain-1.0.jar"),
        ({}, "did not supply plain-1.0.jar"),
    ],
    ids=["corrupt", "cut", "missing"],
)
def test_a_bad_download_is_refused_and_the_next_try_works(mirror, tmp_path, served, message):
    mirror.files = {NATIVE: FILES[NATIVE], **served}
    with pytest.raises(ServerError, match=message):
        install(JARS)
    assert not list(tmp_path.rglob("plain*"))
    mirror.files = FILES
    assert contents(install(JARS)) == INSTALLED


def test_only_a_jar_that_was_damaged_on_disk_is_fetched_again(mirror):
    library = install(JARS)
    (library / "plain-1.0.jar").write_bytes(FILES[PLAIN].upper())
    mirror.served.clear()
    assert contents(install(JARS)) == INSTALLED
    assert mirror.served == [PLAIN]


def test_no_network_is_explained_in_two_lines(mirror, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("FASDB_MAVEN_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(ServerError, match=r"^Cannot download .*refused.*\n.*MAVEN_MIRROR\.$"):
            install(JARS)


@pytest.mark.parametrize("scheme", ["http://", "htp://", ""])
def test_a_mirrors_password_is_not_shown(mirror, monkeypatch, scheme):
    password = "open-sesame"
    address = f"{scheme}me:{password}@127.0.0.1:{mirror.server_port}/elsewhere"
    monkeypatch.setenv("FASDB_MAVEN_MIRROR", address)
    with pytest.raises(ServerError) as failure:
        install(JARS)
    assert password not in "".join(format_exception(failure.value))


def test_no_two_pinned_jars_share_a_file_name():
    jars = pinned_jars()
    assert len({jar.file_name for jar in jars}) == len(jars) > 100
