"""Reading SMILES: a table with a column of them, or a .smi file with one in each line."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from graphdb_fas.formats import roles
from graphdb_fas.formats.chemistry.molecules import Entry, read_entries
from graphdb_fas.formats.chemistry.toolkit import Chem
from graphdb_fas.formats.inputs import numbered_lines
from graphdb_fas.formats.long_table import LongTable
from graphdb_fas.formats.registry import TABLE_FILES, has_ending
from graphdb_fas.formats.sheet import Sheet, read_sheets
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.formats.table import Table, count_claims
from graphdb_fas.parts import Parts
from graphdb_fas.reading_options import ReadingOptions

LENGTH_LIMIT = 100_000

_PARAMETERS = Chem.SmilesParserParams()
_PARAMETERS.sanitize = _PARAMETERS.removeHs = False
_PARAMETERS.parseName = False  # or what follows a stray space would be dropped


def read(path: Path, options: ReadingOptions, size: int) -> Parts:
    with BadRecords(options.skip_bad) as bad:
        if not has_ending(path, TABLE_FILES):
            return read_entries(_lines(path), _parse, path, options, bad, size)
        sheets = read_sheets(path, lambda names, _: count_claims([roles.SMILES], names), bad, size)
        return from_sheets(sheets, options, bad, size)


def from_sheets(
    sheets: Sequence[Sheet], options: ReadingOptions, bad: BadRecords, size: int
) -> Parts:
    table = LongTable.of(sheets, [roles.SMILES])
    entries = (entry for piece in table for entry in _rows(piece))
    return read_entries(entries, _parse, table.sample.sheet.path, options, bad, size)


def _rows(table: Table) -> Iterator[Entry]:
    columns, source = table.others | {"smiles": table[roles.SMILES]}, table.sheet.source
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    for line, row in zip(table.sheet.lines.tolist(), rows, strict=True):
        fields = dict(zip(columns, row, strict=True))
        yield Entry(source, line, fields["smiles"], fields)


def _parse(text: str) -> Any:
    # RDKit would trim other characters off the ends without a word.
    is_plain = text.isascii() and 0 < len(text) <= LENGTH_LIMIT
    return Chem.MolFromSmiles(text, _PARAMETERS) if is_plain else None


def _lines(path: Path) -> Iterator[Entry]:
    """A SMILES and then a name, or the columns that a header names."""
    header = ["smiles", "name"]
    for number, line in numbered_lines(path):
        if not line.strip() or line.startswith("#"):
            continue
        separator = "\t" if "\t" in line.strip() else None
        if roles.SMILES.claims(line.split()[:1]):
            header = ["smiles", *map(str.strip, line.strip().split(separator)[1:])]
        else:
            cells = map(str.strip, line.strip().split(separator, len(header) - 1))
            fields = dict(zip(header, cells, strict=False))
            yield Entry(f"{path}, line", number, fields["smiles"], fields)
