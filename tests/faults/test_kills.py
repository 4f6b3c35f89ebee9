"""The long run is `FASDB_TEST_KILLS=100 pytest tests/faults/test_kills.py -s`."""

import os
import random
from collections import Counter
from itertools import chain, cycle, islice

import pytest
from faults.audit import which_of
from faults.harness import COMMANDS

FIRST = [
    ("load --replace", "client killed"),
    ("mine", "client killed"),
    ("mine --file", "client killed"),
    ("load --replace", "Neo4j killed"),
]
IN_TURN = [
    (name, fault)
    for neo4j_fault in ["Neo4j killed", "Neo4j restarted"]
    for fault in ["client killed"] * 2 + [neo4j_fault] + ["client killed"] * 3
    for name in COMMANDS
    if fault == "client killed" or "--file" not in name
]
KILLS = list(islice(chain(FIRST, cycle(IN_TURN)), int(os.environ.get("FASDB_TEST_KILLS", 3))))


@pytest.fixture(scope="module")
def tally(harness):
    tally = Counter()
    yield tally
    print(f"\n{tally.total()} kills passed. {harness.misses} more moments were outrun.")
    for (name, fault, outcome), count in sorted(tally.items()):
        print(f"{count:3}  {name:15} {fault:16} {outcome}")


@pytest.mark.parametrize(("seed", "name", "fault"), [(n, *kill) for n, kill in enumerate(KILLS)])
def test_a_kill_leaves_whole_data(harness, tally, seed, name, fault):
    tally[name, fault, harness.trial(name, fault, random.Random(seed))] += 1


def test_the_two_whole_states_are_the_files(harness):
    rehearsal = harness.rehearsal("load --replace")
    assert rehearsal.before["work"].graphs == harness.graphs["a"]
    assert rehearsal.after["work"].graphs == harness.graphs["b"]


@pytest.mark.parametrize(
    ("damage", "victim"),
    [
        ("MATCH ()-[e:EDGE]->() WITH e LIMIT 1 DELETE e", "work"),
        ("MATCH (u)-[e:EDGE]->(v) LIMIT 1 CREATE (u)-[f:EDGE]->(v) SET f = properties(e)", "work"),
        ("MATCH (c)-[:HAS_GRAPH]->(g) WITH c, g LIMIT 1 CREATE (c)-[:HAS_GRAPH]->(g)", "work"),
        ("MATCH ()-[o:OCCURS_IN]->() WITH o LIMIT 1 DELETE o", "found"),
        ("MATCH (run:FasRun) REMOVE run.name", "found"),
    ],
)
def test_the_auditor_sees_damage(harness, damage, victim):
    harness.prepare("work", "found")
    whole = harness.auditor.visible()
    harness.auditor.rows(damage)
    with pytest.raises(AssertionError, match=f"Torn, doubled or lost.*'{victim}'"):
        which_of(harness.auditor.visible(), old=whole)


def test_the_auditor_sees_cut_files_and_leftovers(harness):
    harness.prepare("out.jsonl")
    auditor = harness.auditor
    whole, census = auditor.visible(), auditor.census()
    auditor.rows("CREATE (:FasVertex)")
    (harness.folder / ".scratch").touch()
    assert which_of(auditor.visible(), old=whole) == "old"
    assert [key for key in census if census[key] != auditor.census()[key]] == ["nodes", "paths"]
    os.truncate(harness.folder / "out.jsonl", 3)
    with pytest.raises(AssertionError, match=r"out\.jsonl"):
        which_of(auditor.visible(), old=whole)
