"""Collections and runs in Neo4j. `docs/neo4j.md` describes the schema."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphdb_fas.store.info import CollectionInfo, EmbeddingMode, RunInfo
from graphdb_fas.store.occurrences import pattern_cypher

if TYPE_CHECKING:
    from graphdb_fas.store.api import Rows, Store, StoredCollection, StoredRun

__all__ = [
    "CollectionInfo",
    "EmbeddingMode",
    "Rows",
    "RunInfo",
    "Store",
    "StoredCollection",
    "StoredRun",
    "pattern_cypher",
]


def __getattr__(name: str) -> Any:
    """The classes that need the driver are imported on first use, since that is slow."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("graphdb_fas.store.api"), name)
