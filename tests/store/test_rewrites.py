"""M2Simple and S2Multi in Cypher, against the same in memory."""

import random
from dataclasses import asdict, replace

import numpy as np
import pytest
from support import collection_of

from graphdb_fas.api.transforming import to_multi, to_simple
from graphdb_fas.errors import DataError, StoreError
from graphdb_fas.mining.matching import Matcher
from graphdb_fas.mining.search import search
from graphdb_fas.model import assembly
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.model.kinds import KAPPA, RHO
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.store import batches
from graphdb_fas.transforms.via_simple import mine_via_simple

IN_COLLECTION = "MATCH (:FasCollection {name: $name})-[:HAS_GRAPH]->(g)-[:HAS_VERTEX]->"


def random_collection(seed, directed, count):
    """With labels that are spelled like kinds, ids like a rewrite's, and properties."""
    choose, graphs = random.Random(seed), [([], []), (["A"], [])]
    for _ in range(count):
        size = choose.randint(1, 4)
        edges = [
            (*choose.choices(range(size), k=2), choose.choice("xϱ"), min(2 * choose.random(), 1))
            for _ in range(choose.randint(0, 6))
        ]
        graphs.append((choose.choices(["ϱ", "κ", ""], k=size), edges))
    plain = collection_of(graphs, directed, classes=choose.choices(["a", None], k=len(graphs)))

    def enriched(table, ids):
        texts = ["{}", '{"kind":"rho"}', '{"label":"mine","probability":2}']
        return replace(
            table,
            ids=TextColumn.of(ids[int(number)] for number in table.ids.tolist()),
            properties=TextColumn.of(choose.choices(texts, k=len(table))),
        )

    vertices = enriched(plain.vertices, ["e:0", "0", "e2:0", "e"])
    return replace(plain, vertices=vertices, edges=enriched(plain.edges, ["0", "e1:0", *"abcd"]))


def shuffled(seed, collection):
    """The same graphs as a user might write them: in any order, and with shared probabilities."""
    choose, vertices, edges, graphs = random.Random(seed), collection.vertices, collection.edges, []
    for graph in range(len(collection)):
        rows = list(range(*vertices.offsets[graph : graph + 2]))
        choose.shuffle(rows)
        links = [
            (
                rows.index(edges.sources[e]),
                rows.index(edges.targets[e]),
                edges.labels[e],
                choose.random(),
            )
            for e in range(*edges.offsets[graph : graph + 2])
        ]
        graphs.append(
            (vertices.labels.tolist(np.array(rows, int)), choose.sample(links, len(links)))
        )
    return collection_of(graphs, collection.directed)


def facts(info):
    return asdict(info) | dict.fromkeys(["name", "version", "created"])


@pytest.fixture(params=["whole", "in pieces"])
def graph_count(request, monkeypatch):
    if request.param == "whole":
        return 40
    monkeypatch.setattr(batches, "BATCH_COST", 5)
    monkeypatch.setattr(batches, "HUGE_COST", 7)
    return 4


@pytest.mark.parametrize("directed", [False, True])
def test_cypher_and_memory_agree_and_lose_nothing(store, name, read, graph_count, directed):
    collection = random_collection(int(directed), directed, graph_count)
    original = store.write_collection(collection, name)
    simple = store.transform(name, f"{name} simple", to="simple")
    assert read(simple.name) == to_simple(collection)
    loaded = store.write_collection(to_simple(collection), f"{name} loaded")
    assert (facts(loaded), read(loaded.name)) == (facts(simple), to_simple(collection))
    back = store.transform(simple.name, simple.name, to="multi", replace=True)
    assert (facts(back), read(back.name)) == (facts(original), collection)
    assert (store.info(name), read(name)) == (original, collection)


@pytest.mark.parametrize("directed", [False, True])
def test_they_agree_on_simple_graphs_in_any_order(store, name, read, graph_count, directed):
    simple = shuffled(2, to_simple(random_collection(2, directed, graph_count)))
    store.write_collection(simple, name)
    store.transform(name, name, to="multi", replace=True)
    assert read(name) == to_multi(simple)
    with store.open_collection(name) as stored:
        assert stored.read_simplified() == to_simple(to_multi(simple))


