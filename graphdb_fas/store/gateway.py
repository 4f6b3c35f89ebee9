"""The only module that knows the Neo4j driver. Every failure leaves it as a `StoreError`."""

import asyncio
import logging
import math
import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j import exceptions, graph, spatial, time, vector

from graphdb_fas.connection import Connection
from graphdb_fas.errors import StoreError
from graphdb_fas.store import failures

CONNECT_SECONDS = 10.0
RETRY_SECONDS = 5.0
"""Enough to get past a deadlock, and short enough to report a dead server soon."""
TRANSACTION_SECONDS = 120.0
"""After this the server ends a write, so that a frozen client cannot keep its locks."""

Row = dict[str, Any]
Result = TypeVar("Result")
Transaction = Callable[[neo4j.ManagedTransaction], Result]

# The driver logs each retry as a warning, which Python prints when a logger has no handler.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Run(Protocol):
    def __call__(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run the file of that name in `cypher/`."""


@cache
def query_text(name: str) -> str:
    return files("graphdb_fas.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


class Gateway:
    """A checked connection to one database. Any thread may use it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._address = failures.checked_address(connection.uri)
        self._reached = self._lost = self._closed = False
        password = connection.password
        with self._translated():
            self._driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=None if password is None else (connection.username, password),
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.05,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        try:
            self._check_server()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        self._driver.close()

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        with self._session() as session:
            return _repeated(session.execute_read, lambda tx: _runner(tx)(query, **parameters))

    def write(self, work: Callable[[Run], Result]) -> Result:
        """Do some work in one transaction. It may be repeated, even after it was committed."""

        @neo4j.unit_of_work(timeout=TRANSACTION_SECONDS)
        def transaction(tx: neo4j.ManagedTransaction) -> Result:
            return work(_runner(tx))

        with self._session() as session:
            return _repeated(session.execute_write, transaction)

    def create_indexes(self, script: str) -> None:
        """Run each statement of a file in a transaction of its own."""
        for statement in query_text(script).split(";\n")[:-1]:
            with self._session() as session:
                try:
                    _repeated(session.execute_write, partial(_run_statement, statement))
                except exceptions.ClientError as error:
                    # IF NOT EXISTS does not cover another client that is creating the same.
                    if not error.code.endswith("AlreadyExists"):
                        raise

    def stream(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool
    ) -> Generator[list[Any], None, None]:
        """A user's query: its column names, and then each row's plain values."""
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with self._session(in_doubt=write, default_access_mode=mode) as session:
            try:
                result = session.run(cypher, dict(parameters))
            except (TypeError, ValueError, OverflowError) as error:
                raise StoreError(f"The query cannot be sent: {error}. Correct it.") from None
            result.peek()  # most errors come with the first row
            yield list(result.keys())
            for record in result:
                yield [_plain(value) for value in record]

    def _check_server(self) -> None:
        """Connect without the driver's retries, so that a wrong address fails at once."""
        with self._translated():
            agent = self._driver.get_server_info().agent
        self._reached = True
        if (
            tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2]))
            < failures.OLDEST_SERVER
        ):
            raise StoreError(failures.too_old(self._address, agent))

    @contextmanager
    def _session(self, *, in_doubt: bool = False, **settings: Any) -> Iterator[neo4j.Session]:
        with (
            self._translated(in_doubt=in_doubt),
            self._driver.session(
                database=self._connection.database,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                **settings,
            ) as session,
        ):
            if self._lost:  # the steps that clean up must not each wait through the retries
                self._driver.verify_connectivity()
                self._lost = False
            try:
                yield session
            except (KeyboardInterrupt, GeneratorExit):
                # A session that closes waits for its query. One that is cancelled hangs up.
                session.__exit__(asyncio.CancelledError, None, None)  # type: ignore[no-untyped-call]
                raise

    @contextmanager
    def _translated(self, *, in_doubt: bool = False) -> Iterator[None]:
        """`in_doubt` if a lost connection leaves open whether the user's change was made."""
        # `from None`, because the driver's own messages may quote the URI.
        try:
            yield
        except exceptions.Neo4jError as error:
            message = failures.refusal(error.code, error.message, self._address, self._connection)
            raise StoreError(message) from None
        except UnicodeEncodeError as error:
            raise StoreError(failures.not_unicode(error)) from None
        except (exceptions.ConfigurationError, exceptions.BrokenRecordError) as error:
            raise StoreError(failures.misfit(self._address, str(error))) from None
        except (exceptions.DriverError, OSError) as error:
            if self._closed:
                raise StoreError("This store has been closed. Open it again.") from None
            if self._reached:
                self._lost = True
                raise StoreError(failures.lost(self._address, in_doubt=in_doubt)) from None
            raise StoreError(failures.unreachable(self._address, str(error))) from None


def _repeated(
    execute: Callable[[Transaction[Result]], Result], work: Transaction[Result]
) -> Result:
    """The driver retries after every passing failure but one: a commit that gets no answer."""
    with suppress(exceptions.IncompleteCommit):
        return execute(work)
    return execute(work)


def _run_statement(statement: str, transaction: neo4j.ManagedTransaction) -> None:
    transaction.run(statement).consume()


def _runner(transaction: neo4j.ManagedTransaction) -> Run:
    def run(query: str, /, **parameters: Any) -> list[Row]:
        result = transaction.run(query_text(query), parameters)
        # Not `Record.data`, which walks through every item of every column.
        return [dict(zip(result.keys(), record, strict=True)) for record in result]

    return run


def _plain(value: Any) -> Any:
    """A value from the driver as something that JSON can hold."""
    match value:
        case float() if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
        case None | bool() | int() | float() | str():
            return value
        case graph.Node():
            labels = sorted(value.labels)
            return {"id": value.element_id, "labels": labels, "properties": _plain(dict(value))}
        case graph.Relationship():
            start, end = (node.element_id for node in value.nodes if node is not None)
            ends = {"id": value.element_id, "type": value.type, "start": start, "end": end}
            return ends | {"properties": _plain(dict(value))}
        case graph.Path():
            return _plain({"nodes": value.nodes, "relationships": value.relationships})
        case time.Date() | time.Time() | time.DateTime() | time.Duration():
            return value.iso_format()
        case spatial.Point():
            return _plain({"srid": value.srid} | dict(zip("xyz", value, strict=False)))
        case vector.Vector():
            return _plain(value.to_native())
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple() | bytes() | bytearray():
            return [_plain(item) for item in value]
    return str(value)
