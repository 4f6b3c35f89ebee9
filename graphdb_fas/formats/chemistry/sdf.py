"""Reading SD files and MOL files."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from graphdb_fas.errors import DataError
from graphdb_fas.formats.chemistry.molecules import Entry, read_entries
from graphdb_fas.formats.chemistry.toolkit import Chem
from graphdb_fas.formats.inputs import files_at, numbered_lines
from graphdb_fas.formats.registry import stem
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.parts import Parts
from graphdb_fas.reading_options import ReadingOptions

RECORD_LINE_LIMIT = 200_000

_FIELD_HEADER = re.compile(">[^<]*<(.*)>")


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    with BadRecords(options.skip_bad) as bad:
        return read_entries(_all_entries(path), _parse, path, options, bad, size)


def _all_entries(path: Path) -> Iterator[Entry]:
    for file in files_at(path, (".sdf", ".sd", ".mol")):
        entries = _entries(file)
        start = list(islice(entries, 2))
        if path.is_dir() and len(start) == 1:
            start[0].fields.setdefault("name", stem(file))
        yield from start
        yield from entries


def _parse(block: str) -> Any:
    return Chem.MolFromMolBlock(block, sanitize=False, removeHs=False)


def _entries(path: Path) -> Iterator[Entry]:
    lines: list[str] = []
    first = 1
    for number, line in numbered_lines(path):
        if line.startswith("$$$$"):
            yield _entry(path, first, lines)
            lines, first = [], number + 1
        elif len(lines) == RECORD_LINE_LIMIT:
            raise DataError(
                f"{path}, line {first}: the record is longer than the limit of "
                f"{RECORD_LINE_LIMIT:,} lines. End each molecule with a line of $$$$."
            )
        else:
            lines.append(line)
    if any(map(str.strip, lines)):
        yield _entry(path, first, lines)


def _entry(path: Path, first: int, lines: list[str]) -> Entry:
    ends = (place + 1 for place, line in enumerate(lines) if line.startswith("M  END"))
    end = next(ends, len(lines))
    fields = {"name": lines[0].strip()} if lines and lines[0].strip() else {}
    rest = iter(lines[end:])
    for line in rest:
        if header := _FIELD_HEADER.match(line):
            fields[header[1]] = "\n".join(takewhile(bool, map(str.strip, rest)))
        elif line.startswith("M  END"):
            raise DataError(f"{path}, line {first}: a second molecule follows. Put $$$$ before it.")
    return Entry(f"{path}, line", first, "\n".join([*lines[:end], ""]), fields)
