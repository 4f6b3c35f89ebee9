"""Runs a real `fasdb`, kills it or its Neo4j at a drawn moment, and checks what is left.

Each command is first rehearsed with no fault. That shows the only two states that may ever be
seen, and how far each gauge rises. A moment is a reading of a gauge, not a time, so it lies inside
the work however slow the machine is.
"""

import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

import psutil
from faults.audit import Auditor, which_of
from faults.relay import Relay

from graphdb_fas import Database, server

PROGRAM = """
from graphdb_fas.cli.main import main
from graphdb_fas.store import batches, run_writer, sweep
import sys
batches.BATCH_COST, batches.HUGE_COST = 150, 400
run_writer.LINK_BATCH = sweep.LINKS = 200
if sys.argv[1] == "mine":
    from graphdb_fas.mining import search, worker
    search.SHIFT_SECONDS, worker.EMBEDDINGS_PER_SLICE = 0.002, 1000
main()
"""
"""`fasdb`, where small data takes many transactions, has a huge graph, and leaves bookmarks."""
PATIENCE_SECONDS = 300
MINING = "--min-count 6 --max-edges 3"


class Command(NamedTuple):
    line: str
    gauges: tuple[str, ...] = ("messages",)
    needs: tuple[str, ...] = ()
    """Of `work`, a collection; `found`, a run of it; and `out.jsonl`."""


COMMANDS = {
    "load": Command("load ../b.jsonl --name work"),
    "load --replace": Command("load ../b.jsonl --name work --replace", needs=("work",)),
    "load --append": Command("load ../b.jsonl --name work --append", needs=("work", "found")),
    "transform": Command("transform work --to simple --name work --replace", needs=("work",)),
    "mine": Command(
        f"mine work {MINING} --run found --replace",
        ("messages", "messages", "journal"),
        ("work", "found"),
    ),
    "mine --file": Command(
        "mine --file ../a.jsonl --min-count 2 --max-edges 5 --output out.jsonl",
        ("journal", "scratch"),
        ("out.jsonl",),
    ),
    "export": Command(
        "export work --output out.jsonl", ("messages", "scratch"), ("work", "out.jsonl")
    ),
    "drop": Command("drop work --with-runs", needs=("work", "found")),
}
FAULTS = ("client killed", "Neo4j killed", "Neo4j restarted")


class Rehearsal(NamedTuple):
    before: dict
    after: dict
    census: dict
    peaks: dict


class Outcome(NamedTuple):
    left: str
    """What the fault left half done, which shows where it landed."""
    state: str
    status: int


