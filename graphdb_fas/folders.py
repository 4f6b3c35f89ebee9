"""Where fasdb keeps its files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import IO

import platformdirs


def home_folder() -> Path:
    """The user's data: the private Neo4j's store, password and logs."""
    return _chosen("FASDB_HOME") or platformdirs.user_data_path("fasdb", appauthor=False)


def cache_folder() -> Path:
    """What can be made again, and so is shared between homes: downloads and compiled kernels."""
    return _chosen("FASDB_CACHE") or platformdirs.user_cache_path("fasdb", appauthor=False)


def close_quietly(file: IO[bytes]) -> None:
    """For a file that is flushed at each write: a full disk would be reported a second time."""
    with suppress(OSError):
        file.close()


def _chosen(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
