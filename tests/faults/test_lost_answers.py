"""Commits that are made, but whose answer never reaches the client."""

from collections import Counter

import pytest
from faults.relay import PULL

from graphdb_fas import Database, StoreError
from graphdb_fas.store import gateway, leases

LOCK, DROP, PUBLISH, BATCH = (
    gateway.query_text(name).encode()
    for name in ["store_lock", "version_unname", "version_publish", "graphs_write"]
)


def test_every_transaction_loses_its_first_answer(harness, relay, database, monkeypatch):
    def work(database):
        database.load(harness.files["b"], "work", append=True)
        database.transform("work", to="simple", name="simple")
        database.transform("simple", to="multi", name="multi")
        database.mine("work", min_count=6, max_edges=2)
        database.drop("simple")
        return harness.auditor.visible(), harness.auditor.census()

    def loses_answer(transaction):
        """A repeat may be shorter, but starts with the same query and parameters."""
        start = transaction[transaction.index(b"//") :].partition(PULL)[0]
        sends[start] += 1
        return sends[start] % 2

    sends = Counter()
    monkeypatch.setattr(leases, "BEAT_SECONDS", 3600)  # a beat starts like a batch
    relay.loses_answer = loses_answer
    repeated = work(database)
    assert sends.total() > 100
    harness.prepare("work")
    with Database(harness.connection) as direct:
        assert repeated == work(direct)


@pytest.mark.parametrize(("last_words", "is_made"), [(BATCH, False), (PUBLISH, True)])
def test_only_the_last_commit_leaves_a_doubt(
    harness, relay, database, monkeypatch, last_words, is_made
):
    def loses_answer(transaction):
        relay.is_down |= last_words in transaction
        return relay.is_down

    monkeypatch.setattr(gateway, "RETRY_SECONDS", 0)
    relay.loses_answer = loses_answer
    with pytest.raises(StoreError, match="was lost") as raised:
        database.load(harness.files["b"], "work", replace=True)
    assert ("may have been made" in str(raised.value)) == is_made
    assert harness.auditor.visible()["work"].graphs == harness.graphs["b" if is_made else "a"]


def test_a_run_whose_commit_is_in_doubt_is_not_stored_again(harness, relay, database):
    relay.loses_answer = lambda transaction: LOCK in transaction and b"work-1" in transaction
    with pytest.raises(StoreError, match="may have been made"):
        database.mine("work", min_count=6, max_edges=1)
    assert set(harness.auditor.visible()) == {"work", "work-1"}


def test_a_repeated_drop_spares_what_has_taken_the_name_since(harness, relay, database):
    def take_the_name():
        relay.loses_answer = lambda transaction: False
        with Database(harness.connection) as other:
            other.load(harness.files["b"], "work")

    relay.loses_answer = lambda transaction: DROP in transaction
    relay.after_lost_answer = take_the_name
    database.drop("work")
    assert harness.auditor.visible()["work"].graphs == harness.graphs["b"]


def test_a_reader_outlasts_an_outage(harness, relay, database, monkeypatch):
    monkeypatch.setattr(gateway, "RETRY_SECONDS", 0)
    with database.store.open_collection("work") as held:
        whole = held.read()
        relay.go_down()
        with pytest.raises(StoreError, match="was lost"):
            held.read()
        with pytest.raises(StoreError, match=r"was lost.*\n.*may have been made"):
            database.query("CREATE ()", write=True)
        relay.is_down = False
        assert held.read() == whole
