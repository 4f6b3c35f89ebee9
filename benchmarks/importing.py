"""An ordinary store of payments, imported in each of the four ways and mined.

    python benchmarks/importing.py [--relationships 1000000]

Reading is timed beside the plainest query that streams the same relationships. Each import is
then stored and mined, and its best pattern is followed back to the store's own relationships.
Everything runs on one private server in a temporary folder.
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from graphdb_fas import Database, server

ACCOUNTS, MERCHANTS, PAYMENTS = 40, 10, 500
"""In each branch. No payment leaves its branch."""

WAYS: dict[str, dict[str, Any]] = {
    "--by-property": {"by_property": "branch"},
    "--components": {"components": True, "nodes": "Account,Merchant"},
    "--around": {"around": "MATCH (m:Merchant) RETURN m"},
    "--query": {
        "query": "MATCH (a:Account)-[r]->(b) "
        "RETURN [a.branch, r.week] AS graph, a AS source, r AS relationship, b AS target"
    },
}

FILL = """
CALL () {
  UNWIND range(1, $accounts) AS n CREATE (a:Account {branch: $branch, number: n})
  RETURN collect(a) AS accounts
}
CALL () {
  UNWIND range(1, $merchants) AS n CREATE (m:Merchant {branch: $branch, name: 'shop ' + n})
  RETURN collect(m) AS merchants
}
FOREACH (row IN $paid | FOREACH (a IN [accounts[row[0]]] | FOREACH (m IN [merchants[row[1]]] |
  CREATE (a)-[:PAID {week: row[2], cents: row[3]}]->(m))))
FOREACH (row IN $sent | FOREACH (a IN [accounts[row[0]]] | FOREACH (b IN [accounts[row[1]]] |
  CREATE (a)-[:SENT {week: row[2], cents: row[3]}]->(b))))
"""
PLAIN = """
MATCH (a:Account)-[r]->(b)
RETURN elementId(a), labels(a), elementId(r), type(r), elementId(b), labels(b)
"""
EVERYTHING = """
MATCH (n:Account|Merchant)
RETURN elementId(n), labels(n), properties(n),
       [(n)-[r]->(b) | [elementId(r), type(r), properties(r), elementId(b)]], COUNT { (n)--() }
"""
FOLLOW_BACK = """
MATCH (:FasRun {name: $run})-[:FOUND]->(p:FasPattern {id: $id})-[o:OCCURS_IN]->()
UNWIND range(0, size(o.edges) - 1) AS i
WITH p, o, i, o.edges[i] AS id
MATCH (a)-[r]->(b) WHERE elementId(r) = id
WITH * WHERE type(r) = p.edge_labels[i]
  AND [elementId(a), elementId(b)] = [o.vertices[p.sources[i]], o.vertices[p.targets[i]]]
RETURN count(*) AS found
"""


def fill(database: Database, branches: int) -> None:
    random = np.random.default_rng(0)
    for branch in range(branches):
        rows = {
            kind: random.integers(0, [ACCOUNTS, targets, 4, 10_000], (count, 4)).tolist()
            for kind, targets, count in (
                ("paid", MERCHANTS, PAYMENTS - PAYMENTS // 10),
                ("sent", ACCOUNTS, PAYMENTS // 10),
            )
        }
        sizes = {"branch": branch, "accounts": ACCOUNTS, "merchants": MERCHANTS}
        database.query(FILL, sizes | rows, write=True)


def fingerprint(database: Database) -> int:
    """Of the user's nodes and relationships, in any order."""
    rows = (repr(row).encode() for row in database.query(EVERYTHING))
    return sum(int.from_bytes(blake2b(row, digest_size=16).digest()) for row in rows)


def mine_and_follow_back(database: Database, name: str) -> None:
    run = database.mine(name, top=1, min_edges=2, max_edges=2)
    [pattern] = run.patterns
    [row] = database.query(FOLLOW_BACK, {"run": run.info.name, "id": pattern.id})
    if row["found"] != 2 * pattern.count:
        raise AssertionError(f"{pattern} leads back to {row['found']} relationships.")


def timed(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*arguments, **keywords), time.perf_counter() - start


def measure(database: Database, branches: int) -> None:
    fill(database, branches)
    before = fingerprint(database)
    rows, plain = timed(lambda: sum(1 for _ in database.query(PLAIN)))
    print(f"{rows:,} relationships; the plain query streams them in {plain:.1f} s")
    print(f"{'':14}{'graphs':>8}{'edges':>11}{'read':>9}{'ratio':>7}{'store':>9}{'mine':>9}")
    for way, options in WAYS.items():
        graphs, reading = timed(database.preview_import, **options)
        _, storing = timed(database.load, graphs, way.lstrip("-"))
        _, mining = timed(mine_and_follow_back, database, way.lstrip("-"))
        print(
            f"{way:14}{len(graphs):8,}{len(graphs.edges):11,}{reading:7.1f} s{reading / plain:7.2f}"
            f"{storing:7.1f} s{mining:7.1f} s",
            flush=True,
        )
        del graphs
    if fingerprint(database) != before:
        raise AssertionError("The original data has changed.")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    print(f"The original data is unchanged. Peak memory of the client: {megabytes:,} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the four ways to import.")
    parser.add_argument("--relationships", type=int, default=1_000_000)
    branches = max(1, parser.parse_args().relationships // PAYMENTS)
    with tempfile.TemporaryDirectory(prefix="fasdb-benchmark-") as folder:
        try:
            with Database(server.start(Path(folder))) as database:
                measure(database, branches)
        finally:
            server.stop(Path(folder))


if __name__ == "__main__":
    main()
