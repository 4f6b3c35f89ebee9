import hashlib
import json
import re

import numpy as np
import pytest

from graphdb_fas import mine
from graphdb_fas.model.columns import TextColumn, offsets_of
from graphdb_fas.model.options import MiningOptions
from graphdb_fas.model.patterns import Patterns, Shapes, parse_ids
from graphdb_fas.model.result import MiningResult
from graphdb_fas.report import Source, render_report
from graphdb_fas.store import pattern_cypher


@pytest.fixture(scope="session")
def result_of():
    """Makes a result from (vertex labels, edges, positions of the graphs that hold it) triples."""

    def make(found, *, directed=False, graph_count=4, options=None, **outcome):
        counts = np.array([len(graphs) for *_, graphs in found], np.int32)
        positions = np.array([graph for *_, graphs in found for graph in graphs], np.int32)
        patterns = Patterns(
            Shapes.of([entry[:2] for entry in found], directed),
            parse_ids(hashlib.sha256(ascii(entry).encode()).hexdigest()[:32] for entry in found),
            counts / graph_count,
            counts,
            offsets_of(counts),
            TextColumn(positions, [f"g{graph}" for graph in range(graph_count)]),
        )
        return MiningResult(
            patterns=patterns,
            options=options or MiningOptions(),
            graph_count=graph_count,
            seconds=0.1,
            **outcome,
        )

    return make


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page from a file, and afterwards checks that it logged and requested nothing."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    events, path = [], tmp_path / "shown.html"

    def open_page(html, anchor=""):
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda detail: events.append(detail))
        page.on("request", lambda request: events.append(request.url))
        page.goto(path.as_uri() + anchor)
        return page

    yield open_page
    context.close()
    assert set(events) == {path.as_uri()}


@pytest.fixture(scope="session")
def data_of():
    """The patterns that a page holds, as its script gets them."""
    return lambda html: json.loads(re.search(r'id="data">(.*?)</script>', html)[1])["patterns"]


@pytest.fixture(scope="session")
def page_for():
    """Mines graphs, and returns the result and its page."""

    def make(graphs, *, coordinates=None, **options):
        result = mine(graphs, **options)
        source = Source(
            graphs=graphs,
            classes=graphs.graphs.classes,
            coordinates=coordinates,
            cypher_of=lambda pattern: pattern_cypher(pattern, result.options, "v"),
        )
        return result, render_report(result, run="r", collection="c", source=source)

    return make
