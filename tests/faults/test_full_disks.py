"""Neo4j's data, an output and a journal, each on a file system that really is full."""

import errno
import os
import shutil
from contextlib import contextmanager

import pytest
from faults.audit import which_of
from faults.harness import COMMANDS, check_words, small_disk


@contextmanager
def filled(disk, room):
    if not disk.is_mount():
        pytest.skip("this user may not mount a small file system")
    filler = disk / ".filler"
    with filler.open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - room)
    try:
        yield
    finally:
        filler.unlink()


def test_a_full_disk_under_neo4j(harness):
    command, rehearsal = COMMANDS["load --replace"], harness.rehearsal("load --replace")
    harness.prepare(*command.needs)
    with filled(harness.home, room=100_000):
        status, said = harness.run(command.line)
    assert status == 1
    check_words(status, said, "old", "disk is full")
    assert harness.run("list")[0] == 0
    harness.reconnect()
    which_of(harness.auditor.visible(), old=rehearsal.before)
    harness.check_recovery(command, rehearsal, "old")


@pytest.mark.parametrize(
    ("place", "cause"),
    [("journals", "Cannot save the search.*--resume"), ("folder", "Cannot write out.jsonl")],
)
def test_a_full_disk_under_a_search(harness, place, cause):
    command, rehearsal = COMMANDS["mine --file"], harness.rehearsal("mine --file")
    disk = getattr(harness, place)
    disk.mkdir(exist_ok=True)
    with small_disk(disk, "100m"):
        harness.prepare(*command.needs)
        with filled(disk, room=rehearsal.peaks["journal"] // 2):
            status, said = harness.run(command.line)
        assert status == 1
        check_words(status, said, "old", cause)
        assert os.strerror(errno.ENOSPC) in said
        assert not harness.auditor.has_scratch_file()
        which_of(harness.auditor.visible(), old=rehearsal.before)
        harness.check_recovery(command, rehearsal, "old")
