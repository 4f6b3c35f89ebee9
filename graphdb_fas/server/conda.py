"""Fetch OpenJDK from conda-forge, for a user who has no Java."""

import asyncio
import logging
import os
import shutil
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler.install import InstallerReporter

from graphdb_fas.errors import ServerError
from graphdb_fas.progress import Task, track
from graphdb_fas.server.failures import root_cause

Result = TypeVar("Result")


def install_java(version: str, prefix: Path) -> None:
    logging.getLogger(__name__).info(
        "Found no Java 17 or 21, so downloading OpenJDK %s. That happens only once.", version
    )
    staging = prefix.with_name("partial")
    try:
        with track("Looking for Java"):
            packages = _run(_solve(f"openjdk {version}.*", staging))
        with track("Downloading Java", sum(each.size or 0 for each in packages), "bytes") as task:
            reporter = _Reporter(task)  # type: ignore[abstract]  # the rest do nothing
            _run(rattler.install(packages, prefix, staging, show_progress=False, reporter=reporter))
    except Exception as error:  # rattler's errors have no common base
        raise ServerError(
            f"Cannot download Java: {root_cause(error)}.\nCheck the network and try again, "
            "install Java 17 or 21, or name a copy of conda-forge in FASDB_CONDA_MIRROR."
        ) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


async def _solve(wanted: str, staging: Path) -> list[rattler.RepoDataRecord]:
    return await rattler.solve(
        [os.environ.get("FASDB_CONDA_MIRROR") or "conda-forge"],
        [wanted],
        gateway=rattler.Gateway(cache_dir=staging),
        virtual_packages=rattler.VirtualPackage.detect(),
    )


def _run(work: Coroutine[Any, Any, Result]) -> Result:
    """Like `asyncio.run`, which refuses to work in a notebook, where a loop is already running."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    with closing(loop), ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # for Ctrl-C


class _Reporter(InstallerReporter):
    def __init__(self, task: Task) -> None:
        self._task = task
        self._received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._task.advance(progress - self._received.get(download_idx, 0))
        self._received[download_idx] = progress
