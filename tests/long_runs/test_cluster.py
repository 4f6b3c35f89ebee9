"""A real scheduler, and worker processes on loopback."""

import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster
from support import collection_of, shared

from graphdb_fas import FasdbError, evaluate, generate, mine
from graphdb_fas.long_runs import cluster
from graphdb_fas.long_runs.tasks import Unprepared


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Client(local) as client,
    ):
        yield client


def described(result):
    assert result.complete
    return [vars(pattern) for pattern in result.patterns]


def test_the_cluster_gives_the_local_answer(client, job, monkeypatch):
    collection, options = job
    expected = described(mine(collection, **options))
    monkeypatch.setattr(cluster, "SHORTEST_TASK_SECONDS", 0.002)
    assert described(mine(collection, scheduler=client, **options)) == expected


def test_a_worker_may_be_killed(client, monkeypatch):
    path, collect, killed = (
        shared("data/benchmarks/NCI83.gspan.gz"),
        cluster.ClusterCrew._collect,
        [],
    )

    def collect_and_kill(crew, future):
        collect(crew, future)
        if len(crew._task_seconds) == 3:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setattr(cluster.ClusterCrew, "_collect", collect_and_kill)
    found = mine(path, min_count=196, scheduler=client.scheduler.address)
    assert killed
    assert described(found) == described(mine(path, min_count=196))
    client.wait_for_workers(2)


def test_both_workers_help_and_get_the_collection_once(client, monkeypatch):
    collect, asked = cluster.ClusterCrew._collect, []

    def collect_and_note(crew, future):
        if isinstance(future.result(), Unprepared):
            asked.append(future.result().address)
        collect(crew, future)

    monkeypatch.setattr(cluster.ClusterCrew, "_collect", collect_and_note)
    mine(shared("data/benchmarks/NCI83.gspan.gz"), min_count=196, scheduler=client)
    assert sorted(asked) == sorted(client.nthreads())


def test_another_version_is_refused_by_name(client, monkeypatch):
    monkeypatch.setattr(cluster, "build", lambda: "99.0")
    with pytest.raises(
        FasdbError, match=r"worker tcp://127.0.0.1:\d+ has fasdb .*, and this is 99.0"
    ):
        mine(collection_of([("a", [])]), scheduler=client)


def test_a_wrong_address_is_a_short_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(FasdbError, match=f"Cannot reach a Dask scheduler at {address}"):
            mine(collection_of([("a", [])]), scheduler=address)


def test_a_password_in_the_address_is_not_repeated():
    with pytest.raises(FasdbError, match="no user or password") as refusal:
        mine(collection_of([("a", [])]), scheduler="tcp://me:secret@127.0.0.1:1")
    assert "secret" not in str(refusal.value)


def test_folds_are_spread(client):
    graphs = generate(graphs=40, plant="(A)-[a]-(B)-[b]-(C)")
    options = {"top": 10, "score": "hsic", "max_edges": 2, "folds": 3, "repeats": 1}
    here, there = evaluate(graphs, **options), evaluate(graphs, scheduler=client, **options)
    assert there.methods[0].accuracy == here.methods[0].accuracy
    assert there.methods[0].predictions.tolist() == here.methods[0].predictions.tolist()
