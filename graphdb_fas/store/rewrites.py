"""M2Simple and S2Multi inside Neo4j. Python only cuts the work into transactions.

Graphs of usual size are rewritten whole, several in one transaction. A huge graph is rewritten in
pieces: first its vertices, and then its edges, which find their new ends through the index.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from graphdb_fas.model.assembly import check_size
from graphdb_fas.model.collection import Collection
from graphdb_fas.progress import track
from graphdb_fas.store import batches, catalog, graphs
from graphdb_fas.store.collection_reader import list_whole, read_collection
from graphdb_fas.store.drafts import Batch, Draft, drafted
from graphdb_fas.store.gateway import Gateway
from graphdb_fas.store.graphs import Piece, StoredGraph
from graphdb_fas.store.info import CollectionInfo, summary_of
from graphdb_fas.store.survey import Survey, Surveyor
from graphdb_fas.transforms.rules import already_simple, fresh_prefix, warn_of_dropped_properties

Form = Literal["simple", "multi"]


def write_rewritten(
    gateway: Gateway, source: CollectionInfo, to: Form, name: str, *, replacing: catalog.Info | None
) -> CollectionInfo:
    """The caller holds `source`."""
    with drafted(gateway, "collection") as draft:
        with catalog.untorn(gateway, source):
            rewrite = _Rewrite(gateway, source, draft)
            summary = rewrite.to_simple() if to == "simple" else rewrite.to_multi()
        return cast(CollectionInfo, draft.publish(name, summary, replacing=replacing))


def read_simplified(gateway: Gateway, source: CollectionInfo) -> Collection:
    """The rewrite goes into a draft that is never published, and so is swept at once."""
    with drafted(gateway, "collection") as draft, catalog.untorn(gateway, source):
        _Rewrite(gateway, source, draft).to_simple()
        simple = read_collection(gateway, replace(source, version=draft.version))
        gateway.write(draft.confirm)
    return simple


class _Rewrite:
    def __init__(self, gateway: Gateway, source: CollectionInfo, draft: Draft) -> None:
        self._source, self._draft = source, draft
        self._graphs = list_whole(gateway, source)
        self._surveyor = Surveyor(gateway, source.version, source.directed, self._graphs)

    def to_simple(self) -> dict[str, Any]:
        """Fill the draft, and return its summary."""
        survey = self._surveyor.survey(count_parallel=False)
        if survey.totals["kinds"]:
            raise already_simple()
        elements = sum(graph.vertex_count + 3 * graph.edge_count for graph in self._graphs)
        check_size(len(self._graphs), elements)
        pieces, prefix = graphs.edge_pieces(self._graphs), fresh_prefix(survey.id_prefixes)
        self._write(
            "Rewriting as simple graphs",
            [self._simple_sizes(graph) for graph in self._graphs],
            self._whole("graphs_to_simple", prefix=prefix),
            [_of_piece("huge_edges_to_simple", piece, prefix=prefix) for piece in pieces],
        )
        return _simple_summary(self._source, survey)

    def to_multi(self) -> dict[str, Any]:
        self._surveyor.check_returnable()
        pieces, directed = graphs.vertex_pieces(self._graphs), self._source.directed
        self._write(
            "Rewriting as multigraphs",
            [{"fas_key": graph.key and self._key(graph)} for graph in self._graphs],
            self._whole("graphs_to_multi", directed=directed),
            [_of_piece("huge_edges_to_multi", piece, directed=directed) for piece in pieces],
            [Batch("huge_bounds_tighten", {"graph": g.position}, 0) for g in self._graphs if g.key],
        )
        gateway, version = self._surveyor.gateway, self._draft.version
        surveyor = Surveyor(gateway, version, directed, graphs.list_graphs(gateway, version))
        survey = surveyor.survey(count_parallel=True)
        warn_of_dropped_properties(self._source.property_count, survey.totals["described"])
        return _multi_summary(self._source, survey)

    def _write(self, description: str, changes: list[dict[str, Any]], *steps: list[Batch]) -> None:
        """Copy the empty graphs with `changes` and the huge ones' vertices, then take the steps."""
        vertices = [_of_piece("huge_vertices_copy", p) for p in graphs.vertex_pieces(self._graphs)]
        steps = list(self._empty_copies(changes)), vertices, *steps
        total = sum(batch.progress for step in steps for batch in step)
        with track(description, total, "vertices and edges") as task:
            for step in steps:
                self._draft.write(lambda batch: [batch], step, task)

    def _empty_copies(self, changes: list[dict[str, Any]]) -> Iterator[Batch]:
        for group in graphs.groups(self._graphs, batches.HUGE_COST):
            span = graphs.positions(group)
            parameters = {"start": span.start, "graphs": changes[span.rows]}
            yield Batch("graphs_copy", parameters | {"source": self._source.version}, 0)

    def _whole(self, query: str, **parameters: Any) -> list[Batch]:
        def batch(group: Sequence[StoredGraph]) -> Batch:
            which = {"source": self._source.version, **graphs.positions(group)._asdict()}
            return Batch(query, parameters | which, graphs.element_count(group))

        groups = graphs.groups(self._graphs, batches.BATCH_COST)
        return [batch(group) for group in groups if not group[0].key]

    def _simple_sizes(self, graph: StoredGraph) -> dict[str, Any]:
        cost = graph.cost + 2 * graph.edge_count
        return {
            "fas_vertices": graph.vertex_count + graph.edge_count,
            "fas_edges": 2 * graph.edge_count,
            "fas_cost": cost,
            "fas_key": self._key(graph) if graph.key or cost > batches.HUGE_COST else None,
        }

    def _key(self, graph: StoredGraph) -> str:
        return graphs.key_of(self._draft.version, graph.position)


def _of_piece(query: str, piece: Piece, **parameters: Any) -> Batch:
    graph, span = piece
    parameters |= {"vertices": graph.vertex_count, "edges": graph.edge_count, **span._asdict()}
    return Batch(query, parameters | {"graph": graph.position, "key": graph.key}, span.size)


def _simple_summary(source: CollectionInfo, multi: Survey) -> dict[str, Any]:
    edges, loops = multi.edge_labels.total(), multi.loop_labels.total()
    return _multi_summary(source, multi) | summary_of(
        {
            "vertex_count": multi.vertex_labels.total() + edges,
            "edge_count": 2 * edges - loops,
            "loop_count": 0,
            "rho_count": edges - loops,
            "kappa_count": loops,
        },
        {"edge_labels": multi.edge_labels + multi.edge_labels - multi.loop_labels},
    )


def _multi_summary(source: CollectionInfo, multi: Survey) -> dict[str, Any]:
    return {"directed": source.directed} | summary_of(
        {
            "graph_count": source.graph_count,
            "vertex_count": multi.vertex_labels.total(),
            "edge_count": multi.edge_labels.total(),
            "loop_count": multi.loop_labels.total(),
            "parallel_edge_count": multi.totals["parallel"],
            "uncertain_edge_count": multi.totals["uncertain"],
            "property_count": multi.totals["described"],
        },
        {
            "vertex_labels": multi.vertex_labels,
            "edge_labels": multi.edge_labels,
            "classes": source.classes,
        },
    )
