"""The files of a TU folder, each of which is one column with a value in each line."""

from collections.abc import Callable, Iterator
from itertools import islice, repeat
from pathlib import Path

import numpy as np

from graphdb_fas.errors import DataError
from graphdb_fas.formats.cells import plain_number
from graphdb_fas.formats.inputs import excerpt, files_in, numbered_lines
from graphdb_fas.formats.records import as_json
from graphdb_fas.formats.registry import without_gz
from graphdb_fas.formats.texts import first_row_of, mapped
from graphdb_fas.model.columns import Int64s, TextColumn
from graphdb_fas.parts import Spool

_EDGES = "_a.txt"


class File:
    """Its lines, `size` in each piece, so that the pieces of a table's files are side by side."""

    def __init__(self, path: Path, size: int) -> None:
        self.path, self.length, self._size = path, 0, size
        self.pieces: Spool[TextColumn] = Spool()
        lines = _lines(path)
        while piece := TextColumn.of(islice(lines, size)):
            self.pieces.append(piece)
            self.length += len(piece)

    def where(self, piece: int, row: int) -> str:
        return f"{self.path}, line {piece * self._size + row + 1}"

    def numbers(self, width: int, most: int, form: str) -> Iterator[Int64s]:
        """For each piece, `width` numbers from 1 to `most` in each line, each less one."""
        for piece, lines in enumerate(self.pieces):
            numbers = []
            for text in lines.values:
                words = text.replace(",", " ").split()
                row = [int(word) if word.isdecimal() and len(word) < 19 else 0 for word in words]
                if len(row) != width or min(row) < 1 or max(row) > most:
                    raise DataError(
                        f"{self.where(piece, first_row_of(lines, text) or 0)}: {excerpt(text)} "
                        f"is not {form} from 1 to {most:,}. Correct the line."
                    )
                numbers += row
            yield np.array(numbers, np.int64).reshape(-1, width)[lines.codes] - 1


class Folder:
    def __init__(self, path: Path, size: int) -> None:
        folder = path if path.is_dir() else path.parent
        self._files = {without_gz(file).name.lower(): file for file in files_in(folder, (".txt",))}
        names = self._files if path.is_dir() else [without_gz(path).name.lower()]
        sets = [name for name in names if name.endswith(_EDGES)]
        if len(sets) != 1:
            raise DataError(f"{path} holds {len(sets)} files called NAME_A.txt. Name exactly one.")
        self._prefix = sets[0].removesuffix(_EDGES)
        self._size = size
        self.edges = File(self._files[sets[0]], size)
        if not self.edges.length:
            raise DataError(f"{self.edges.path} is empty. Check that it was written in full.")

    def file(self, part: str) -> File | None:
        path = self._files.get(f"{self._prefix}_{part}.txt")
        return File(path, self._size) if path else None

    def labels(self, kind: str, length: int) -> Iterator[TextColumn]:
        return self._column(f"{kind}_labels", length, lambda text: ",".join(_cells(text)))

    def properties(self, kind: str, length: int) -> Iterator[TextColumn]:
        return self._column(f"{kind}_attributes", length, _properties)

    def _column(
        self, part: str, length: int, reading: Callable[[str], str]
    ) -> Iterator[TextColumn]:
        """An absent file counts as empty lines."""
        if (file := self.file(part)) is None:
            for start in range(0, length, self._size):
                yield TextColumn.filled(reading(""), min(self._size, length - start))
            return
        if file.length != length:
            raise DataError(
                f"{file.path} has {file.length:,} lines where {length:,} are needed, one for "
                f"each {part.split('_')[0]}. Check that the folder is whole, and of one data set."
            )
        for piece, lines in enumerate(file.pieces):
            if (row := first_row_of(lines, "")) is not None:
                raise DataError(f"{file.where(piece, row)}: the line is empty. Give it a value.")
            yield mapped(lines, reading)


def _lines(path: Path) -> Iterator[str]:
    """Without the blank ones at the end."""
    blanks = 0
    for _, line in numbered_lines(path):
        if text := line.strip():
            if blanks:
                yield from repeat("", blanks)
            yield text
        blanks = 0 if text else blanks + 1


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split(",")] if line else []


def _properties(line: str) -> str:
    cells = enumerate(_cells(line), start=1)
    return as_json({f"attribute{place}": plain_number(cell) for place, cell in cells})
