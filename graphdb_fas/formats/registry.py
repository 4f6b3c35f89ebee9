"""The list of formats. A new one needs a module and one entry in `FORMATS`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from graphdb_fas.errors import OptionError

Job = Literal["read", "collection", "patterns"]

FOLDER = "a folder"
"""Stands among the suffixes of a format whose files lie together in a folder."""

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm")
TABLE_FILES = (".csv", ".tsv", *PARQUET, *WORKBOOKS)

_ARRAYS = (".npz", ".npy", ".1d")
_CHOICES = ("vertex_label", "edge_label", "probability", "graph_class")


@dataclass(frozen=True)
class Format:
    name: str
    jobs: Mapping[Job, str]
    """What does each job, as "module.name" in this package, so that only what is used is imported.

    read: `(path, options, part_size) -> Parts`, of which the last tells the direction;
    collection: `(parts, path) -> None`;
    patterns: a subclass of `Renderer`.
    """
    suffixes: tuple[str, ...]
    read_suffixes: tuple[str, ...] = ()
    """Further suffixes, which are too vague to write to."""
    options: tuple[str, ...] = ()
    """The reading options that it uses, beside those that apply to every format."""
    members: tuple[str, ...] = ()
    """How the names of its files end, if a folder of them is a collection."""

    def suffixes_for(self, job: Job) -> tuple[str, ...]:
        return self.suffixes + (self.read_suffixes if job == "read" else ())

    def load(self, job: Job) -> Any:
        module, name = self.jobs[job].rsplit(".", 1)
        return getattr(import_module(f"{__package__}.{module}"), name)


FORMATS = (
    Format(
        "jsonl",
        {
            "read": "choices.read_json_lines",
            "collection": "jsonl.write",
            "patterns": "renderers.JsonLines",
        },
        (".jsonl", ".ndjson"),
        (".json",),
        options=(*_CHOICES, "skip_bad"),
    ),
    Format(
        "gspan",
        {"read": "gspan.read", "collection": "gspan_writer.write", "patterns": "renderers.Gspan"},
        (".gspan", ".lg"),
        (".txt", ".data", ".dat", ".gsp", ".graph"),
    ),
    Format(
        "tables",
        {"read": "tables.read", "collection": "tables_writer.write"},
        (FOLDER,),
        TABLE_FILES,
        options=(*_CHOICES, "skip_bad"),
        members=tuple(f"edges{suffix}" for suffix in TABLE_FILES),
    ),
    Format("tu", {"read": "tu.read"}, (), options=_CHOICES, members=("_a.txt",)),
    Format(
        "graphml",
        {
            "read": "markup.graphml.read",
            "collection": "markup.graphml_writer.write",
            "patterns": "markup.graphml_writer.GraphMl",
        },
        (".graphml",),
        options=(*_CHOICES, "skip_bad"),
        members=(".graphml",),
    ),
    Format(
        "gxl",
        {"read": "markup.gxl.read"},
        (".gxl", ".cxl"),
        options=(*_CHOICES, "skip_bad"),
        members=(".gxl",),
    ),
    Format(
        "sdf",
        {"read": "chemistry.sdf.read"},
        (".sdf", ".sd", ".mol"),
        options=(*_CHOICES, "skip_bad"),
        members=(".sdf", ".sd", ".mol"),
    ),
    Format(
        "smiles",
        {"read": "chemistry.smiles.read"},
        (".smi", ".smiles"),
        options=(*_CHOICES, "skip_bad"),
    ),
    Format("smarts", {"patterns": "chemistry.smarts.Smarts"}, (".smarts",)),
    Format(
        "timeseries",
        {"read": "connectivity.read_time_series"},
        (),
        options=("regions", "correlation"),
    ),
    Format("matrix", {"read": "connectivity.read_matrices"}, (), options=("regions",)),
    Format(
        "images",
        {"read": "images.read"},
        (),
        options=("image_edges", "save_substitutions", "skip_bad"),
    ),
    Format("csv", {"patterns": "renderers.Summary"}, (".csv",)),
)

_PURPOSES = {"read": "read graphs", "collection": "write graphs", "patterns": "write patterns"}


def format_for(job: Job, path: Path, name: str | None) -> Format:
    """The format of that name, or else the one that the path suggests."""
    able = [format for format in FORMATS if job in format.jobs]
    name = name or (_told_by_members(path) if job == "read" else None)
    suffix = _suggested_suffix(job, path)
    for format in able:
        if (name.lower() == format.name) if name else (suffix in format.suffixes_for(job)):
            return format
    if job == "read" and not name and suffix in _ARRAYS:
        raise OptionError(
            f"{path}: the name does not tell what its arrays hold. Give --format timeseries for "
            "time points in rows, or --format matrix for connectivity matrices."
        )
    cause = f"no format is called {name!r}" if name else "the name does not tell the format"
    choices = "; ".join(
        f"{format.name} ({', '.join(format.suffixes_for(job))})".removesuffix(" ()")
        for format in able
    )
    raise OptionError(f"{path}: {cause}.\nTo {_PURPOSES[job]}, use one of: {choices}.")


def names_folder(output: Path) -> bool:
    """Whether an output is a folder, or will be one."""
    return _suggested_suffix("collection", output) == FOLDER


def formats_in(folder: Path) -> list[Format]:
    """Those that the folder holds files of."""
    files = list(folder.iterdir()) if os.access(folder, os.R_OK) else []
    return [format for format in FORMATS if any(has_ending(file, format.members) for file in files)]


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def without_gz(path: Path) -> Path:
    return path.with_suffix("") if is_gzipped(path) else path


def stem(path: Path) -> str:
    return without_gz(path).stem


def has_ending(path: Path, endings: tuple[str, ...]) -> bool:
    """Hidden files, such as the ._ copies that macOS leaves, and Excel's locks have none."""
    return without_gz(path).name.lower().endswith(endings) and not path.name.startswith((".", "~$"))


def is_stream(path: Path) -> bool:
    """A pipe or device, or a name for one of this process's open files."""
    if path.parent in (Path("/dev"), Path("/dev/fd")):
        return path.exists() and not path.is_dir()
    return path.exists() and not (path.is_file() or path.is_dir())


def _told_by_members(path: Path) -> str | None:
    """The format of a folder's files, or of a TU folder that one of its files stands for."""
    if not path.is_dir():
        indicator = path.parent / path.name.replace("_A.txt", "_graph_indicator.txt")
        return "tu" if indicator != path and indicator.exists() else None
    found = [format.name for format in formats_in(path)]
    if len(found) > 1 and found[0] != "tables":
        raise OptionError(f"{path} holds files of {' and '.join(found)}. Choose with --format.")
    return found[0] if found else None


def _suggested_suffix(job: Job, path: Path) -> str:
    suffix = without_gz(path).suffix.lower()
    if path.is_dir() and not any(suffix in format.suffixes for format in FORMATS):
        return FOLDER
    if suffix:
        return suffix
    if job == "read":
        return ""
    return ".jsonl" if is_stream(path) else "" if path.exists() else FOLDER
