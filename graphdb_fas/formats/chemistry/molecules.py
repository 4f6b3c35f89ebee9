"""Molecules as graphs: atoms labelled by element, and bonds by type."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from graphdb_fas.errors import DataError
from graphdb_fas.formats import roles
from graphdb_fas.formats.cells import kind_of, one_of_each, typing_of
from graphdb_fas.formats.chemistry.toolkit import BOND_LABELS, OTHER_BOND, SYMBOLS, Chem, rdBase
from graphdb_fas.formats.choices import with_roles
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.records import Attributes, Record, parts_of
from graphdb_fas.formats.skipping import BadRecords
from graphdb_fas.model.assembly import check_size
from graphdb_fas.parts import Parts, Spool, batched
from graphdb_fas.progress import Task, track
from graphdb_fas.reading_options import NOTHING, ReadingOptions

logger = logging.getLogger(__name__)

ATOM_LIMIT = 10_000
_MOST_CLASSES = 10
_NAME = roles.Role("name", "id graph title mol_id molecule molecule_id compound compound_id cid")

Parse = Callable[[str], Any]
"""From text to a molecule that is not yet sanitised, or to None."""


class Entry(NamedTuple):
    source: str
    line: int
    text: str
    fields: dict[str, str]


class _Fields:
    """What all entries together tell about their fields."""

    def __init__(self, batches: Sequence[list[Entry]]) -> None:
        self.entry_count = 0
        self.samples: dict[str, list[str]] = {}
        """Of each field: all its values if they are few, and at least one of each kind."""
        self._uses: Counter[str] = Counter()
        for batch in batches:
            self.entry_count += len(batch)
            for name in dict.fromkeys(name for entry in batch for name in entry.fields):
                self._add(name, [entry.fields[name] for entry in batch if name in entry.fields])

    def has_few_values(self, name: str) -> bool:
        return len(self.samples[name]) + (self._uses[name] < self.entry_count) <= _MOST_CLASSES

    def _add(self, name: str, texts: list[str]) -> None:
        old = self.samples.get(name, [])
        kept = old[: _MOST_CLASSES + 1] + one_of_each(old, kind_of)
        self.samples[name] = list(dict.fromkeys(kept + texts))
        self._uses[name] += len(texts)


def read_entries(
    entries: Iterable[Entry],
    parse: Parse,
    path: Path,
    options: ReadingOptions,
    bad: BadRecords,
    size: int,
) -> Parts:
    batches = Spool(map(list, batched(entries, lambda entry: 1 + len(entry.text), size)))
    fields = _Fields(batches)
    check_size(fields.entry_count, 0)  # before the slow work
    name_field = _name_field(batches, fields, options)
    if options.graph_class is None and not options.classes:
        options = replace(options, graph_class=_evident_class(fields, path))
    # As in a table, a field holds numbers only if all its values are.
    typings = {key: typing_of(texts) for key, texts in fields.samples.items() if key != name_field}

    def records(task: Task) -> Iterator[Record]:
        for number, entry in enumerate(chain.from_iterable(batches)):
            name = str(number) if name_field is None else entry.fields[name_field]
            given = entry.fields.items()
            attributes = {key: typings[key](x) for key, x in given if x and key != name_field}
            with bad.guard():
                molecule = _molecule(entry, name, parse)
                atoms, bonds = _atoms(molecule, entry.line), _bonds(molecule, entry.line)
                yield Record(entry.source, entry.line, name, attributes, atoms, bonds)
            task.advance()

    with rdBase.BlockLogs(), track("Reading molecules", fields.entry_count, "molecules") as task:
        parts = parts_of(records(task), bad, size)
    return with_roles(parts, path, options)


def _molecule(entry: Entry, name: str, parse: Parse) -> Any:
    """As RDKit reads it by default: sanitised, aromatic, and with hydrogens implicit."""
    molecule = parse(entry.text)
    if molecule is None:
        fault = f"RDKit cannot parse {excerpt(entry.text)}"
    elif molecule.GetNumAtoms() > ATOM_LIMIT:
        fault = f"it has more than the limit of {ATOM_LIMIT:,} atoms"
    else:
        try:
            Chem.SanitizeMol(molecule)
            has_hydrogens = molecule.GetNumAtoms() > molecule.GetNumHeavyAtoms()
            return Chem.RemoveHs(molecule) if has_hydrogens else molecule
        except (ValueError, RuntimeError) as error:
            fault = " ".join(str(error).split())[:150].rstrip(".")
    raise DataError(f"{entry.source} {entry.line}: molecule {excerpt(name)} is not valid: {fault}.")


def _atoms(molecule: Any, line: int) -> list[tuple[int, str, Attributes]]:
    atoms = []
    for number in range(molecule.GetNumAtoms()):
        atom = molecule.GetAtomWithIdx(number)
        attributes: Attributes = {"label": SYMBOLS[atom.GetAtomicNum()]}
        if charge := atom.GetFormalCharge():
            attributes["charge"] = charge
        atoms.append((line, str(number), attributes))
    return atoms


def _bonds(molecule: Any, line: int) -> list[tuple[int, str, str, str, Attributes]]:
    bonds = []
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        ends = str(bond.GetBeginAtomIdx()), str(bond.GetEndAtomIdx())
        bonds.append((line, "", *ends, {"label": BOND_LABELS.get(bond.GetBondType(), OTHER_BOND)}))
    return bonds


def _name_field(
    batches: Sequence[list[Entry]], fields: _Fields, options: ReadingOptions
) -> str | None:
    """A field names the molecules if it tells them all apart. Else they are numbered from 0."""
    known = list(fields.samples)
    for field in _NAME.claims(known) + [name for name in known if _NAME.claims([name])]:
        names = {entry.fields.get(field, "") for batch in batches for entry in batch} - {""}
        if len(names) == fields.entry_count and field != options.graph_class:
            return field
    return None


def _evident_class(fields: _Fields, path: Path) -> str | None:
    """The only field with a molecule's data, if it has few values. None leaves it to the names."""
    names = [name for name in fields.samples if not _NAME.claims([name]) and name != "smiles"]
    if roles.CLASS.claims(names):
        return None
    few = list(filter(fields.has_few_values, names))
    if few and len(names) == 1:
        logger.info(f"{path}: reading {excerpt(few[0])} as the class.")
        return few[0]
    if few:
        logger.info(f"{path}: for a class, give --graph-class with one of {excerpt(few, 300)}.")
    return NOTHING
