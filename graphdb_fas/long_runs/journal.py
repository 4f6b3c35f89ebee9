"""A search's batches and bookmarks in a file: it bounds memory, and lets the search be resumed.

The file is a series of records, only ever appended to. Each is a line of JSON, followed by the raw
arrays that it describes. Whatever follows the last whole bookmark is dropped on resuming.
"""

import hashlib
import logging
import math
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import orjson

from graphdb_fas.errors import FasdbError, OptionError, StoreError
from graphdb_fas.folders import close_quietly, home_folder
from graphdb_fas.long_runs.fingerprint import differences, fingerprint, options_digest
from graphdb_fas.mining.ledger import Bookmark, Entry
from graphdb_fas.mining.problem import Batch, Branch, Position, Problem, Subtrees

log = logging.getLogger(__name__)

BYTES_IN_MEMORY = 16 << 20
"""A short search never touches the disk."""
QUICK_SECONDS = 10
KEPT_SECONDS = 30 * 24 * 3600


@contextmanager
def journal_for(target: str, *, resume: bool) -> Iterator["Journal"]:
    """`target` says where the result goes. The file stays unless the whole result got there."""
    name = hashlib.blake2b(os.fsencode(target), digest_size=12).hexdigest()
    with ExitStack() as stack:
        journal = Journal(home_folder() / "journals" / name, resume, stack)
        try:
            yield journal
        except StoreError:
            if journal.is_saved:
                log.info("The search is saved. To go on from there, add --resume.")
            raise
        if journal.is_finished:
            journal.discard()


class Journal:
    """A `Ledger` on disk."""

    def __init__(self, stem: Path, resume: bool, stack: ExitStack) -> None:
        self.is_finished = self.is_saved = False
        self._stem, self._resume, self._stack = stem, resume, stack
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()
        self._unwritten: list[tuple[Position, Batch]] = []
        self._unwritten_bytes = 0

    def open(self, problem: Problem) -> tuple[Bookmark | None, list[Entry]]:
        self._problem = problem
        # Each set of options has its own file, so that a quick look does not undo a long search.
        self._path = self._stem.with_name(f"{self._stem.name}-{options_digest(problem)}.journal")
        if not self._resume:
            return None, []
        if not self._path.exists():
            others = self._stem.parent.glob(f"{self._stem.name}-*.journal")
            if latest := max(others, key=lambda path: path.stat().st_mtime, default=None):
                with latest.open("rb") as file, suppress(orjson.JSONDecodeError):
                    self._refuse_changes(orjson.loads(file.readline()))
            log.info("No unfinished search was saved for this result, so it starts afresh.")
            return None, []
        if not self._claim():
            raise FasdbError("That search is still running. Wait for it to end, or stop it.")
        self._file = self._path.open("r+b")
        self._stack.callback(close_quietly, self._file)
        return self._read_back(self._file)

    def put(self, position: Position, batch: Batch) -> Callable[[], Batch]:
        if self._file is None and self._unwritten_bytes + batch.nbytes <= BYTES_IN_MEMORY:
            self._unwritten.append((position, batch))
            self._unwritten_bytes += batch.nbytes
            return lambda: batch
        with self._writing() as file:
            return _write_batch(file, position, batch, self._load)

    def mark(self, bookmark: Bookmark) -> None:
        self.is_finished = bookmark.is_final
        # A finished search is worth a bookmark only if it would take long to repeat.
        if not bookmark.is_final or (self._file is not None and bookmark.seconds > QUICK_SECONDS):
            with self._writing() as file:
                file.flush()
                os.fsync(file.fileno())  # a bookmark must not reach the disk before its batches
                file.write(orjson.dumps({"bookmark": bookmark}, default=list) + b"\n")
            self.is_saved = True

    def discard(self) -> None:
        self._stack.close()
        if self._path.exists() and self._claim():
            self._path.unlink()

    def _claim(self) -> bool:
        from filelock import FileLock, Timeout

        try:
            self._stack.enter_context(FileLock(self._path.with_suffix(".lock"), timeout=0))
        except Timeout:
            return False
        return True

    @contextmanager
    def _writing(self) -> Iterator[IO[bytes]]:
        try:
            with self._lock:
                self._file = self._file or self._new_file()
                self._file.seek(0, os.SEEK_END)
                yield self._file
                self._file.flush()
        except OSError as error:
            raise FasdbError(
                f"Cannot save the search in {self._path.parent}: {error.strerror}. "
                "Make room there or set FASDB_HOME, and go on with --resume."
            ) from None

    def _new_file(self) -> IO[bytes]:
        folder = self._path.parent
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        for old in folder.iterdir():
            with suppress(OSError):
                if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                    old.unlink()
        # If the same search is running twice, only the first can be resumed.
        file = self._path.open("w+b") if self._claim() else tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._stack.callback(close_quietly, file)
        file.write(orjson.dumps({"search": fingerprint(self._problem)}) + b"\n")
        for position, batch in self._unwritten:
            _write_batch(file, position, batch, self._load)
        self._unwritten = []
        return file

    def _load(self, start: int, layout: list[Any]) -> Batch:
        assert self._file is not None
        with self._lock:
            self._file.seek(start)
            data = self._file.read(_size_of(layout))
        columns, offset = [], 0
        for stored, shape in layout:
            columns.append(np.ndarray(shape, stored, data, offset).copy())  # aligned, and writable
            offset += columns[-1].nbytes
        return self._problem.batch_of(columns)

    def _refuse_changes(self, record: dict[str, Any]) -> None:
        if "search" in record and (changed := differences(record["search"], self._problem)):
            raise OptionError(
                f"Cannot resume: {changed} changed since the search began. "
                "Put that back, or leave out --resume to start afresh."
            )

    def _read_back(self, file: IO[bytes]) -> tuple[Bookmark | None, list[Entry]]:
        entries: list[Entry] = []
        bookmark, marked_entries, marked_end = None, 0, 0
        while (line := file.readline()).endswith(b"\n"):
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                break
            self._refuse_changes(record)
            if "layout" in record:
                load = partial(self._load, file.tell(), record["layout"])
                entries.append(Entry(_position(record["position"]), load))
                file.seek(_size_of(record["layout"]), os.SEEK_CUR)
            if "bookmark" in record:
                bookmark, marked_entries, marked_end = (
                    _bookmark(*record["bookmark"]),
                    len(entries),
                    file.tell(),
                )
        file.truncate(marked_end)
        if bookmark is None:
            file.seek(0)
            file.write(orjson.dumps({"search": fingerprint(self._problem)}) + b"\n")
        return bookmark, entries[:marked_entries]


def _write_batch(
    file: IO[bytes], position: Position, batch: Batch, load: Callable[[int, list[Any]], Batch]
) -> Callable[[], Batch]:
    columns = batch.packed()
    layout = [(column.dtype.str, column.shape) for column in columns]
    file.write(orjson.dumps({"position": position, "layout": layout}, default=list) + b"\n")
    start = file.tell()
    file.writelines(column.tobytes() for column in columns)
    return partial(load, start, layout)


def _size_of(layout: list[Any]) -> int:
    return sum(np.dtype(stored).itemsize * math.prod(shape) for stored, shape in layout)


def _position(branches: list[Any]) -> Position:
    return tuple(map(Branch._make, branches))


def _bookmark(round: int, work: list[Any], seconds: float, is_final: bool) -> Bookmark:
    units = [Subtrees(_position(parent), *_position(ends)) for parent, *ends in work]
    return Bookmark(round, units, seconds, is_final)
