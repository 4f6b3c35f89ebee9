"""Which Java is chosen. The candidates are scripts that answer as a Java of some version does."""

import asyncio
import hashlib
import io
import json
import os
import tarfile

import pytest

from graphdb_fas.errors import ServerError
from graphdb_fas.server import java

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


@pytest.fixture(autouse=True)
def _no_java_anywhere(tmp_path, monkeypatch):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FASDB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FASDB_CONDA_MIRROR", (tmp_path / "no-channel").as_uri())


PACKAGE = "/noarch/openjdk-21.0-0.tar.bz2"


def script(version, status=0):
    return (
        "#!/bin/sh\necho '   size_t MaxHeapSize    = 1024    {product}'\n"
        f'echo "    java.home = ${{0%/bin/java}}\n    java.specification.version = {version}" >&2\n'
        f"exit {status}\n"
    )


def stand_in(home, version, status=0):
    program = home / "bin" / "java"
    program.parent.mkdir(parents=True)
    program.write_text(script(version, status))
    program.chmod(0o700)
    return program


def conda_package(version):
    """Its record in a channel, and its bytes."""
    record = {"name": "openjdk", "version": "21.0", "build": "0", "build_number": 0, "depends": []}
    paths = {"paths_version": 1, "paths": [{"_path": "bin/java", "path_type": "hardlink"}]}
    texts = {"info/index.json": json.dumps(record), "info/paths.json": json.dumps(paths)}
    with io.BytesIO() as file:
        with tarfile.open(fileobj=file, mode="w:bz2") as archive:
            for name, text in (texts | {"bin/java": script(version)}).items():
                member = tarfile.TarInfo(name)
                member.size, member.mode = len(text), 0o755
                archive.addfile(member, io.BytesIO(text.encode()))
        content = file.getvalue()
    return record | {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}, content


@pytest.fixture
def channel(site, monkeypatch):
    record, content = conda_package("21")
    listing = {"info": {"subdir": "noarch"}, "packages": {PACKAGE.split("/")[-1]: record}}
    site.publish({"/noarch/repodata.json": json.dumps(listing).encode(), PACKAGE: content})
    monkeypatch.setenv("FASDB_CONDA_MIRROR", site.url)
    return site


@pytest.mark.parametrize(
    ("version", "status", "chosen"),
    [("21", 0, "home"), ("1.8", 0, "path"), ("25", 0, "path"), ("21", 1, "path")],
)
def test_java_home_wins_if_it_is_supported(tmp_path, monkeypatch, version, status, chosen):
    stand_in(tmp_path / "home", version, status)
    on_path = stand_in(tmp_path / "old", "11"), stand_in(tmp_path / "path", "17")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", os.pathsep.join(str(program.parent) for program in on_path))
    assert java.find() == (tmp_path / chosen / "bin" / "java", 1024)
    assert not (tmp_path / "cache").exists()


def test_java_is_fetched_once(channel, tmp_path):
    fetched = tmp_path / "cache" / "java" / "21" / "prefix" / "bin" / "java"
    assert java.find().program == java.find().program == fetched
    assert channel.served.count(PACKAGE) == 1


@pytest.mark.parametrize("fault", ["cut", "altered"])
def test_a_bad_download_is_refused_and_the_next_try_works(channel, tmp_path, fault):
    whole = channel.files[PACKAGE]
    if fault == "cut":
        channel.files[PACKAGE] = whole[:100]
    else:
        channel.publish(channel.files | {PACKAGE: conda_package("17")[1]})
    with pytest.raises(ServerError, match=r"^Cannot download Java: .*\n.*try again.*$"):
        java.find()
    assert not list(tmp_path.rglob("bin/java"))
    channel.publish(channel.files | {PACKAGE: whole})
    assert java.find().program.read_text() == script("21")


def test_a_fetched_java_is_used_only_if_its_download_ended(tmp_path):
    folder = tmp_path / "cache" / "java" / "21"
    program = stand_in(folder / "prefix", "21")
    (folder / "complete").touch()
    assert java.find().program == program
    (folder / "complete").unlink()
    with pytest.raises(ServerError, match=r"^Cannot download Java: .*\n.*install Java 17 or 21"):
        java.find()


def test_the_download_runs_inside_an_event_loop_as_in_a_notebook():
    async def cell():
        java.find()

    with pytest.raises(ServerError, match="no-channel"):
        asyncio.run(cell())


def test_what_is_meant_for_other_programs_is_not_passed_on(monkeypatch):
    names = {"JAVA_TOOL_OPTIONS", "NEO4J_CONF", "SOURCE_NEO4J_PASSWORD", "FASDB_MAVEN_MIRROR"}
    for name in names:
        monkeypatch.setenv(name, "elsewhere")
    assert (names | {"PATH"}) & set(java.environment()) == {"PATH"}
