"""The names of collections and runs, and the lock under which they change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

from graphdb_fas.errors import FasdbError, NameTakenError, OptionError, StoreError
from graphdb_fas.store.failures import IN_DOUBT
from graphdb_fas.store.gateway import Gateway, Row, Run
from graphdb_fas.store.info import CollectionInfo, Kind, RunInfo

FORMAT = 1
MAX_NAME_LENGTH = 200

Info = CollectionInfo | RunInfo
Result = TypeVar("Result")


def exists(gateway: Gateway) -> bool:
    """Whether fasdb has ever written to the database. A newer format is refused."""
    rows = gateway.read("store_format")
    for row in rows:
        _check_format(row)
    return bool(rows)


def prepare(gateway: Gateway) -> None:
    """Index a new store. The first transaction under its lock then records the format."""
    if not exists(gateway):
        gateway.create_indexes("store_indexes")


def locked(gateway: Gateway, work: Callable[[Run], Result]) -> Result:
    """Do some work in one transaction that holds the store's lock."""

    def transaction(run: Run) -> Result:
        _check_format(run("store_lock", format=FORMAT)[0])
        return work(run)

    return gateway.write(transaction)


def change_names(gateway: Gateway, work: Callable[[Run], Result]) -> Result:
    """The one transaction of a command that readers see. It may fail after it was committed."""
    reached_commit = False

    def transaction(run: Run) -> Result:
        nonlocal reached_commit
        result = work(run)
        reached_commit = True
        return result

    try:
        return locked(gateway, transaction)
    except StoreError as error:
        if reached_commit:
            raise StoreError(f"{error}\n{IN_DOUBT}") from None
        raise


def entries(run: Run, name: str | None = None, version: str | None = None) -> list[Info]:
    return [
        (RunInfo if row["own"]["kind"] == "run" else CollectionInfo).from_row(row)
        for row in run("catalog", name=name, version=version)
    ]


def find(run: Run, name: str) -> Info | None:
    return next(iter(entries(run, name)), None)


def require(run: Run, name: str, kind: Kind | None = None) -> Info:
    found = find(run, name)
    if found is None:
        names = [entry.name for entry in entries(run) if kind in (None, entry.kind)]
        near = " or ".join(map(repr, _near(name, names)))
        hint = f"Did you mean {near}?" if near else "`fasdb list` shows what is stored."
        raise StoreError(f"There is no {kind or 'collection or run'} named {name!r}. {hint}")
    if kind not in (None, found.kind):
        raise StoreError(f"{name!r} is a {found.kind}, not a {kind}. `fasdb list` shows both.")
    return found


def require_version(run: Run, name: str, version: str) -> Info:
    """A version, named or not, of which the sweep has taken nothing."""
    for found in entries(run, version=version):
        return found
    raise StoreError(
        f"{name!r} was replaced or dropped, and this command no longer held it. Run it again."
    )


@contextmanager
def untorn(gateway: Gateway, info: Info) -> Iterator[None]:
    """Check after a read that no sweep overtook it, as one may if the reader's lease ran out."""
    try:
        yield
    except FasdbError:
        require_version(gateway.read, info.name, info.version)
        raise
    require_version(gateway.read, info.name, info.version)


def check_free(run: Run, name: str, kind: Kind, *, replace: bool) -> Info | None:
    """Refuse a name that cannot be written, and return what writing it would replace."""
    _check_name(name)
    found = find(run, name)
    if found is not None and found.kind != kind:
        raise NameTakenError(
            f"{name!r} is a {found.kind}, which a {kind} cannot replace. "
            "Choose another name, or drop it first."
        )
    if found is not None and not replace:
        ways = "--replace or --append" if kind == "collection" else "--replace"
        raise NameTakenError(
            f"The {kind} {name!r} already exists. Choose another name, or add {ways}."
        )
    return found


def unname(gateway: Gateway, info: Info, *, with_runs: bool) -> None:
    """Make a collection or run invisible. One that has taken its name since is left alone."""

    def transaction(run: Run) -> None:
        found = find(run, info.name)
        if found is None or found.version != info.version:
            return
        runs = found.runs if isinstance(found, CollectionInfo) else ()
        if runs and not with_runs:
            listed = ", ".join(map(repr, runs[:5])) + (", …" if len(runs) > 5 else "")
            raise StoreError(
                f"The collection {info.name!r} has runs ({listed}). "
                "Drop them first, or add --with-runs."
            )
        run("version_unname", names=[info.name, *runs])

    change_names(gateway, transaction)


def _near(name: str, names: list[str]) -> list[str]:
    folded = {other.casefold(): other for other in names}
    return [folded[match] for match in get_close_matches(name.casefold(), folded)]


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise OptionError(
            f"A name has at most {MAX_NAME_LENGTH} characters, not {len(name):,}. Shorten it."
        )
    if not name.strip() or not name.isprintable():
        raise OptionError(f"{name!r} cannot be a name. Use one line of visible characters.")


def _check_format(store: Row) -> None:
    if store["format"] > FORMAT:
        raise StoreError(
            f"This store has format {store['format']}, and this release of fasdb knows only "
            f"format {FORMAT}. Upgrade fasdb."
        )
