import json
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from support import collection_of, shared

from graphdb_fas import DataError, mine
from graphdb_fas.model.columns import TextColumn
from graphdb_fas.report import Palette
from graphdb_fas.report.coordinates import own_position, read_coordinates
from graphdb_fas.report.places import draw_in_place

GRAPHS = collection_of([("ABC", [(0, 1, ""), (1, 2, ""), (1, 2, "")])])


def centres(view):
    boxes = ElementTree.fromstring(view.drawing).findall("{*}g[@class='vertices']/{*}rect")
    return [complex(float(box.get("x")), -float(box.get("y"))) for box in boxes]


@pytest.fixture(scope="module")
def whole():
    return mine(GRAPHS, maximal=True).patterns[0]


def test_views_keep_proportions_with_the_second_axis_up(whole):
    own = [(0, 0, 0), (10, 5, 0), (5, 10, 10)]
    views = draw_in_place(whole, own, [], Palette.of([whole]))
    assert [view[:2] for view in views] == [("x", "y"), ("x", "z"), ("y", "z")]
    for view in views:
        true = [complex(*(p["xyz".index(axis)] for axis in view[:2])) for p in own]
        drawn = [centre - centres(view)[0] for centre in centres(view)]
        assert drawn == pytest.approx([23 * point for point in true], abs=0.5)


def test_vertices_in_one_place_do_not_hide_each_other(whole):
    [view] = draw_in_place(whole, [(1, 1)] * 3, [(1, 1)], Palette.of([whole]))
    assert all(abs(a - b) > 20 for a, b in combinations(centres(view), 2))


def test_vertices_own_coordinates_are_used(page_for, data_of):
    places = TextColumn.of(map(json.dumps, [{"x": 0, "y": 1}, {"x": "2.50", "y": 0}, {"x": 1}]))
    graphs = replace(GRAPHS, vertices=replace(GRAPHS.vertices, properties=places))
    held = data_of(page_for(graphs)[1])
    assert [p["labels"] for p in held if "In place" in p["details"]] == [["vertex A", "vertex B"]]


@pytest.mark.parametrize(
    "text", ["{}", '{"x":"left","y":2}', '{"x":true,"y":2}', '{"x":1e999,"y":2}']
)
def test_other_properties_are_no_position(text):
    assert own_position(text) is None


@pytest.mark.parametrize("label", ["Precentral_L", "PreCG.L", "2001"])
def test_a_table_of_regions_is_read_by_whichever_column_has_the_labels(label):
    positions = read_coordinates(shared("data/abide/regions.csv"), [label])
    assert (len(positions), positions[label]) == (116, (-38.65, -5.68, 50.94))


def test_labels_without_a_place_are_named(tmp_path, caplog):
    (tmp_path / "xy.csv").write_text("label,x,y\nA,1,2\n")
    assert read_coordinates(tmp_path / "xy.csv", ["A", "B"]) == {"A": (1, 2)}
    assert "no place for ['B']" in caplog.text


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("A,1,left", "line 2"), ("A,1,2\nA,1,3", "line 3"), ("A,1,1e999", "line 2")],
)
def test_a_bad_table_is_refused_by_line(tmp_path, rows, cause):
    (tmp_path / "xy.csv").write_text(f"label,x,y\n{rows}\n")
    with pytest.raises(DataError, match=cause):
        read_coordinates(tmp_path / "xy.csv", ["A"])