@pytest.mark.parametrize(
    ("labels", "edges"),
    [
        ("AB", [(0, 1, "x")]),
        (["A", RHO], [(1, 1, "x")]),
        (["A", RHO], []),
        ([KAPPA, "A", "A"], [(0, 1, "x"), (2, 0, "x")]),
        (["A", RHO, "A"], [(0, 1, "x"), (1, 2, "y")]),
        (["A", RHO, "A"], [(0, 1, "x"), (2, 1, "x")]),
        (["A", RHO], [(0, 1, "x"), (1, 0, "x")]),
    ],
)
def test_they_name_the_same_fault(store, name, node_count, monkeypatch, labels, edges):
    monkeypatch.setattr(batches, "HUGE_COST", 4)
    collection = collection_of([("A", []), (labels, edges), ([KAPPA], [])], directed=True)
    store.write_collection(collection, name)
    before = node_count()
    with pytest.raises(DataError) as in_memory:
        to_multi(collection)
    with pytest.raises(DataError) as in_cypher:
        store.transform(name, f"{name} multi", to="multi")
    assert (str(in_cypher.value), node_count()) == (str(in_memory.value), before)


def test_kinds_are_cypher_labels_and_names_are_kept_safe(store, name, value, molecules):
    store.write_collection(molecules, name)
    with pytest.raises(StoreError, match="already exists"):
        store.transform(name, name, to="simple")
    info = store.transform(name, name, to="simple", replace=True)
    assert (info.rho_count, info.kappa_count, set(info.vertex_labels)) == (8, 1, set("CON"))
    for kind, count in ("Rho", 8), ("Kappa", 1):
        query = f"{IN_COLLECTION}(v:FasVertex:{kind} {{label: ''}}) RETURN count(v)"
        assert value(query, name=name) == count
    with pytest.raises(DataError, match="simplified already"):
        store.transform(name, f"{name} again", to="simple")


def test_changes_made_by_hand_are_rewritten_too(store, name, read, node_count, molecules):
    store.write_collection(molecules, name)
    for change in (
        "({label: 'N'}) CREATE (g)-[:HAS_VERTEX]->(v:FasVertex {id: 'new'})-[:EDGE {id: 'x'}]->(v)",
        "(v {id: '0'}) WHERE g.name = 'g0' DETACH DELETE v",
    ):
        store.query(IN_COLLECTION + change, {"name": name}, write=True)
    before = node_count()
    with store.open_collection(name) as stored:
        assert stored.read_simplified() == to_simple(read(name))
    assert node_count() == before


def test_mining_through_neo4j_gives_the_direct_patterns(store, name, node_count):
    collection, options = random_collection(3, False, 20), MiningOptions(min_support=0.02)
    store.write_collection(collection, name)
    before = node_count()
    with store.open_collection(name) as stored:
        found = mine_via_simple(collection, stored.read_simplified(), options).patterns
    expected = search(collection, options).patterns
    assert len(expected) > 50
    assert {p.id: p.support for p in found} == pytest.approx({p.id: p.support for p in expected})
    assert node_count() == before


@pytest.mark.parametrize("options", [{}, {"ignore_vertex_labels": True}])
def test_a_patterns_cypher_respects_kinds(store, name, value, mine, options):
    simple = to_simple(collection_of([(["", ""], [(0, 1, "x"), (1, 1, "x")])] * 2))
    store.write_collection(simple, name)
    result = mine(name, f"{name} run", max_edges=2, min_edges=0, **options)
    with store.open_run(f"{name} run") as stored:
        assert [p.vertices for p in stored.read().patterns] == [p.vertices for p in result.patterns]
    query = "MATCH (:FasRun {name: $run})-[:FOUND]->(p) RETURN collect(properties(p))"
    nodes = {node["id"]: node for node in value(query, run=f"{name} run")}
    assert "\\ufdd0" not in ascii(nodes)
    assert any("kappa" in node.get("vertex_kinds", ()) for node in nodes.values())
    matcher = Matcher(simple, result.options)
    for pattern in result.patterns:
        rows = list(store.query(nodes[pattern.id]["cypher"]))
        assert len(rows) == len(matcher.embeddings(pattern, every=True))


def test_a_rewrite_past_the_size_limit_is_refused(store, name, monkeypatch):
    store.write_collection(collection_of([("AB", [(0, 1, "x")] * 3)]), name)
    monkeypatch.setattr(assembly, "MAX_ELEMENTS", 10)
    with pytest.raises(DataError, match="at most 10 vertices and edges"):
        store.transform(name, f"{name} simple", to="simple")
