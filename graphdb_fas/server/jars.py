"""Neo4j's jars: those that the lock names, and only with the sums that it gives."""

import hashlib
import logging
import os
import shutil
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from graphdb_fas.errors import ServerError
from graphdb_fas.folders import cache_folder
from graphdb_fas.progress import Task, track
from graphdb_fas.server.failures import root_cause
from graphdb_fas.server.layout import locked

LOCK_FILE = Path(__file__).with_name("neo4j.lock")

_THREADS = 8
_TIMEOUT_SECONDS = 15
_ADVICE = "Check the network and try again, or name a Maven repository in FASDB_MAVEN_MIRROR."


class Jar(NamedTuple):
    coordinate: str
    """group:artifact:version, then :classifier if it has one."""
    size: int
    sha256: str

    @property
    def file_name(self) -> str:
        return "-".join(self.coordinate.split(":")[1:]) + ".jar"

    def matches(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


BROWSER = Jar(
    "org.neo4j.client:neo4j-browser:5.24.0",
    14_940_864,
    "064b3291c4236002c9ea04c89592ebebc80fe1f790eda36642599c9a1ee80bb8",
)


def pinned_jars() -> list[Jar]:
    rows = map(str.split, LOCK_FILE.read_text(encoding="ascii").splitlines())
    return [Jar(coordinate, int(size), sha256) for coordinate, size, sha256 in rows]


def install(jars: Sequence[Jar], product: str = "Neo4j Community") -> Path:
    """The folder that holds exactly these jars, once the missing and damaged ones are fetched."""
    digest = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()
    folder = cache_folder() / "neo4j" / digest[:12]
    library = folder / "lib"
    if _wanting(jars, library):
        library.mkdir(parents=True, exist_ok=True)
        with locked(folder, "downloading Neo4j"):
            if wanted := _wanting(jars, library):
                _download_all(wanted, library, product)
    return library


def _wanting(jars: Sequence[Jar], library: Path) -> list[Jar]:
    return [jar for jar in jars if not jar.matches(library / jar.file_name)]


def _download_all(jars: Sequence[Jar], library: Path, product: str) -> None:
    size = sum(jar.size for jar in jars)
    logging.getLogger(__name__).info(
        "Downloading %s (GPLv3, %.0f MB). That happens only once.", product, size / 1e6
    )
    staging = library.with_name("partial")
    staging.mkdir(exist_ok=True)
    pool, ended = ThreadPoolExecutor(_THREADS), threading.Event()
    try:
        with track("Downloading Neo4j", size, "bytes") as task:
            downloads = [_Download(jar, staging, library, task, ended) for jar in jars]
            for download in as_completed([pool.submit(each.run) for each in downloads]):
                download.result()
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(staging, ignore_errors=True)


@dataclass
class _Download:
    jar: Jar
    staging: Path
    library: Path
    task: Task
    ended: threading.Event
    """Set by Ctrl-C or another jar's failure."""
    counted: int = 0

    def run(self) -> None:
        try:
            self._attempt()
        except ServerError:
            if self.ended.is_set():
                raise
            self._attempt()  # among hundreds of connections, one may well drop
        self._count(self.jar.size)

    def _attempt(self) -> None:
        name = self.jar.file_name
        try:
            path = self._fetch()
        except OSError as error:
            raise ServerError(f"Cannot download {name}: {root_cause(error)}.\n{_ADVICE}") from None
        except RuntimeError:
            raise ServerError(f"The repository did not supply {name}.\n{_ADVICE}") from None
        if not self.jar.matches(path):
            raise ServerError(f"Refused {name}: its SHA-256 sum is not the pinned one.\n{_ADVICE}")
        path.replace(self.library / name)

    def _fetch(self) -> Path:
        from jgo.maven import MavenContext, PythonResolver

        mirror = os.environ.get("FASDB_MAVEN_MIRROR", "").rstrip("/")
        maven = MavenContext(
            resolver=PythonResolver(progress_callback=lambda *_: nullcontext(self._count)),
            # A new folder, since jgo trusts whatever an earlier attempt left.
            repo_cache=Path(tempfile.mkdtemp(dir=self.staging)),
            local_repos=[],
            remote_repos={"mirror": mirror} if mirror else None,
            timeout=_TIMEOUT_SECONDS,
        )
        group, artifact, version, *classifier = self.jar.coordinate.split(":")
        component = maven.project(group, artifact).at_version(version)
        return Path(component.artifact(*classifier).resolve())

    def _count(self, received: int) -> None:
        if self.ended.is_set():
            raise CancelledError
        new = min(received, self.jar.size - self.counted)
        self.counted += new
        self.task.advance(new)
