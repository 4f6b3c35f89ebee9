"""What a store and a folder hold, seen through plain Cypher and bytes, without fasdb's code."""

import time
from typing import NamedTuple

from neo4j import GraphDatabase

NAMES = """
MATCH (root:FasVersion) WHERE root.name IS NOT NULL
RETURN root.name, root.version, [(root)-[:MINED_FROM]->(source) | source.version][0],
       root {.graph_count, .vertex_count, .edge_count, .pattern_count, .link_count, .complete}
"""
GRAPHS = """
MATCH (:FasVersion {version: $version})-[has:HAS_GRAPH]->(g)
RETURN g.name,
       COLLECT { MATCH (g)-[:HAS_VERTEX]->(v) RETURN [v.id, v.label] AS row ORDER BY row },
       COLLECT { MATCH (g)-[:HAS_VERTEX]->(u)-[e:EDGE]->(v)
                 RETURN [e.id, u.id, v.id, e.label] AS row ORDER BY row }
ORDER BY has.position
"""
PATTERNS = """
MATCH (:FasVersion {version: $version})-[found:FOUND]->(p)
RETURN p.id, p.count, p.graphs,
       COLLECT { MATCH (p)-[o:OCCURS_IN]->(g)
                 RETURN [g.name, o.vertices, o.edges] AS row ORDER BY row }
ORDER BY found.position
"""
CENSUS = "RETURN COUNT { MATCH (n) WHERE NOT n:FasStore }, COUNT { ()-[]->() }"
UNFINISHED = """
MATCH (root:FasVersion) WHERE root.name IS NULL AND NOT EXISTS { ()-[:MINED_FROM]->(root) }
RETURN count(root)
"""
OTHERS_AT_WORK = """
SHOW TRANSACTIONS YIELD currentQuery, connectionId
WHERE connectionId <> '' AND NOT currentQuery CONTAINS 'SHOW TRANSACTIONS' RETURN count(*)
"""


class Stored(NamedTuple):
    counts: dict
    graphs: list
    """A collection's own, or those that a run was mined from."""
    patterns: list


class Auditor:
    def __init__(self, connection, folder):
        self._folder = folder
        self._driver = GraphDatabase.driver(
            connection.uri,
            auth=(connection.username, connection.password),
            notifications_min_severity="OFF",
            max_transaction_retry_time=0,
        )

    def close(self):
        self._driver.close()

    def rows(self, cypher, **parameters):
        return list(map(tuple, self._driver.execute_query(cypher, parameters).records))

    def visible(self):
        """All that a user can see, by name."""
        while self.rows(OTHERS_AT_WORK) != [(0,)]:  # a dead client's commit may be under way
            time.sleep(0.02)
        stored = {
            name: Stored(
                counts,
                self.rows(GRAPHS, version=source or version),
                self.rows(PATTERNS, version=version),
            )
            for name, version, source, counts in self.rows(NAMES)
        }
        return stored | {
            str(path): (self._folder / path).read_bytes()
            for path in self._paths()
            if not _is_hidden(path) and (self._folder / path).is_file()
        }

    def census(self):
        """How much there is, seen or not."""
        [(nodes, relationships)] = self.rows(CENSUS)
        return {"nodes": nodes, "relationships": relationships, "paths": self._paths()}

    def has_unfinished_version(self):
        return self.rows(UNFINISHED) != [(0,)]

    def has_scratch_file(self):
        return any(map(_is_hidden, self._paths()))

    def expire_leases(self):
        """In place of waiting for a minute."""
        self.rows("MATCH (lease:FasLease) SET lease.expires = 0")

    def _paths(self):
        return sorted(path.relative_to(self._folder) for path in self._folder.rglob("*"))


def which_of(seen, **allowed):
    """The name of the allowed state that is exactly what was seen."""
    for name, state in allowed.items():
        if seen == state:
            return name
    faults = {
        name: sorted(key for key in seen | state if seen.get(key) != state.get(key))
        for name, state in allowed.items()
    }
    raise AssertionError(f"Torn, doubled or lost. These differ from each whole state: {faults}")


def _is_hidden(path):
    return any(part.startswith(".") for part in path.parts)
