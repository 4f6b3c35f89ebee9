import gc
import json
import random
import tracemalloc
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support import collection_of

from graphdb_fas.errors import DataError, OptionError, StoreError
from graphdb_fas.model import assembly
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.progress import displayed_by
from graphdb_fas.store import info, leases, properties

GRAPHS = "MATCH (:FasCollection {name: $name})-[:HAS_GRAPH]->(g:FasGraph)"
EDGES = f"{GRAPHS}-[:HAS_VERTEX]->(u:FasVertex)-[e:EDGE]->(v:FasVertex)"
LABELS = ["", "007", "1.0", "NA", "κ", "\\u0027'\"`\n\0", "😀"]


def random_graphs(seed, count):
    choose = random.Random(seed)
    for _ in range(count):
        labels = choose.choices(LABELS, k=choose.randrange(6))
        edges = [
            (*choose.choices(range(len(labels)), k=2), choose.choice(LABELS), choose.random())
            for _ in range(choose.randrange(14) if labels else 0)
        ]
        yield labels, edges


def renamed(collection, first):
    names = [f"g{first + graph}" for graph in range(len(collection))]
    return replace(collection, graphs=replace(collection.graphs, names=names))


def with_properties(collection, text):
    """The first graph, vertex and edge get the properties."""
    tables = {}
    for key in ("graphs", "vertices", "edges"):
        table = getattr(collection, key)
        texts = [text] + ["{}"] * (len(table.properties) - 1)
        tables[key] = replace(table, properties=TextColumn.of(texts))
    return replace(collection, **tables)


@pytest.mark.parametrize("directed", [False, True])
def test_random_multigraphs_come_back_exactly(store, name, read, directed):
    collection = collection_of(list(random_graphs(directed, 40)), directed)
    store.write_collection(collection, name)
    assert read(name) == collection


def test_huge_graphs_come_back_exactly_among_small_ones(store, name, read, value, small_batches):
    collection = with_properties(collection_of(list(random_graphs(5, 7))), '{"mass":1}')
    store.write_collection(collection, name)
    assert 0 < value(f"{GRAPHS} RETURN count(g.fas_key)", name=name) < len(collection)
    assert value(f"{EDGES} RETURN count(e.probability)", name=name) == len(collection.edges)
    assert read(name) == collection


def test_a_collection_may_be_empty(store, name, read):
    store.write_collection(collection_of([]), name)
    assert read(name) == collection_of([])


def test_the_documented_schema_holds(store, name, value, molecules):
    store.write_collection(molecules, name)
    assert value("MATCH (c:FasCollection {name: $name}) RETURN c.directed", name=name) is False
    classes = value(f"{GRAPHS} RETURN collect([g.name, g.class])", name=name)
    assert dict(classes) == {"g0": "active", "g1": None, "g2": "active", "g3": "inert"}
    columns = "[e.id, u.id, u.label, e.label, v.id, e.probability]"
    assert sorted(value(f"{EDGES} WHERE g.name = 'g0' RETURN collect({columns})", name=name)) == [
        ["0", "0", "C", "-", "1", 1.0],
        ["1", "1", "C", "-", "2", 1.0],
        ["2", "1", "C", "=", "2", 1.0],
        ["3", "2", "O", "*", "2", 1.0],
    ]


def test_properties_are_native_where_exact_and_all_survive(store, name, read, molecules):
    native = {"z": 1, "position": 2.0, "ok": True, "xyz": [0.5, 1.0], "none": [], "a `b`": "007"}
    other = {"id": 1, "label": 2, "name": 3, "class": 4, "probability": 5, "fas_position": 6}
    other |= {"": 7, "null": None, "map": {"a": 1}, "mixed": [1, 2.5], "flags": [True, 1]}
    other |= {"nested": [[1]], "big": 2**63, "half": "\ud800", "x" * 300: 1}
    collection = with_properties(molecules, json.dumps(native | other))
    store.write_collection(collection, name)
    assert read(name) == collection
    [row] = store.query(
        f"{EDGES} WHERE g.name = 'g0' AND e.id = '0' RETURN g{{.*}}, u{{.*}}, e{{.*}}",
        {"name": name},
    )
    ours = {
        "g": {"name": "g0", "class": "active", "id": 1, "label": 2, "probability": 5},
        "u": {"id": "0", "label": "C", "name": 3, "class": 4, "probability": 5},
        "e": {"id": "0", "label": "-", "probability": 1.0, "name": 3, "class": 4},
    }
    for key, stored in row.items():
        shown = {field: item for field, item in stored.items() if not field.startswith("fas_")}
        assert json.dumps(shown, sort_keys=True) == json.dumps(native | ours[key], sort_keys=True)


