"""A Java that Neo4j supports: the user's own, or else one fetched from conda-forge."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from graphdb_fas.errors import ServerError
from graphdb_fas.folders import cache_folder
from graphdb_fas.server.layout import locked

_SUPPORTED = ("17", "21")
_FETCHED = "21"
_NOT_INHERITED = re.compile(
    r"(SOURCE_)?NEO4J_.*|FASDB_.*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS"
)
_QUESTIONS = (
    "-XshowSettings:properties",
    "-XX:MaxRAMPercentage=100",
    "-XX:+PrintFlagsFinal",
    "-XX:+ErrorFileToStdout",  # or a crash leaves a file in the user's folder
    "-version",
)
_STARVED = re.compile(rb"(not|Failed to) (reserve|allocate|start thread)|insufficient memory")


class Java(NamedTuple):
    program: Path
    """The real program, not a launcher that would hide its process."""
    memory: int
    """The bytes that it may use: the machine's, or a container's limit."""


def find() -> Java:
    java_home = os.environ.get("JAVA_HOME")
    chosen = _first_supported(Path(java_home, "bin")) if java_home else None
    return chosen or _first_supported(*map(Path, os.get_exec_path())) or _fetched()


def environment() -> dict[str, str]:
    """Ours, without other servers' passwords, and options for Java that may open ports."""
    kept = {name: text for name, text in os.environ.items() if not _NOT_INHERITED.fullmatch(name)}
    if sys.platform == "linux" and sys.getfilesystemencoding() == "utf-8":
        kept["LC_ALL"] = "C.UTF-8"  # in the C locale, Java cannot open a path that is not ASCII
    return kept


def _first_supported(*folders: Path) -> Java | None:
    programs = filter(None, (shutil.which("java", path=folder) for folder in folders))
    return next(filter(None, map(_examined, programs)), None)


def _examined(program: str) -> Java | None:
    try:
        answer = subprocess.run(
            [program, *_QUESTIONS],
            env=environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    if answer.returncode:
        if _STARVED.search(answer.stdout):  # another Java would do no better
            raise ServerError(
                f"{program} cannot get the memory or the threads that it needs to start.\n"
                "Raise the limits (`ulimit -v`, `ulimit -u`), or name a server in NEO4J_URI."
            )
        return None
    properties = dict(re.findall(r"(\S+) = ([^\r\n]*)", os.fsdecode(answer.stderr)))
    memory = re.search(rb" MaxHeapSize += (\d+)", answer.stdout)
    if properties.get("java.specification.version") not in _SUPPORTED or not memory:
        return None
    return Java(Path(properties["java.home"], "bin", "java"), int(memory[1]))


def _fetched() -> Java:
    folder = cache_folder() / "java" / _FETCHED
    prefix, complete = folder / "prefix", folder / "complete"
    programs = prefix / "bin", prefix / "Library/lib/jvm/bin"  # the second is Windows'
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, "downloading Java"):
        if complete.exists() and (java := _first_supported(*programs)):
            return java
        complete.unlink(missing_ok=True)
        shutil.rmtree(prefix, ignore_errors=True)
        from graphdb_fas.server.conda import install_java

        install_java(_FETCHED, prefix)
        if not (java := _first_supported(*programs)):
            raise ServerError(f"The Java in {prefix} does not run here. Install Java 17 or 21.")
        complete.touch()
        return java
