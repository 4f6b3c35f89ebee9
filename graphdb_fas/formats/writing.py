"""Writing collections and patterns in any format."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Self

from graphdb_fas.formats.outputs import (
    atomic_output,
    check_folder_writable,
    check_writable,
    explaining_failure,
)
from graphdb_fas.formats.registry import FOLDER, Format, Job, format_for, is_stream
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.parts import Parts, as_parts
from graphdb_fas.progress import Task, track

if TYPE_CHECKING:
    from graphdb_fas.formats.renderers import Renderer


def write_collection(
    collection: Collection | Parts, path: str | Path, *, format: str | None = None
) -> None:
    """Write graphs whole. A format that cannot hold all of them refuses, and writes nothing."""
    path = Path(path)
    _format("collection", path, format).load("collection")(as_parts(collection), path)


@contextmanager
def graphs_written(parts: Parts, path: Path) -> Iterator[tuple[BinaryIO, Task]]:
    """The file for a collection, and the task to advance with each graph."""
    count = sum(map(len, parts))
    with atomic_output(path) as file, track("Writing graphs", count, "graphs") as task:
        yield file, task


def write_patterns(
    patterns: Patterns,
    path: str | Path,
    *,
    format: str | None = None,
    threads: int = 1,
    complete: bool = True,
) -> None:
    """Write patterns in their order. With `complete=False` the file says that some are missing."""
    with PatternWriter(path, format=format, threads=threads) as writer:
        writer.write([patterns], len(patterns), complete)


class PatternWriter:
    """Writes patterns as they come. The file appears if the `with` block ends without error."""

    def __init__(self, path: str | Path, *, format: str | None = None, threads: int = 1) -> None:
        self._path, self._format, self._threads = Path(path), format, threads
        self._stack, self._written = ExitStack(), 0
        self._renderer: Renderer | None = None
        self.is_eager = is_stream(self._path)
        """Someone may be reading a pipe, so it should not wait for the end of the search."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: Any) -> None:
        if kind is not None:
            self._stack.__exit__(kind, *details)
            return
        with self._stack:
            if self._renderer:
                self._file.write(self._renderer.closing())

    def write(self, batches: Iterable[Patterns], count: int, complete: bool) -> None:
        """The first call decides whether the file says that it is complete."""
        batches = iter(batches)
        first = next(batches)
        if self._renderer is None:
            self._renderer = _renderer(self._path, self._format, complete)
            self._renderer.check(first)
            self._file = self._stack.enter_context(atomic_output(self._path))
            self._file.write(self._renderer.opening(first))
        with (
            track("Writing patterns", count, "patterns") as task,
            closing(self._rendered(self._renderer, chain([first], batches))) as chunks,
        ):
            for size, text in chunks:
                self._file.write(text)
                task.advance(size)
        if self.is_eager:
            self._file.flush()

    def _rendered(
        self, renderer: "Renderer", batches: Iterable[Patterns]
    ) -> Generator[tuple[int, memoryview], None, None]:
        """Each part's size and text, in order. Only a few parts are in memory at once."""
        waiting: deque[tuple[int, Future[memoryview]]] = deque()

        def finished(keep: int) -> Iterator[tuple[int, memoryview]]:
            while len(waiting) > keep:
                size, text = waiting.popleft()
                yield size, text.result()

        with ThreadPoolExecutor(self._threads) as pool:
            for patterns in batches:
                renderer.check(patterns)
                for _, part in renderer.batches(patterns):
                    waiting.append((len(part), pool.submit(renderer.render, part, self._written)))
                    self._written += len(part)
                    yield from finished(keep=self._threads - 1)  # this thread counts as one
            yield from finished(keep=0)


def lists_graphs(path: str | Path, format: str | None = None) -> bool:
    """Whether this pattern file names the graphs that hold each pattern."""
    return _renderer(Path(path), format).lists_graphs


def check_output(
    path: str | Path,
    *,
    kind: Literal["collection", "patterns"],
    inputs: Iterable[str | Path] = (),
    format: str | None = None,
    labels: Iterable[str] = (),
) -> None:
    """Refuse now an output that would fail, or do harm, after long work.

    `labels` are those that patterns may have, where they are already known.
    """
    path = Path(path)
    if FOLDER in _format(kind, path, format).suffixes:
        check_folder_writable(path, inputs)
    else:
        check_writable(path, inputs)
    if kind == "patterns" and (labels := list(labels)):
        _renderer(path, format).check_labels(labels)


def _format(job: Job, path: Path, name: str | None) -> Format:
    with explaining_failure(path):
        return format_for(job, path, name)


def _renderer(path: Path, format: str | None, complete: bool = True) -> "Renderer":
    renderer: Renderer = _format("patterns", path, format).load("patterns")(path, complete)
    return renderer