def test_only_so_many_property_names_become_native():
    text = json.dumps({f"key {n}": n for n in range(properties.MAX_NATIVE_NAMES + 5)})
    [stored] = properties.PropertyMaps(()).of(TextColumn.of([text]), slice(0, 1))
    assert stored.pop("fas_properties") == text
    assert len(stored) == properties.MAX_NATIVE_NAMES


def test_long_properties_make_a_small_graph_huge(store, name, read, value, molecules):
    collection = with_properties(molecules, json.dumps({"text": "x" * 4_000_000}))
    store.write_collection(collection, name)
    assert value(f"{GRAPHS} WHERE g.fas_key IS NOT NULL RETURN g.name", name=name) == "g0"
    assert read(name) == collection


def test_info_describes_the_collection(store, name, molecules):
    written = store.write_collection(molecules, name)
    assert written == store.info(name)
    assert written in store.list()
    assert (written.graph_count, written.vertex_count, written.edge_count) == (4, 9, 9)
    assert (written.loop_count, written.parallel_edge_count) == (1, 3)
    assert list(written.vertex_labels.items()) == [("C", 5), ("O", 3), ("N", 1)]
    assert written.edge_labels == {"-": 6, "=": 2, "*": 1}
    assert written.classes == {"active": 2, "inert": 1}
    assert abs((datetime.now(UTC) - written.created).total_seconds()) < 3600


def test_opposite_edges_are_not_parallel_when_directed(monkeypatch):
    monkeypatch.setattr(info, "MAX_TALLY", 1)
    graphs = [("AB", [(0, 1, "x"), (1, 0, "y", 0.5), (0, 1, "y")])]
    summary = info.collection_summary(collection_of(graphs, directed=True), None)
    assert (summary["parallel_edge_count"], summary["uncertain_edge_count"]) == (1, 1)
    assert json.loads(summary["edge_labels"]) == {"y": 2}


def test_append_shares_the_stored_graphs(store, name, read, value, small_batches):
    graphs = list(random_graphs(2, 7))
    nodes = f"{GRAPHS} RETURN collect(elementId(g))"
    store.write_collection(collection_of(graphs[:4]), name, append=True)
    first = value(nodes, name=name)
    whole = store.write_collection(renamed(collection_of(graphs[4:]), 4), name, append=True)
    assert read(name) == collection_of(graphs)
    assert set(first) < set(value(nodes, name=name))
    assert value("MATCH (c:FasVersion {stored_as: $name}) RETURN count(c)", name=name) == 1
    at_once = store.write_collection(collection_of(graphs), name, replace=True)
    assert replace(whole, version=at_once.version, created=at_once.created) == at_once


def test_append_refuses_what_does_not_fit(store, name, molecules):
    before = store.write_collection(molecules, name)
    with pytest.raises(StoreError, match="already has a graph named 'g3'"):
        store.write_collection(renamed(molecules, 3), name, append=True)
    with pytest.raises(StoreError, match="is undirected, but the new graphs are directed"):
        store.write_collection(replace(renamed(molecules, 9), directed=True), name, append=True)
    with pytest.raises(OptionError, match="--replace and --append"):
        store.write_collection(molecules, name, append=True, replace=True)
    assert store.info(name) == before


def test_replace_needs_consent_and_removes_the_old_data(store, name, read, node_count, molecules):
    before, other = node_count(), collection_of([("AB", [(0, 1, "x")])])
    store.write_collection(molecules, name)
    with pytest.raises(StoreError, match=r"already exists.*--replace or --append"):
        store.write_collection(other, name)
    store.write_collection(other, name, replace=True)
    assert read(name) == other
    assert node_count() <= before + 4


@pytest.mark.parametrize("bad", ["", "  ", "a\nb", "x" * 201, "\udc80"])
def test_bad_names_are_refused(store, bad):
    with pytest.raises(OptionError, match="name"):
        store.check_free(bad, "collection", replace=False)


def test_names_are_text_and_near_ones_are_suggested(store, name, molecules):
    odd = name + " '}) DETACH DELETE n // \\u0027"
    store.write_collection(molecules, odd)
    with pytest.raises(StoreError, match="no collection or run named") as raised:
        store.info(odd.upper()[:-1])
    assert f"Did you mean {odd!r}" in str(raised.value)
    with pytest.raises(StoreError, match="fasdb list"):
        store.drop("§§§§§§")


