"""Progress and messages on standard error: a bar on a terminal, plain lines in a log."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from graphdb_fas.progress import Task, displayed_by

QUIET_SECONDS = 0.3
"""A step that ends this soon is not shown."""
BAR_SECONDS, LINE_SECONDS = 0.1, 5.0


@contextmanager
def show_progress() -> Iterator[None]:
    """Show what the library is doing, as the `fasdb` command does."""
    logger, handler = logging.getLogger("graphdb_fas"), _Messages()
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        with displayed_by(_Display()):
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


def printable(text: str) -> str:
    """With control characters spelled out, so that a label cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def say(message: str) -> None:
    # Looked up each time: while a bar is drawn, standard error is one that prints above it.
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


class _Display:
    """Shows the outermost step. A thread of its own polls it, so that the work never waits."""

    def __init__(self) -> None:
        self._showing = threading.Lock()

    @contextmanager
    def __call__(self, task: Task) -> Iterator[None]:
        if not self._showing.acquire(blocking=False):
            yield
            return
        over = threading.Event()
        watcher = threading.Thread(target=_watch, args=(task, over), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()
            self._showing.release()


def _watch(task: Task, over: threading.Event) -> None:
    started = time.monotonic()
    if over.wait(QUIET_SECONDS):
        return

    def status() -> str:
        return f"{_amount(task)}{time.monotonic() - started:.1f} s"

    view: AbstractContextManager[Callable[[], None]]
    view, pause = (
        (_bar(task, status), BAR_SECONDS)
        if sys.stderr.isatty()
        else (_lines(task, status), LINE_SECONDS)
    )
    with view as refresh:
        refresh()
        while not over.wait(pause):
            refresh()
    say(f"{task.description}: {status()}")


def _amount(task: Task) -> str:
    if not task.unit:
        return ""
    scale, unit = (10**6, "MB") if task.unit == "bytes" else (1, task.unit)
    total = f" of {task.total / scale:,.0f}" if task.total and task.done != task.total else ""
    return f"{task.done / scale:,.0f}{total} {unit}, "


@contextmanager
def _lines(task: Task, status: Callable[[], str]) -> Iterator[Callable[[], None]]:
    yield lambda: say(f"{task.description}… {status()}")


@contextmanager
def _bar(task: Task, status: Callable[[], str]) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TextColumn("{task.fields[status]}", markup=False),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        row = bar.add_task(printable(task.description), total=task.total, status="")
        yield lambda: bar.update(row, completed=task.done, status=status(), refresh=True)
