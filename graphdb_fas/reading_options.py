"""How to read a file, declared once for `load`, `--file` and the library."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from graphdb_fas.errors import OptionError
from graphdb_fas.model.declared import Options, flag, option

NOTHING = "none"
"""In place of a column or an attribute: read no label, class or probability."""


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Options):
    format: str | None = option(None, str, "The file's format; by default, what its name suggests.")
    directed: bool = option(False, bool, "Read edges as source → target.")
    undirected: bool = option(False, bool, "Drop the direction that the file gives its edges.")
    vertex_label: str | None = option(None, str, "The column or attribute that labels vertices.")
    edge_label: str | None = option(None, str, "The column or attribute that labels edges.")
    probability: str | None = option(None, str, "The column or attribute with edge probabilities.")
    graph_class: str | None = option(None, str, "The column or attribute with each graph's class.")
    classes: Path | None = option(None, Path, "A table with the columns graph and class.")
    vertex_bins: str | None = option(
        None, str, "Bin numeric vertex labels: a number of bins, or cuts such as 1.5,3."
    )
    edge_bins: str | None = option(None, str, "The same for edge labels.")
    skip_bad: bool = option(False, bool, "Leave out records that cannot be read, with a warning.")
    regions: Path | None = option(None, Path, "For time series and matrices: the regions' names.")
    correlation: str = option(
        "pearson", str, "For time series: what becomes probability.", choices=("pearson", "partial")
    )
    image_edges: str = option(
        "both", str, "For images: what joins neighbours.", choices=("angle", "distance", "both")
    )
    save_substitutions: Path | None = option(
        None, Path, "For images and bins: a folder for tables of the labels' nearness."
    )

    def _refuse_contradictions(self) -> None:
        if self.directed and self.undirected:
            raise OptionError("--directed and --undirected contradict each other. Give one.")


class ReadingKeywords(TypedDict, total=False):
    """The fields of `ReadingOptions`, for type checkers."""

    format: str | None
    directed: bool
    undirected: bool
    vertex_label: str | None
    edge_label: str | None
    probability: str | None
    graph_class: str | None
    classes: str | Path | None
    vertex_bins: int | str | None
    edge_bins: int | str | None
    skip_bad: bool
    regions: str | Path | None
    correlation: str
    image_edges: str
    save_substitutions: str | Path | None


def refuse_reading_options(given: Iterable[str]) -> None:
    """For a command that takes stored graphs, and so reads no file."""
    for name in given:
        if name in ReadingKeywords.__optional_keys__:
            raise OptionError(f"{flag(name)} is for --file and `fasdb load`.")
