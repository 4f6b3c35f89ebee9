"""`fasdb transform`, and the way to another miner and back.

What works on patterns is imported where it is used, since their ids need numba.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack, overload

from graphdb_fas import formats
from graphdb_fas.api.arguments import Graphs, collection_from, files_among
from graphdb_fas.errors import OptionError
from graphdb_fas.formats.losses import property_names
from graphdb_fas.model.collection import Collection
from graphdb_fas.model.patterns import Patterns
from graphdb_fas.reading_options import ReadingKeywords
from graphdb_fas.transforms import graphs as graph_rewrites
from graphdb_fas.transforms.structure import has_kinds

if TYPE_CHECKING:
    from graphdb_fas.api.database import Database
    from graphdb_fas.store import CollectionInfo

Form = Literal["simple", "multi"]


@overload
def to_simple(graphs: Patterns) -> Patterns: ...
@overload
def to_simple(graphs: Graphs) -> Collection: ...
def to_simple(graphs: "Patterns | Graphs") -> Patterns | Collection:
    """M2Simple: each edge becomes a ϱ vertex with two edges, and each loop a κ with one."""
    if isinstance(graphs, Patterns):
        from graphdb_fas.transforms.patterns import simplify

        return simplify(graphs)
    return graph_rewrites.simplify(collection_from(graphs, {}))


@overload
def to_multi(graphs: Patterns) -> Patterns: ...
@overload
def to_multi(graphs: Graphs) -> Collection: ...
def to_multi(graphs: "Patterns | Graphs") -> Patterns | Collection:
    """S2Multi. A graph that is not returnable is an error; such a pattern is left out."""
    if isinstance(graphs, Patterns):
        from graphdb_fas.transforms.patterns import restore

        return restore(graphs)
    return graph_rewrites.restore(collection_from(graphs, {}))


def transform(
    database: "Database", source: str, *, to: Form, name: str, replace: bool = False
) -> "CollectionInfo":
    """Rewrite a stored collection inside Neo4j, as a new collection `name`."""
    _check_form(to)
    return database.store.transform(source, name, to=to, replace=replace)


def transform_file(
    path: str | Path,
    output: str | Path,
    *,
    to: Form,
    patterns: bool = False,
    **reading: Unpack[ReadingKeywords],
) -> Collection | Patterns:
    """Rewrite a file of graphs, or with `patterns` a file of mined patterns."""
    _check_form(to)
    kind: Literal["patterns", "collection"] = "patterns" if patterns else "collection"
    formats.check_output(output, kind=kind, inputs=files_among(reading, path))
    if patterns:
        from graphdb_fas.formats.pattern_reader import read_patterns

        if reading.keys() - {"format"}:
            raise OptionError("A file of patterns takes no option for reading but --format.")
        found = read_patterns(path, format=reading.get("format"))
        rewritten = to_simple(found) if to == "simple" else to_multi(found)
        formats.write_patterns(rewritten, output, complete=found.complete)
        return rewritten
    given = collection_from(path, reading)
    if {"id", "support", "count"} <= set(property_names(given.graphs.properties)):
        raise OptionError(f"{path} holds mined patterns, whose ids must change. Add --patterns.")
    collection = to_simple(given) if to == "simple" else to_multi(given)
    formats.write_collection(collection, output)
    return collection


def export_simple(
    graphs: Graphs, output: str | Path, *, label_map: str | Path, **reading: Unpack[ReadingKeywords]
) -> Collection:
    """Write certain, undirected graphs as simple graphs in gSpan text, with integers for labels.

    `label_map` is a JSON file that says what the integers stand for.
    """
    from graphdb_fas.transforms.exchange import LabelMap, check_exportable

    if Path(output).resolve() == Path(label_map).resolve():
        raise OptionError("--output and --label-map name the same file. Change one.")
    for path in output, label_map:
        formats.check_writable(path, files_among(reading, graphs))
    given = collection_from(graphs, reading)
    check_exportable(given)
    simple = to_simple(to_multi(given) if has_kinds(given.vertices.labels) else given)
    labels = LabelMap.of(simple)
    with formats.atomic_output(label_map) as file:
        file.write(labels.to_json())
        formats.write_collection(labels.numbered(simple), output, format="gspan")
    return simple


def import_patterns(
    paths: str | Path | Iterable[str | Path],
    *,
    label_map: str | Path,
    output: str | Path | None = None,
) -> Patterns:
    """The multigraph patterns in what gSpan, gBolt or Gaston found in `export_simple`'s graphs."""
    from graphdb_fas.transforms.exchange import LabelMap

    files = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
    if not files:
        raise OptionError("There are no files of patterns. Give at least one.")
    if output is not None:
        formats.check_output(output, kind="patterns", inputs=[*files, label_map])
    patterns = LabelMap.read(Path(label_map)).patterns_in(files)
    if output is not None:
        if formats.lists_graphs(output) and len(patterns.graphs) < patterns.counts.sum():
            raise OptionError(
                f"{output} would list each pattern's graphs, which this miner does not name. "
                "Write .csv or .gspan."
            )
        formats.write_patterns(patterns, output)
    return patterns


def _check_form(to: str) -> None:
    if to not in ("simple", "multi"):
        raise OptionError(f"--to must be simple or multi, not {to!r}.")
