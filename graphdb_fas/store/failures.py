"""What to tell a user when Neo4j cannot be reached, or refuses. No message holds a password."""

import re
from urllib.parse import urlsplit

from graphdb_fas.connection import Connection
from graphdb_fas.errors import StoreError

OLDEST_SERVER = (5, 23)
SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
IN_DOUBT = "The change may have been made all the same, so look before you repeat it."
_EXAMPLE = "such as bolt://localhost:7687"
_LONGEST_QUOTE = 300


def checked_address(uri: str) -> str:
    """The scheme, host and port. The rest of a URI, or a malformed one, is never shown."""
    if "@" in uri:
        raise StoreError(
            "NEO4J_URI holds a user name or password. "
            "Move them to NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(uri)
        host, _ = parts.hostname, parts.port
        (host or "").encode("idna")
    except ValueError:
        host = None
    if not host:
        raise StoreError(f"NEO4J_URI is not an address. Give scheme, host and port, {_EXAMPLE}.")
    if parts.scheme not in SCHEMES:
        raise StoreError(
            f"NEO4J_URI has the scheme {parts.scheme!r}, but fasdb speaks Bolt. "
            f"Use one of {', '.join(SCHEMES)}, {_EXAMPLE}."
        )
    address = f"{parts.scheme}://{parts.netloc}"
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise StoreError(
            f"NEO4J_URI goes on after {address}. "
            "Remove the rest, and name a database with NEO4J_DATABASE."
        )
    return address


def unreachable(address: str, detail: str) -> str:
    if "looks like HTTP" in detail:
        return f"{address} speaks HTTP, not Bolt. Put the Bolt port (usually 7687) in NEO4J_URI."
    if re.search("SSL|encrypted", detail):
        return (
            f"No encrypted connection to {address} could be made. In NEO4J_URI, use +s for a "
            "trusted certificate, +ssc for a self-signed one, and neither without TLS."
        )
    return (
        f"No Neo4j answers at {address}. "
        "Start it, correct NEO4J_URI, or unset NEO4J_URI to use fasdb's private server."
    )


def lost(address: str, *, in_doubt: bool) -> str:
    cause = f"The connection to Neo4j at {address} was lost. Check that it runs, and try again."
    return f"{cause}\n{IN_DOUBT}" if in_doubt else cause


def too_old(address: str, agent: str) -> str:
    return f"The server at {address} is {agent}. {_needs_newer()}"


def misfit(address: str, detail: str) -> str:
    return f"The server at {address} does not fit: {_first_line(detail)}. {_needs_newer()}"


def not_unicode(error: UnicodeEncodeError) -> str:
    character = error.object[error.start : error.end]
    return f"Neo4j cannot take text with {character!a}, which is not valid Unicode. Remove it."


def refusal(code: str, message: str, address: str, connection: Connection) -> str:
    """From a status code of Neo4j's, such as Neo.ClientError.Security.Unauthorized."""
    title = code.rpartition(".")[2]
    if title == "Unauthorized":
        fault = "needs a password" if connection.password is None else "refuses the password"
        return (
            f"Neo4j at {address} {fault} for user {connection.username!r}. "
            "Set NEO4J_USERNAME and NEO4J_PASSWORD to an account that it knows."
        )
    if title == "DatabaseNotFound":
        return (
            f"Neo4j at {address} has no database {connection.database!r}. "
            "Correct NEO4J_DATABASE, or unset it to use the default one."
        )
    if title == "AccessMode":
        return "This query writes, and queries are read-only by default. Add --write to run it."
    if "OutOfMemory" in title or "MemoryLimit" in title:
        return (
            "Neo4j ran out of memory. Give it a larger heap (FASDB_HEAP for the private server), "
            "or ask for less in one query."
        )
    if title == "TransactionLogError" or re.search("critical error|No space left", message):
        return (
            f"Neo4j at {address} has stopped writing, most likely because its disk is full. "
            "Make room and restart it; the private server restarts at the next command."
        )
    if connection.password and len(connection.password) >= 8:  # shorter ones are also words
        message = message.replace(connection.password, "***")
    if ".Statement." in code:
        return f"Neo4j refuses the query: {_first_line(message)}. Correct the query or its data."
    return f"Neo4j at {address} reports {title}: {_first_line(message)}. Its log may say more."


def _needs_newer() -> str:
    return (
        "fasdb needs Neo4j {}.{} or later. "
        "Upgrade it, or unset NEO4J_URI to use fasdb's private server.".format(*OLDEST_SERVER)
    )


def _first_line(message: str) -> str:
    """Cut in the middle, because a syntax error ends with its line and column."""
    line = message.strip().partition("\n")[0].rstrip(".")
    if len(line) <= _LONGEST_QUOTE:
        return line
    return f"{line[: _LONGEST_QUOTE - 60]} … {line[-60:]}"
