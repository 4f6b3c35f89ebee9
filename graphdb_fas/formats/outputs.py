"""The one way out: files that appear whole or not at all, and never in place of an input."""

import gzip
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from graphdb_fas.errors import FasdbError, OptionError
from graphdb_fas.formats.folder import TABLES, table_files, table_named
from graphdb_fas.formats.registry import formats_in, has_ending, is_gzipped, is_stream

GZIP_LEVEL = 3
"""Several times as fast as gzip's default, for a slightly larger file."""
SCRATCH_PREFIX = ".fasdb-"


@contextmanager
def atomic_output(path: str | Path) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` in one step, if the block ends without an error.

    It is gzipped if the name ends in .gz. A link is followed. A pipe or device, such as
    /dev/stdout or /dev/null, cannot be replaced and is written directly.
    """
    path = Path(path)
    check_writable(path)
    with explaining_failure(path), _destination(path) as file:
        if is_gzipped(path):
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file


@contextmanager
def atomic_tables(folder: Path) -> Iterator[Path]:
    """A scratch folder whose tables then move into `folder`. Nothing else there is touched."""
    check_folder_writable(folder)
    target = _real(folder)
    with explaining_failure(folder):
        existed = target.is_dir()
        with scratch_for(target, target if existed else target.parent) as scratch:
            scratch.mkdir()
            yield scratch
            if existed:
                _move_tables(scratch, target)
            else:
                scratch.rename(target)


@contextmanager
def scratch_for(target: Path, folder: Path) -> Iterator[Path]:
    """A hidden name. What an earlier writer of `target` has there goes, be it dead or alive."""
    stem = f"{SCRATCH_PREFIX}{zlib.crc32(os.fsencode(target.name)):08x}"
    scratch = folder / f"{stem}-{os.urandom(8).hex()}.partial"
    for earlier in folder.glob(f"{stem}-*.partial"):
        with suppress(OSError):  # moved first, so that its writer cannot publish half of it
            _remove(earlier.rename(scratch))
    try:
        yield scratch
    except (FileNotFoundError, FasdbError):
        if scratch.exists() or not folder.exists():
            raise
        raise FasdbError(
            f"Another command began to write {target}, so this one gave way. Write elsewhere."
        ) from None
    finally:
        _remove(scratch)


def table_file_name(folder: Path, table: str) -> str:
    return f"{table}.csv.gz" if is_gzipped(folder) else f"{table}.csv"


def check_writable(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output file that cannot be written, or that would change one of the inputs."""
    path = Path(path)
    with explaining_failure(path):
        if path.is_dir():
            raise OptionError(f"Cannot write {path}: it is a folder. Name a file.")
        for source in map(Path, inputs):
            if _would_change(path, source):
                raise _input_error(path, source)
        if not is_stream(path):
            _check_folder(path, _real(path).parent)
            if path.exists() and not os.access(path, os.W_OK):
                raise OptionError(f"Cannot write {path}: it is read-only. Choose another name.")


def check_folder_writable(folder: Path, inputs: Iterable[str | Path] = ()) -> None:
    """The same for a folder of tables."""
    sources = list(map(Path, inputs))
    with explaining_failure(folder):
        if not folder.exists():
            _check_folder(folder, _real(folder).parent)
            return
        if not folder.is_dir():
            raise OptionError(f"Cannot write tables to {folder}: it is a file. Name a folder.")
        for source in sources:
            places = _real(source), _real(source.parent)
            if any(place.is_relative_to(_real(folder)) for place in places):
                raise _input_error(folder, source)
        names = [table_file_name(folder, table) for table in TABLES]
        for name in names:
            check_writable(folder / name, sources)
        for file in table_files(folder):
            if file.name not in names:
                raise OptionError(
                    f"Cannot write tables to {folder}: its {file.name} would clash with them. "
                    "Remove that file, or choose another folder."
                )


@contextmanager
def explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # a reader such as `head` has seen enough, which the caller may take quietly
    except OSError as error:
        raise FasdbError(
            f"Cannot write {path}: {error.strerror}. Put that right, or write elsewhere."
        ) from None


def _destination(path: Path) -> AbstractContextManager[BinaryIO]:
    if not is_stream(path):
        return _replacing(_real(path))
    for descriptor in (1, 2):
        # Opened anew, a redirected standard output would lose its position in the file.
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                sys.stdout.flush()
                return os.fdopen(descriptor, "wb", closefd=False)
    return path.open("ab")


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    with scratch_for(target, target.parent) as scratch:
        with scratch.open("xb") as file:
            _keep_mode(target, scratch)
            yield file
        scratch.replace(target)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _move_tables(scratch: Path, folder: Path) -> None:
    """The edges go first and come last: without them, no reader takes old and new for a whole."""
    files = sorted(scratch.iterdir(), key=lambda file: table_named(file) == "edges")
    for file in files:
        _keep_mode(folder / file.name, file)
    (folder / files[-1].name).unlink(missing_ok=True)
    for file in files:
        file.replace(folder / file.name)


def _keep_mode(old: Path, new: Path) -> None:
    if old.exists():
        shutil.copymode(old, new)


def _would_change(path: Path, source: Path) -> bool:
    if not source.is_dir():
        return source.is_file() and path.exists() and path.samefile(source)
    members = tuple(ending for format in formats_in(source) for ending in format.members)
    joins_its_files = any(
        (table_named(name) or has_ending(name, members)) and _real(name.parent) == _real(source)
        for name in (path, _real(path))
    )
    return joins_its_files or any(_would_change(path, file) for file in table_files(source))


def _check_folder(path: Path, folder: Path) -> None:
    if not folder.is_dir():
        raise OptionError(f"Cannot write {path}: there is no folder {folder}. Create it first.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OptionError(f"Cannot write {path}: the folder {folder} is read-only. Choose another.")


def _input_error(path: Path, source: Path) -> OptionError:
    return OptionError(f"Writing {path} could change the input {source}. Write elsewhere.")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve(), it survives a loop of links