def test_changes_made_in_cypher_are_read_and_checked(store, name, read):
    def change(clause):
        store.query(f"{EDGES} WHERE e.id = '0' {clause}", {"name": name}, write=True)

    store.write_collection(collection_of([("AB", [(0, 1, "x"), (0, 0, "y")])]), name)
    change("SET e.probability = 0.5, v.label = 7 CREATE (v)-[:EDGE {label: 'z'}]->(u)")
    edges = [(0, 1, "x", 0.5), (0, 0, "y"), (1, 0, "z")]
    assert read(name) == collection_of([("A7", edges)])
    change("SET e.probability = 2")
    with pytest.raises(DataError, match=r"graph 'g0': the probability 2\.0"):
        read(name)
    change("DETACH DELETE g, u, v")
    with pytest.raises(StoreError, match="stored with 1 graphs, but 0 are left"):
        read(name)


def test_other_data_in_the_database_is_left_alone(store, name, value, molecules):
    mine = "MATCH (n:Mine {name: $name})"
    store.write_collection(molecules, name)
    store.query(
        f"{GRAPHS} WITH g LIMIT 1 CREATE (g)<-[:HAS_GRAPH]-(:Mine {{name: $name}})"
        "-[:EDGE]->(:Mine {name: $name})<-[:HAS_VERTEX]-(g)",
        {"name": name},
        write=True,
    )
    store.drop(name)
    assert value(f"{mine}-[e]->() RETURN collect(type(e))", name=name) == ["EDGE"]
    store.query(f"{mine} DETACH DELETE n", {"name": name}, write=True)


def test_every_long_step_shows_progress_to_its_end(store, name, mine, molecules, small_batches):
    tasks = []
    with displayed_by(lambda task: tasks.append(task) or nullcontext()):
        store.write_collection(molecules, name)
        mine(name, f"{name} run")
        with store.open_run(f"{name} run") as run:
            run.read()
        store.drop(name, with_runs=True)
    assert all(task.done == task.total for task in tasks if task.unit and task.total)
    assert {task.description for task in tasks if task.done} >= {
        "Storing graphs",
        "Reading graphs",
        "Storing patterns",
        "Storing embeddings",
        "Reading patterns",
        "Removing an old run",
        "Removing old graphs",
    }


@pytest.mark.usefixtures("small_batches")
def test_parts_are_stored_and_read_as_the_whole_is(store, name, read):
    collection = with_properties(collection_of(list(random_graphs(3, 12))), '{"km":3}')
    whole = store.write_collection(collection, f"{name} whole")
    store.write_collection([collection[:1], collection[1:5]], name)
    parted = store.write_collection([collection[5:9], collection[9:]], name, append=True)
    assert replace(parted, name=whole.name, version=whole.version, created=whole.created) == whole
    assert list(parted.edge_labels) == list(whole.edge_labels)
    assert read(name) == collection
    with store.open_collection(name) as stored:
        assert list(stored.read_parts(1)) == [collection[graph] for graph in range(12)]


def test_a_name_that_is_changed_to_that_of_another_part_is_refused(store, name, molecules):
    store.write_collection(molecules, name)
    store.query(f"{GRAPHS} WHERE g.name = 'g3' SET g.name = 'g0'", {"name": name}, write=True)
    with store.open_collection(name) as stored, pytest.raises(DataError, match="already used"):
        stored.read_parts(1)


@pytest.mark.parametrize(("limit", "most"), [("MAX_GRAPHS", 7), ("MAX_ELEMENTS", 35)])
def test_an_append_past_a_limit_changes_nothing(store, name, molecules, monkeypatch, limit, most):
    before = store.write_collection(molecules, name)
    monkeypatch.setattr(assembly, limit, most)
    with pytest.raises(DataError, match=f"at most {most} "):
        store.write_collection(renamed(molecules, 4), name, append=True)
    assert store.info(name) == before


def test_written_parts_leave_memory(store, name, monkeypatch):
    monkeypatch.setattr(leases, "BATCHES_PER_CLEANUP", 1)
    part = collection_of([("C" * 1000, [(vertex, 0, "x") for vertex in range(1000)])])

    def peak(count):
        parts = [renamed(part, first) for first in range(count)]
        gc.disable()  # as good as what the command does
        tracemalloc.start()
        try:
            store.write_collection(parts, f"{name} {count}")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            gc.enable()

    assert peak(8) < 1.5 * peak(2)
