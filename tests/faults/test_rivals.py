"""Another command acts in the middle of this one, or died in the middle of the same work."""

import subprocess
import sys
import threading

import pytest
from faults.relay import ONLY_IN_WRITES
from support import collection_of

from graphdb_fas import Database, FasdbError
from graphdb_fas.cli.main import run
from graphdb_fas.formats import atomic_output, read_collection, tables_writer, write_collection
from graphdb_fas.store import batches, gateway

FIRST, SECOND = collection_of([("AB", [(0, 1, "x")])]), collection_of([("C", [])] * 2)
DIES_AT_THE_RENAME = """
import os, pathlib, sys
from graphdb_fas.cli.main import main
pathlib.Path.rename = pathlib.Path.replace = lambda *_: os._exit(9)
main()
"""


def test_an_export_keeps_its_version_through_replaces(harness, relay, database, monkeypatch):
    def replace_at_each_read(transaction):
        if ONLY_IN_WRITES in transaction:
            has_lease.set()
        elif has_lease.is_set():
            with one_at_a_time, Database(harness.connection) as other:
                replaces.append(other.load(FIRST, "work", replace=True))

    whole, overtaken, replaces = harness.folder / "a.jsonl", harness.folder / "b.jsonl", []
    monkeypatch.setattr(batches, "BATCH_COST", 300)
    database.export("work", whole)
    has_lease, one_at_a_time = threading.Event(), threading.Lock()
    relay.before_commit = replace_at_each_read
    database.export("work", overtaken)
    assert len(replaces) > 1
    assert overtaken.read_bytes() == whole.read_bytes()
    assert not harness.auditor.has_unfinished_version()


def test_two_searches_that_choose_one_name_are_both_stored(harness, relay, database):
    def mine_meanwhile(transaction):
        if gateway.query_text("patterns_write").encode() in transaction:
            with Database(harness.connection) as other:
                other.mine("work", run="work-1", replace=True, top=1)

    relay.before_commit = mine_meanwhile
    database.mine("work", top=2)
    seen = harness.auditor.visible()
    assert [len(seen[name].patterns) for name in ("work-1", "work-2")] == [1, 2]


def test_of_two_writers_to_one_file_the_earlier_gives_way(tmp_path):
    def write(text, meanwhile=lambda: None, name="a.txt"):
        with atomic_output(tmp_path / name) as file:
            file.write(text)
            meanwhile()

    write(b"kept", lambda: write(b"beside", name="b.txt"))
    assert (tmp_path / "a.txt").read_text() == "kept"
    with pytest.raises(FasdbError, match=r"Another command began to write .*a\.txt"):
        write(b"earlier", lambda: write(b"later"))
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["beside", "later"]


def test_two_writers_do_not_mix_their_tables(tmp_path, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.undo()
        tables_writer.write_columns(*arguments)
        write_collection(SECOND, tmp_path)

    monkeypatch.setattr(tables_writer, "write_columns", overtaken)
    with pytest.raises(FasdbError, match="Another command began"):
        write_collection(FIRST, tmp_path)
    assert read_collection(tmp_path) == SECOND


@pytest.mark.parametrize("options", ["--graphs 2", "--pictures 2"])
def test_the_next_writer_removes_a_dead_ones_scratch_folder(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    words = ["generate", "--output", "folder", *options.split()]
    assert subprocess.run([sys.executable, "-c", DIES_AT_THE_RENAME, *words]).returncode == 9
    assert list(tmp_path.rglob(".*"))
    assert run(words) == 0
    assert not list(tmp_path.rglob(".*"))
