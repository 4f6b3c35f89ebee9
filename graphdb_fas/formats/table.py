"""A sheet whose columns have been given their roles."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import orjson

from graphdb_fas.errors import DataError
from graphdb_fas.formats.cells import typing_of
from graphdb_fas.formats.inputs import excerpt
from graphdb_fas.formats.roles import PROPERTY_PREFIX, Role, unescaped
from graphdb_fas.formats.sheet import Sheet, read_sheet
from graphdb_fas.formats.texts import first_row_of
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.reading_options import NOTHING

logger = logging.getLogger(__name__)


Chosen = Mapping[Role, Role | None]
"""For the roles that an option settles: what finds the column instead, or None for no column."""
PropertyReader = Callable[["Table"], TextColumn | None]


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    names: dict[Role, str]
    """Of the columns that have roles."""
    other_names: list[str]
    settled: Container[Role] = ()

    @classmethod
    def read(cls, path: Path, roles: Sequence[Role]) -> Self:
        return cls.of(read_sheet(path, lambda names, _: count_claims(roles, names)), roles)

    @classmethod
    def of(cls, sheet: Sheet, roles: Sequence[Role], chosen: Chosen | None = None) -> Self:
        _refuse_repeated_names(sheet)
        named = _named_columns(sheet)
        settled = {role: finder for role, finder in (chosen or {}).items() if role in roles}
        names = {role: _claim(sheet, finder, named) for role, finder in settled.items() if finder}
        free = [name for name in named if name not in names.values()]
        by_name = [role for role in roles if role not in settled]
        names |= {role: _claim(sheet, role, named if role.required else free) for role in by_name}
        others = [name for name in named if name not in names.values()]
        doubtful = [name for name in others if not any(role.claims([name]) for role in settled)]
        for role in by_name:
            if (name := names[role]) is None:
                _refuse_near_miss(sheet, role, doubtful)
            elif role.hints and role.is_synonym(name):
                logger.info(f"{sheet.path}: reading column {name!r} as {role.name}.")
        return cls(sheet, {role: name for role, name in names.items() if name}, others, settled)

    def over(self, sheet: Sheet) -> "Table":
        """Other rows under the same header."""
        return replace(self, sheet=sheet)

    @cached_property
    def others(self) -> dict[str, TextColumn]:
        named = dict(zip(self.sheet.names, self.sheet.columns, strict=True))
        return {name: named[name] for name in self.other_names}

    def __len__(self) -> int:
        return len(self.sheet)

    def __contains__(self, role: Role) -> bool:
        return role in self.names

    def __getitem__(self, role: Role) -> TextColumn:
        """A column that the table lacks has empty cells."""
        return self.get(role) or TextColumn.filled("", len(self))

    def get(self, role: Role) -> TextColumn | None:
        return self.sheet[self.names[role]] if role in self else None

    def filled(self, role: Role) -> TextColumn:
        """A column that must have a value in every row."""
        if (row := first_row_of(self[role], "")) is not None:
            raise DataError(
                f"{self.sheet.where(row)}: the {role.name!r} cell is empty. "
                "Fill it in, or remove the row if it holds units, totals or a note."
            )
        return self[role]

    def warn_if_among_others(self, role: Role, could_be: Callable[[Sequence[str]], bool]) -> None:
        """Point out a column that has no known name, but values that suit a missing role."""
        for name, column in () if role in self or role in self.settled else self.others.items():
            if not name.startswith(PROPERTY_PREFIX) and could_be(column.values):
                logger.warning(
                    f"{self.sheet.path} has no {role.name} column, and {excerpt(name)} is kept as "
                    f"a property. If it is the {role.name}, {_how_to_choose(role, name)}."
                )
                return

    def properties(self) -> TextColumn | None:
        """The other columns, as one JSON object a row. An empty cell is no property."""
        return self.property_reader()(self)

    def property_reader(self) -> PropertyReader:
        """What makes `properties` of any rows, with the types that the columns have in these."""
        if not self.others:
            return lambda _: None
        titles = {unescaped(title): title for title in self.others}
        if len(titles) < len(self.others):
            raise self.sheet.header_error("two columns name the same property. Rename one.")
        logger.info(f"{self.sheet.path}: keeping {excerpt(list(titles), 200)} as properties.")
        typings = {
            name: typing_of(self.others[title].values, decimal_comma=self.sheet.separator == ";")
            for name, title in titles.items()
        }

        def properties(table: Table) -> TextColumn:
            members = [_members(x, table.others[titles[x]], typings[x]) for x in sorted(titles)]
            return TextColumn.of(
                "{" + ",".join(filter(None, row)) + "}" for row in zip(*members, strict=True)
            )

        return properties


def _members(name: str, column: TextColumn, value_of: Callable[[str], object]) -> list[str]:
    members = [x and orjson.dumps({name: value_of(x)}).decode()[1:-1] for x in column.values]
    return TextColumn(column.codes, members).tolist()


def count_claims(roles: Sequence[Role], names: list[str]) -> int:
    return sum(bool(role.claims(names)) for role in roles)


def _refuse_repeated_names(sheet: Sheet) -> None:
    for name, times in Counter(filter(None, sheet.names)).items():
        if times > 1:
            raise sheet.header_error(f"{times} columns are called {excerpt(name)}. Rename one.")


def _named_columns(sheet: Sheet) -> list[str]:
    for place, (name, column) in enumerate(zip(sheet.names, sheet.columns, strict=True)):
        # pandas and R write row numbers first, under no name.
        if not name and not (place == 0 and all(map(str.isdigit, column.values))):
            example = excerpt(next(filter(None, column.values)))
            raise sheet.header_error(f"the column that holds {example} has no name. Give it one.")
    return list(filter(None, sheet.names))


def _claim(sheet: Sheet, role: Role, columns: Iterable[str]) -> str | None:
    names = role.claims(columns)
    if len(names) > 1:
        raise sheet.header_error(
            f"{excerpt(names[0])} and {excerpt(names[1])} could both be the {role.name} column. "
            f"Call the right one {role.name!r}{f', or name it with {role.flag}' * bool(role.flag)}."
        )
    if role.required and not names:
        raise sheet.header_error(
            f"there is no column {role.name!r} among {excerpt(sheet.names, 120)}. "
            "Add or rename one in the header, and separate columns by commas, semicolons or tabs."
        )
    return names[0] if names else None


def _refuse_near_miss(sheet: Sheet, role: Role, columns: Iterable[str]) -> None:
    for name in filter(role.resembles, columns):
        raise sheet.header_error(
            f"is {excerpt(name)} the {role.name} column? If so, {_how_to_choose(role, name)}; "
            f"if not, call it {excerpt(PROPERTY_PREFIX + name)}"
            f"{f' or give {role.flag} {NOTHING}' * bool(role.flag)}."
        )


def _how_to_choose(role: Role, name: str) -> str:
    return f"call it {role.name!r}" + f" or give {role.flag} {excerpt(name)}" * bool(role.flag)
