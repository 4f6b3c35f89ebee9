"""The FAS paper's first experiment: what M2Simple and S2Multi cost.

    python benchmarks/transforms.py memory [--scale 0.1]   the paper's three series, in memory
    python benchmarks/transforms.py neo4j [--scale 0.1]    its smallest collection, and a tenth
    python benchmarks/transforms.py huge [--scale 0.1]     one graph of a million edges
    python benchmarks/transforms.py routes FILE --min-support 0.3 --max-edges 4

`--scale` multiplies the number of graphs, or the size of the one. Neo4j runs in a temporary
folder, with a heap of 2 GB, or of 512 MB for the huge graph. Every round trip is checked.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import graphdb_fas as fasdb
from graphdb_fas import generate, server, to_multi, to_simple
from graphdb_fas.mining.search import search
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.store import Store
from graphdb_fas.transforms.via_simple import mine_via_simple

SERIES = [
    *((5_000, vertices, 800) for vertices in range(100, 501, 100)),
    *((5_000, 500, edges) for edges in (600, 700, 900, 1_000)),
    *((graphs, 500, 800) for graphs in range(10_000, 50_001, 10_000)),
]
STEPS = "load", "to simple", "to multi", "plain M2Simple"
MEMORY_SECONDS, MEMORY_BYTES, NEO4J_SECONDS = 15, 8e9, 180

# M2Simple with no edge ids, order, probabilities, properties, checks or path for a huge graph.
PLAIN = """
MATCH (:FasCollection {name: $name})-[:HAS_GRAPH]->(g)
CALL (g) {
  CREATE (h:PlainGraph {name: g.name})
  WITH g, h
  CALL (g, h) {
    MATCH (g)-[:HAS_VERTEX]->(v)
    WITH v ORDER BY v.fas_position
    CREATE (h)-[:PLAIN_VERTEX]->(copy:PlainVertex {id: v.id, label: v.label})
    RETURN collect(copy) AS copies
  }
  MATCH (g)-[:HAS_VERTEX]->(u)-[e:EDGE]->(v)
  WITH h, e, copies[u.fas_position] AS a, copies[v.fas_position] AS b
  CREATE (h)-[:PLAIN_VERTEX]->(middle:PlainVertex:PlainMiddle {id: e.id, label: ''}),
         (a)-[:PLAIN_EDGE {label: e.label, probability: 1.0}]->(middle)
  WITH e, a, b, middle WHERE a <> b
  CREATE (middle)-[:PLAIN_EDGE {label: e.label, probability: 1.0}]->(b)
} IN 2 CONCURRENT TRANSACTIONS OF 10 ROWS
"""


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def collection_of(graphs: float, vertices: float, edges: float) -> Collection:
    sizes = {"graphs": graphs, "vertices": vertices, "edges": edges}
    whole = {name: max(round(size), 1) for name, size in sizes.items()}
    return generate(**whole, vertex_labels=20, edge_labels=10, uncertain=0.1)


def fingerprint(collection: Collection) -> list[int]:
    """Stands in for the original, which then need not stay in memory."""

    def numbers(column: Any) -> Any:
        if not isinstance(column, TextColumn):
            return column
        digests = [zlib.crc32(text.encode()) for text in column.values]
        return np.array(digests, np.uint32)[column.codes]

    tables = collection.vertices, collection.edges
    return [zlib.crc32(numbers(column)) for table in tables for column in vars(table).values()]


def in_memory(arguments: argparse.Namespace) -> bool:
    print(f"{'graphs':>8}{'vertices':>10}{'edges':>7}{'to simple':>12}{'to multi':>11}")
    slowest = 0.0
    for graphs, vertices, edges in SERIES:
        collection = collection_of(graphs * arguments.scale, vertices, edges)
        original = fingerprint(collection)
        collection, there = timed(partial(to_simple, collection))
        collection, back = timed(partial(to_multi, collection))
        assert fingerprint(collection) == original
        print(f"{len(collection):8,}{vertices:10,}{edges:7,}{there:10.2f} s{back:9.2f} s")
        slowest = max(slowest, there, back)
        del collection
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"peak memory {peak / 1e9:.1f} GB")
    return slowest < MEMORY_SECONDS and peak < MEMORY_BYTES


@contextmanager
def warm_store(heap: str) -> Iterator[Store]:
    os.environ["FASDB_HEAP"] = heap
    with tempfile.TemporaryDirectory(prefix="fasdb-benchmark-") as folder:
        try:
            with Store(server.start(Path(folder))) as store:
                round_trip(store, "warm-up", collection_of(200, 100, 800))
                print(f"{'edges':>10}" + "".join(f"{step:>22}" for step in STEPS))
                yield store
        finally:
            server.stop(Path(folder))


def round_trip(store: Store, name: str, collection: Collection) -> list[float]:
    steps = (
        partial(store.write_collection, collection, name),
        partial(store.transform, name, f"{name} simple", to="simple"),
        partial(store.transform, f"{name} simple", f"{name} multi", to="multi"),
    )
    seconds = [timed(step)[1] for step in steps]
    with store.open_collection(f"{name} multi") as stored:
        assert fingerprint(stored.read()) == fingerprint(collection)
    return seconds


def print_row(collection: Collection, seconds: list[float]) -> None:
    edges = len(collection.edges)
    cells = (f"{took:.1f} s ({took / edges * 1e6:.0f} µs/edge)" for took in seconds)
    print(f"{edges:10,}" + "".join(f"{cell:>22}" for cell in cells), flush=True)


def in_neo4j(arguments: argparse.Namespace) -> bool:
    with warm_store("2g") as store:
        for name, graphs in ("tenth", 500), ("whole", 5_000):
            collection = collection_of(graphs * arguments.scale, 100, 800)
            seconds = round_trip(store, name, collection)
            plain = timed(partial(store.query, PLAIN, {"name": name}, write=True))[1]
            print_row(collection, [*seconds, plain])
    return max(seconds[1:]) < NEO4J_SECONDS


def one_huge_graph(arguments: argparse.Namespace) -> bool:
    with warm_store("512m") as store:
        collection = collection_of(1, 125_000 * arguments.scale, 1_000_000 * arguments.scale)
        print_row(collection, round_trip(store, "huge", collection))
    return True


def both_routes(arguments: argparse.Namespace) -> bool:
    collection = fasdb.read_collection(arguments.file)
    options = MiningOptions(min_support=arguments.min_support, max_edges=arguments.max_edges)
    routes = {
        "direct": partial(search, collection),
        "simple": partial(mine_via_simple, collection, None),
    }
    found = []
    for via, route in routes.items():
        route(MiningOptions(max_edges=1))  # loads the kernels
        result, seconds = timed(partial(route, options))
        found.append({pattern.id: pattern.graphs for pattern in result.patterns})
        print(f"{via:8}{len(result.patterns):10,} patterns{seconds:9.2f} s")
    return found[0] == found[1]


def main() -> int:
    parser = argparse.ArgumentParser(description="Time M2Simple and S2Multi.")
    parts = parser.add_subparsers(required=True)
    for name, run in ("memory", in_memory), ("neo4j", in_neo4j), ("huge", one_huge_graph):
        part = parts.add_parser(name)
        part.add_argument("--scale", type=float, default=1.0)
        part.set_defaults(run=run)
    routes = parts.add_parser("routes")
    routes.add_argument("file", type=Path)
    routes.add_argument("--min-support", type=float)
    routes.add_argument("--max-edges", type=int)
    routes.set_defaults(run=both_routes)
    arguments = parser.parse_args()
    return int(not arguments.run(arguments))


if __name__ == "__main__":
    sys.exit(main())
