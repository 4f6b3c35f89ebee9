"""`fasdb browse` with a server of the user's. The private one is in tests/server."""

import pytest
from support import collection_of

from graphdb_fas import Database, OptionError, server

GRAPHS = collection_of([("ABC", [(0, 1, "x"), (0, 1, "x"), (1, 1, "y")])] * 2)


def test_a_server_of_the_users_gets_only_the_query(neo4j):
    with Database(neo4j) as database:
        database.load(GRAPHS, "browse-own")
        mined = database.mine("browse-own", run="browse-own-run")
        loop = next(pattern for pattern in mined.patterns if pattern.vertices == ("B",))
        found = database.browse("browse-own-run", pattern=loop.id[:8])
        assert (found.pattern, found.url, found.password_file) == (loop, None, None)
        assert sorted(row["graph"] for row in database.query(found.query)) == ["g0", "g1"]
        with pytest.raises(OptionError, match="0 of the run's patterns"):
            database.browse("browse-own-run", pattern="zz")
    assert not server.status().running
