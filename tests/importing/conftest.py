import secrets

import pytest

from graphdb_fas import Database
from graphdb_fas.api.importing import preview_import

# Two rings of accounts that share a merchant, a lone account, and a pair with no ring.
BANK = """
CREATE (a:Bank:Account {key: 'a', ring: 1, risk: 'high', opened: date('2020-01-02')}),
       (b:Bank:Account:Closed {key: 'b', ring: 1, risk: 'high', tags: ['x', 'y']}),
       (c:Bank:Account {key: 'c', ring: 10, risk: 'low', at: point({x: 1, y: 2})}),
       (d:Bank:Account {key: 'd', ring: 10, risk: 'high'}),
       (e:Bank:Account {key: 'e', ring: 10, risk: 'low'}),
       (m:Bank:Merchant {key: 'm', trade: 'fuel'}),
       (:Bank:Account {key: 'lone', ring: 2}),
       (x:Bank {key: 'x'}), (y:Bank {key: 'y'}),
       (a)-[:SENT {key: 'ab1', day: 1, sure: 0.5}]->(b), (a)-[:SENT {key: 'ab2', day: 1}]->(b),
       (b)-[:SENT {key: 'bb', day: 2}]->(b), (b)-[:SENT {key: 'bc', day: 2}]->(c),
       (c)-[:SENT {key: 'cd'}]->(d), (e)-[:SENT {key: 'ed'}]->(d),
       (a)-[:PAID {key: 'am', day: 1}]->(m), (c)-[:PAID {key: 'cm', day: 2}]->(m),
       (x)-[:KNOWS {key: 'xy'}]->(y)
"""


@pytest.fixture(scope="module")
def database(neo4j):
    with Database(neo4j) as database:
        yield database


@pytest.fixture(scope="module")
def bank(database):
    database.query(BANK, write=True)
    yield
    database.query("MATCH (n:Bank) DETACH DELETE n", write=True)


@pytest.fixture
def preview(database, bank):
    """Of the bank alone, with its own keys as ids."""

    def preview(**options):
        scope = {} if "query" in options else {"nodes": "Bank"}
        return preview_import(database, **scope | {"vertex_id": "key", "edge_id": "key"} | options)

    return preview


@pytest.fixture
def name(database):
    name = f"import-{secrets.token_hex(4)}"
    yield name
    for info in database.list():
        if info.kind == "collection" and info.name.startswith(name):
            database.drop(info.name, with_runs=True)


@pytest.fixture
def command(fasdb, commands_use_neo4j):
    return fasdb
