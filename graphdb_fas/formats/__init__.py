"""Files and NetworkX graphs, to and from the model. A format's module is imported on first use."""

from graphdb_fas.formats.classes import read_classes
from graphdb_fas.formats.networkx_graphs import from_networkx, pattern_to_networkx, to_networkx
from graphdb_fas.formats.outputs import atomic_output, check_writable
from graphdb_fas.formats.reading import read_collection, read_parts
from graphdb_fas.formats.registry import names_folder
from graphdb_fas.formats.substitutions import read_substitutions
from graphdb_fas.formats.writing import check_output, lists_graphs, write_collection, write_patterns

__all__ = [
    "atomic_output",
    "check_output",
    "check_writable",
    "from_networkx",
    "lists_graphs",
    "names_folder",
    "pattern_to_networkx",
    "read_classes",
    "read_collection",
    "read_parts",
    "read_substitutions",
    "to_networkx",
    "write_collection",
    "write_patterns",
]