class Harness:
    def __init__(self, home, folder):
        self.home, self.folder = home, folder / "outputs"
        self.folder.mkdir()
        self.files = {name: folder / f"{name}.jsonl" for name in "ab"}
        self.graphs = {name: _write_graphs(path) for name, path in self.files.items()}
        self.journals = home / "journals"
        self.misses = 0
        self.rehearsal = cache(self._rehearse)
        self.connection = server.start(home)
        self.auditor = Auditor(self.connection, self.folder)

    def trial(self, name, fault, pick):
        """One kill. A moment that the command outran is drawn again."""
        rehearsal, command = self.rehearsal(name), COMMANDS[name]
        gauges = [gauge for gauge in command.gauges if rehearsal.peaks[gauge]]
        gauge = pick.choice(gauges) if fault == "client killed" else "messages"
        for _ in range(10):
            self.prepare(*command.needs)
            moment = pick.randint(1, rehearsal.peaks[gauge])
            if ended := self._strike(command, fault, gauge, moment):
                return self._check(command, rehearsal, *ended)
            self.misses += 1
        raise AssertionError(f"{name} always ended before the moment came.")

    def prepare(self, *needs):
        self.auditor.rows("MATCH (n) WHERE NOT n:FasStore DETACH DELETE n")
        for path in *self.folder.iterdir(), *self.journals.glob("*"):
            path.unlink()
        if "out.jsonl" in needs:
            (self.folder / "out.jsonl").write_text("an older output\n")
        with Database(self.connection) as database:
            if "work" in needs:
                database.load(self.files["a"], "work")
            if "found" in needs:
                database.mine("work", run="found", min_count=6, max_edges=2)

    def run(self, line):
        """To its end. It finds the private server by itself, and starts it if need be."""
        with self._started(line) as client:
            return _ending(client)

    def sweep(self):
        """Any write sweeps."""
        with Database(self.connection) as database:
            database.load(self.files["a"], "broom")
            database.drop("broom")

    def reconnect(self):
        self.auditor.close()
        self.connection = server.start(self.home)
        self.auditor = Auditor(self.connection, self.folder)

    def _rehearse(self, name):
        command = COMMANDS[name]
        self.prepare(*command.needs)
        before, peaks = self.auditor.visible(), dict.fromkeys(command.gauges, 0)
        with Relay(self.connection) as relay, self._started(command.line, relay) as client:
            while _goes_on(client):
                peaks = {gauge: max(peaks[gauge], self._read(gauge, relay)) for gauge in peaks}
            status, said = _ending(client)
        assert status == 0, said
        after = self.auditor.visible()
        assert after != before
        if "scratch" in peaks:
            peaks["scratch"] = len(after["out.jsonl"])
        return Rehearsal(before, after, self.auditor.census(), peaks)

    def _strike(self, command, fault, gauge, moment):
        """The client's status and last words, or None if it ended before the moment."""
        neo4j = None if fault == "client killed" else psutil.Process(server.status(self.home).pid)
        with Relay(self.connection) as relay, self._started(command.line, relay) as client:
            while self._read(gauge, relay) < moment:
                if not _goes_on(client):
                    status, said = _ending(client)
                    assert status == 0, said
                    return None
            (neo4j or client).kill()
            if neo4j:
                neo4j.wait(PATIENCE_SECONDS)
            if fault == "Neo4j restarted":
                self.reconnect()
            status, said = _ending(client)
        return None if not neo4j and status == 0 else (fault, status, said)

    def _check(self, command, rehearsal, fault, status, said):
        if fault == "Neo4j killed":
            assert self.run("list")[0] == 0
            self.reconnect()
        state = which_of(self.auditor.visible(), old=rehearsal.before, new=rehearsal.after)
        outcome = Outcome(self._left(), state, status)
        if fault != "client killed":
            check_words(status, said, state, "connection to Neo4j.* was lost")
        self.check_recovery(command, rehearsal, state)
        return outcome

    def check_recovery(self, command, rehearsal, state):
        """The command works if it must be repeated, and then nothing of the fault is left."""
        auditor = self.auditor
        auditor.expire_leases()
        if state == "old":
            resume = " --resume" if command.line.startswith("mine") else ""
            status, said = self.run(command.line + resume)
            assert status == 0, said
            assert not list(self.journals.glob("*.journal"))
        if state == "new" or "--output" in command.line:
            self.sweep()
        which_of(auditor.visible(), new=rehearsal.after)
        assert auditor.census() == rehearsal.census

    def _left(self):
        if self.auditor.has_unfinished_version():
            return "part of a version"
        if self.auditor.has_scratch_file():
            return "part of a file"
        return "a journal" if list(self.journals.glob("*.journal")) else "at most a lease"

    def _read(self, gauge, relay):
        if gauge == "messages":
            return relay.messages
        files = self.journals.glob("*.journal") if gauge == "journal" else self.folder.glob(".*")
        with suppress(FileNotFoundError):
            return sum(file.stat().st_size for file in files)
        return 0

    @contextmanager
    def _started(self, line, relay=None):
        environment = os.environ | {"FASDB_HOME": str(self.home)}
        if relay:
            environment["NEO4J_URI"] = relay.connection.uri
            environment["NEO4J_PASSWORD"] = relay.connection.password
        with subprocess.Popen(
            [sys.executable, "-c", PROGRAM, *line.split()],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as client:
            try:
                yield client
            finally:
                client.kill()


@contextmanager
def small_disk(folder, size):
    """A file system that a test can fill, where this user may mount one. Else a plain folder."""
    with suppress(FileNotFoundError):
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "tmpfs", folder])
    try:
        yield folder
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)


def check_words(status, said, state, cause):
    """A client that lives to tell must name the cause, briefly, and be right about the outcome."""
    assert "Traceback" not in said, said
    assert status in (0, 1), said
    if status == 0:
        assert state == "new", said
        return
    error = said[said.index("Error: ") :]
    assert re.search(cause, error), error
    assert len(error.splitlines()) <= 2, error
    assert len(error) < 400, error
    assert state == "old" or "may have been made" in error, error


def _goes_on(client):
    time.sleep(0.002)
    return client.poll() is None


def _ending(client):
    said = client.communicate(timeout=PATIENCE_SECONDS)[1]
    return client.returncode, said


def _write_graphs(path):
    """Returns them as the auditor would see them."""
    pick, graphs = random.Random(path.name), []
    with path.open("w") as file:
        for number, size in enumerate([10] * 20 + [200] + [10] * 20):
            name, ids = f"{path.stem}{number}", list(map(str, range(size)))
            vertices = [[id, pick.choice("ABC")] for id in ids]
            edges = [
                [f"e{edge}", *pick.choices(ids, k=2), pick.choice("xy")]
                for edge in range(size * 3 // 2)
            ]
            document = {
                "directed": False,
                "multigraph": True,
                "graph": {"name": name},
                "nodes": [{"id": id, "label": label} for id, label in vertices],
                "edges": [
                    {"id": id, "source": source, "target": target, "label": label}
                    for id, source, target, label in edges
                ],
            }
            print(json.dumps(document), file=file)
            graphs.append((name, sorted(vertices), sorted(edges)))
    return graphs
