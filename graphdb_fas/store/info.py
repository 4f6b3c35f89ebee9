"""What the store knows about a collection or a run without reading it."""

import heapq
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal, Self

import numpy as np

from graphdb_fas.model.collection import NO_PROPERTIES, Collection
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.model.kinds import KAPPA, RHO
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.model.result import MiningResult, StopReason
from graphdb_fas.parts import Parts

Kind = Literal["collection", "run"]
EmbeddingMode = Literal["best", "all", "none"]

MAX_TALLY = 10_000
"""How many labels or classes are counted by name."""

_COUNTS = (
    "graph_count",
    "vertex_count",
    "edge_count",
    "loop_count",
    "parallel_edge_count",
    "uncertain_edge_count",
    "property_count",
)
_KIND_COUNTS = {"rho_count": RHO, "kappa_count": KAPPA}
"""Only a simplified collection has these."""
_TALLIES = ("vertex_labels", "edge_labels", "classes")


@dataclass(frozen=True, kw_only=True)
class CollectionInfo:
    """A collection as it was when it was written."""

    kind: ClassVar[Kind] = "collection"

    name: str
    version: str
    """An id that changes with every replace and append."""
    created: datetime
    directed: bool
    graph_count: int
    vertex_count: int
    edge_count: int
    loop_count: int
    parallel_edge_count: int
    """Edges with the same ends as an earlier one, and the same direction if that matters."""
    uncertain_edge_count: int
    property_count: int
    """Vertices and edges that have properties of the user's."""
    rho_count: int = 0
    kappa_count: int = 0
    """ϱ and κ are among the vertices, but have no place among their labels."""
    vertex_labels: Mapping[str, int] = field(repr=False, hash=False)
    """How often each occurs, commonest first. All three tallies stop at `MAX_TALLY` entries."""
    edge_labels: Mapping[str, int] = field(repr=False, hash=False)
    classes: Mapping[str, int] = field(repr=False, hash=False)
    runs: tuple[str, ...]
    """The runs that were mined from it, or from an earlier version of it."""

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        own = row["own"]
        return cls(
            name=own.get("name", own["stored_as"]),
            created=own["created"].to_native(),
            runs=tuple(row["runs"]),
            **{key: own[key] for key in ("version", "directed", *_COUNTS)},
            **{key: own[key] for key in _KIND_COUNTS if key in own},
            **{key: json.loads(own[key]) for key in _TALLIES},
        )


@dataclass(frozen=True, kw_only=True)
class RunInfo:
    kind: ClassVar[Kind] = "run"

    name: str
    version: str
    created: datetime
    collection: str
    collection_version: str
    collection_changed: bool
    """Whether the collection was replaced or extended since. The run keeps its own version."""
    options: MiningOptions = field(repr=False)
    graph_count: int
    pattern_count: int
    link_count: int
    embeddings: EmbeddingMode
    seconds: float
    """The search alone."""
    stopped: StopReason | None
    nearest_support: float | None

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def result(self, patterns: Patterns) -> MiningResult:
        """The search's result, given the run's patterns."""
        return MiningResult(
            patterns=patterns,
            options=self.options,
            graph_count=self.graph_count,
            seconds=self.seconds,
            stopped=self.stopped,
            nearest_support=self.nearest_support,
        )

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        own, source = row["own"], row["source"]
        plain = "version", "graph_count", "pattern_count", "link_count", "embeddings"
        return cls(
            name=own.get("name", own["stored_as"]),
            created=own["created"].to_native(),
            collection=source["stored_as"],
            collection_version=source["version"],
            collection_changed=source["name"] is None,
            options=MiningOptions.from_json(own["options"]),
            seconds=own["seconds"],
            stopped=StopReason(own["stopped"]) if "stopped" in own else None,
            nearest_support=own.get("nearest_support"),
            **{key: own[key] for key in plain},
        )


def collection_summary(parts: Parts, base: CollectionInfo | None) -> dict[str, Any]:
    """The properties of a `FasCollection` that has the graphs of `base` and then these."""
    counts = Counter({key: getattr(base, key, 0) for key in (*_COUNTS, *_KIND_COUNTS)})
    tallies: dict[str, Counter[str]] = {key: Counter(getattr(base, key, {})) for key in _TALLIES}
    for part in parts:
        counts.update(_counts(part))
        tallies["vertex_labels"].update(_tally(part.vertices.labels))
        tallies["edge_labels"].update(_tally(part.edges.labels))
        tallies["classes"].update(name for name in part.graphs.classes if name is not None)
    counts.update({key: tallies["vertex_labels"].pop(x, 0) for key, x in _KIND_COUNTS.items()})
    return {"directed": parts[0].directed} | summary_of(counts, tallies)


def _counts(collection: Collection) -> dict[str, int]:
    vertices, edges = collection.vertices, collection.edges
    return {
        "graph_count": len(collection),
        "vertex_count": len(vertices),
        "edge_count": len(edges),
        "loop_count": int(np.count_nonzero(edges.sources == edges.targets)),
        "parallel_edge_count": _parallel_edge_count(collection),
        "uncertain_edge_count": collection.uncertain_edge_count,
        "property_count": _described_rows(vertices.properties) + _described_rows(edges.properties),
    }


def summary_of(
    counts: Mapping[str, int], tallies: Mapping[str, Mapping[str, int]]
) -> dict[str, Any]:
    """Counts and tallies as properties. Equally common texts are in the order of the alphabet."""
    kept = {key: count for key, count in counts.items() if count or key not in _KIND_COUNTS}
    commonest = {
        key: heapq.nsmallest(MAX_TALLY, tally.items(), lambda entry: (-entry[1], entry[0]))
        for key, tally in tallies.items()
    }
    return kept | {key: json.dumps(dict(entries)) for key, entries in commonest.items()}


def run_summary(result: MiningResult, embeddings: EmbeddingMode, links: int) -> dict[str, Any]:
    """The properties of a `FasRun`."""
    nearest = result.nearest_support
    return {
        "options": result.options.to_json(),
        "complete": result.complete,
        "stopped": result.stopped and result.stopped.value,
        "embeddings": embeddings,
        "graph_count": int(result.graph_count),
        "pattern_count": len(result.patterns),
        "link_count": links,
        "seconds": float(result.seconds),
        "nearest_support": None if nearest is None else float(nearest),
    }


def _parallel_edge_count(collection: Collection) -> int:
    first, second = collection.edges.sources, collection.edges.targets
    if not collection.directed:
        first, second = np.minimum(first, second), np.maximum(first, second)
    pairs = np.sort((first.astype(np.int64) << 32) + second)
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))


def _tally(column: TextColumn) -> Counter[str]:
    counts = np.bincount(column.codes, minlength=len(column.values)).tolist()
    return +Counter(dict(zip(column.values, counts, strict=True)))


def _described_rows(properties: TextColumn) -> int:
    return len(properties) - _tally(properties)[NO_PROPERTIES]
