"""The store as its callers see it."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, cast

from graphdb_fas.connection import Connection
from graphdb_fas.errors import OptionError
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.model.result import MiningResult
from graphdb_fas.parts import PART_SIZE, Parts, as_parts
from graphdb_fas.store import catalog, collection_writer, rewrites, run_writer
from graphdb_fas.store.catalog import Info
from graphdb_fas.store.collection_reader import list_whole, read_collection, read_parts
from graphdb_fas.store.gateway import Gateway, Row, Run
from graphdb_fas.store.info import (
    CollectionInfo,
    EmbeddingMode,
    Kind,
    RunInfo,
)
from graphdb_fas.store.leases import leased
from graphdb_fas.store.run_reader import read_run
from graphdb_fas.store.run_writer import EmbeddingsOf
from graphdb_fas.store.sweep import sweeping_after, tidy


class Store:
    """Collections and runs in one Neo4j database. Close it, or use it in a `with` statement."""

    def __init__(self, connection: Connection) -> None:
        self._gateway = Gateway(connection)
        try:
            catalog.exists(self._gateway)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._gateway.close()

    def list(self) -> list[Info]:
        """All collections and runs, by name."""
        return catalog.entries(self._gateway.read)

    def info(self, name: str) -> Info:
        return catalog.require(self._gateway.read, name)

    def check_free(self, name: str, kind: Kind, *, replace: bool) -> None:
        """Fail now if writing to the name would. Before an append, pass `replace=True`."""
        catalog.check_free(self._gateway.read, name, kind, replace=replace)

    def write_collection(
        self,
        collection: Collection | Parts,
        name: str,
        *,
        replace: bool = False,
        append: bool = False,
    ) -> CollectionInfo:
        """Store a collection. Readers see none of it until they see all of it."""
        if replace and append:
            raise OptionError("--replace and --append contradict each other. Give one.")
        gateway, parts = self._gateway, as_parts(collection)
        old = catalog.check_free(gateway.read, name, "collection", replace=replace or append)
        if old is None or not append:
            return collection_writer.write_collection(gateway, parts, name, replacing=old)
        with self.open_collection(name) as base:
            return collection_writer.write_collection(
                gateway, parts, name, replacing=base.info, base=base.info
            )

    def transform(
        self, source: str, name: str, *, to: rewrites.Form, replace: bool = False
    ) -> CollectionInfo:
        """Rewrite a collection inside Neo4j, and publish the outcome as `name`."""
        old = catalog.check_free(self._gateway.read, name, "collection", replace=replace)
        with self.open_collection(source) as held:
            return rewrites.write_rewritten(self._gateway, held.info, to, name, replacing=old)

    @contextmanager
    def open_collection(self, name: str) -> Iterator["StoredCollection"]:
        """Hold a collection's current version, which then outlasts any replace or drop."""
        with self._held(name, "collection") as info:
            yield StoredCollection(self._gateway, cast(CollectionInfo, info))

    def write_run(
        self,
        name: str,
        source: "StoredCollection",
        collection: Collection,
        result: MiningResult,
        *,
        embeddings: EmbeddingMode,
        embeddings_of: EmbeddingsOf,
        replace: bool = False,
    ) -> RunInfo:
        """Store what was mined from `collection`, which is what `source` read.

        `embeddings_of` takes a row of the patterns. It is called from several threads.
        """
        old = catalog.check_free(self._gateway.read, name, "run", replace=replace)
        links = run_writer.Links(embeddings, embeddings_of, collection)
        return run_writer.write_run(self._gateway, name, source.info, result, links, replacing=old)

    @contextmanager
    def open_run(self, name: str) -> Iterator["StoredRun"]:
        """Hold a run, and with it the version of the collection that it was mined from."""
        with self._held(name, "run") as info:
            yield StoredRun(self._gateway, cast(RunInfo, info))

    def drop(self, name: str, *, with_runs: bool = False) -> None:
        """Remove a run, or a collection. Data that someone holds goes when they let go."""
        catalog.unname(self._gateway, self.info(name), with_runs=with_runs)
        tidy(self._gateway)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> "Rows":
        """Run any Cypher. One that may write has been committed by the time this returns."""
        stream = self._gateway.stream(cypher, parameters or {}, write=write)
        return Rows((row for row in [*stream]) if write else stream)

    @contextmanager
    def _held(self, name: str, kind: Kind) -> Iterator[Info]:
        gateway = self._gateway
        if not catalog.exists(gateway):
            catalog.require(gateway.read, name, kind)  # fails, before anything is written

        def hold(run: Run) -> Info:
            found = catalog.require(run, name, kind)
            lease.take(run, found.version)
            return found

        def has_lost_its_name() -> bool:
            current = catalog.find(gateway.read, name)
            return info is not None and (current is None or current.version != info.version)

        info = None
        with sweeping_after(gateway, when=has_lost_its_name), leased(gateway) as lease:
            info = catalog.locked(gateway, hold)
            yield info


class StoredCollection:
    """One version of a collection, for as long as it is held."""

    def __init__(self, gateway: Gateway, info: CollectionInfo) -> None:
        self._gateway = gateway
        self.info = info

    def read(self) -> Collection:
        with catalog.untorn(self._gateway, self.info):
            return read_collection(self._gateway, self.info)

    def read_parts(self, size: int = PART_SIZE) -> Parts:
        """The same graphs in parts of about `size`, which wait on disk."""
        with catalog.untorn(self._gateway, self.info):
            return read_parts(self._gateway, self.info, size)

    def read_simplified(self) -> Collection:
        """Its simple graphs, made inside Neo4j and removed from there again."""
        return rewrites.read_simplified(self._gateway, self.info)

    def classes(self) -> list[str | None]:
        """Each graph's class, without reading its contents."""
        with catalog.untorn(self._gateway, self.info):
            return [graph.class_ for graph in list_whole(self._gateway, self.info)]


class StoredRun:
    """One version of a run, for as long as it is held."""

    def __init__(self, gateway: Gateway, info: RunInfo) -> None:
        self._gateway = gateway
        self._held = self.info = info
        source = catalog.require_version(gateway.read, info.collection, info.collection_version)
        self.source = StoredCollection(gateway, cast(CollectionInfo, source))

    def read(self) -> MiningResult:
        with catalog.untorn(self._gateway, self._held):
            return read_run(self._gateway, self._held, self.source.info)

    def write_embeddings(
        self,
        collection: Collection,
        patterns: Patterns,
        embeddings: EmbeddingMode,
        embeddings_of: EmbeddingsOf,
    ) -> RunInfo:
        """Give the run other links. `patterns` are its own, as `read` gave them.

        The run is written anew and takes the old one's place, so it never has only some links.
        """
        old, links = self.info, run_writer.Links(embeddings, embeddings_of, collection)
        if len(patterns) != old.pattern_count:
            raise ValueError(f"The run has {old.pattern_count} patterns, not {len(patterns)}.")
        self.info = run_writer.write_run(
            self._gateway, old.name, self.source.info, old.result(patterns), links, replacing=old
        )
        return self.info


class Rows(Iterator[Row]):
    """A query's rows, fetched as they are needed. Close it to give up on the rest."""

    def __init__(self, stream: Generator[list[Any], None, None]) -> None:
        self._stream = stream
        self.columns: tuple[str, ...] = tuple(next(stream))

    def __next__(self) -> Row:
        return dict(zip(self.columns, next(self._stream), strict=True))

    def close(self) -> None:
        self._stream.close()
