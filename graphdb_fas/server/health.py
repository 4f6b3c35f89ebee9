"""Whether a running server really answers, and if not, what would help."""

from enum import Enum, auto
from typing import NamedTuple

from graphdb_fas.connection import Connection
from graphdb_fas.server.failures import explanation
from graphdb_fas.server.layout import Layout, text_of
from graphdb_fas.server.process import Server

_USERNAME = _DATABASE = "neo4j"
_TIMEOUT_SECONDS = 5


class Remedy(Enum):
    WAIT = auto()
    RESTART = auto()
    ASK_THE_USER = auto()


class Problem(NamedTuple):
    text: str
    remedy: Remedy


def connection_to(server: Server, layout: Layout) -> Connection:
    return Connection(server.uri, _USERNAME, text_of(layout.password), _DATABASE)


def problem_of(server: Server, layout: Layout) -> Problem | None:
    if not (password := text_of(layout.password)):
        return Problem("The password file is gone. The next start makes a new one.", Remedy.RESTART)
    if not server.is_listening():
        return Problem("Neo4j is starting, recovering or stopping.", Remedy.WAIT)
    return _problem_of_query(server.uri, password, layout)


def _problem_of_query(uri: str, password: str, layout: Layout) -> Problem | None:
    from neo4j import GraphDatabase
    from neo4j.exceptions import (
        AuthError,
        DatabaseError,
        DatabaseUnavailable,
        DriverError,
        Neo4jError,
    )

    driver = GraphDatabase.driver(
        uri, auth=(_USERNAME, password), connection_acquisition_timeout=_TIMEOUT_SECONDS
    )
    try:
        with driver, driver.session(database=_DATABASE) as session:
            session.run("RETURN 1").consume()
    except AuthError:
        return Problem(
            f"Neo4j refuses the password in {layout.password}\nPut the right one there, or delete "
            "the file: the next start then makes a new password, and keeps the data.",
            Remedy.ASK_THE_USER,
        )
    except (DatabaseUnavailable, DatabaseError):
        # The port opens only after recovery, so it could not start, or has met a full disk since.
        return Problem(explanation("Neo4j's database failed", layout.debug_log), Remedy.RESTART)
    except (DriverError, Neo4jError):
        return Problem(f"Neo4j does not answer. See {layout.log}", Remedy.WAIT)
    return None
