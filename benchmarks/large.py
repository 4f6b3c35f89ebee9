"""How time and memory grow with a collection: load, mine and export, at its size and many times it.

    python benchmarks/large.py [--times 10]

The large collection is ring_proteins with each graph repeated under new names, so it must give the
same patterns with multiplied counts. Each command is a process of its own, against a private Neo4j
with default settings in a temporary folder. The memory is the command's, not the server's.
"""

import argparse
import csv
import filecmp
import gzip
import os
import sys
import tempfile
from pathlib import Path

from processes import FASDB, SHARED, Measured, measure, print_header, print_row

DATA = SHARED / "data"
TABLES = ("graphs.csv", "vertices.csv", "edges.csv")
MINING = (
    *("--min-support", 0.3, "--max-edges", 4, "--tau", 0.3),
    *("--vertex-substitutions", DATA / "blosum62_substitutions.csv"),
    *("--embeddings", "none"),  # by default only the smaller run would store links
)
MOST_MEMORY_RATIO = 1.5
"""For load and export."""


def write_copies(source: Path, times: int, folder: Path) -> None:
    """Line by line, since a process's peak memory starts from its parent's."""
    folder.mkdir()
    for table in TABLES:
        [path] = source.glob(f"{table}*")
        with (folder / table).open("w") as output:
            for copy in range(times):
                with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as lines:
                    header = next(lines)
                    output.write(header * (copy == 0))
                    output.writelines(f"{copy}.{line}" for line in lines)


def run_steps(source: Path, times: int, folder: Path) -> dict[str, Measured]:
    name, exported = folder.name, folder.with_name(f"{folder.name}-exported")
    write_copies(source, times, folder)
    commands = {
        "load": (folder, "--name", name),
        "mine": (name, *MINING, "--output", folder.with_suffix(".csv")),
        "export": (name, "--output", exported),
    }
    steps = {}
    for step, arguments in commands.items():
        steps[step] = measure(*FASDB, step, *arguments)
        print(f"{name}: {step} {steps[step].seconds:.1f} s", file=sys.stderr)
    if filecmp.cmpfiles(folder, exported, TABLES, shallow=False)[0] != list(TABLES):
        sys.exit(f"{name}: the exported tables are not those that were loaded.")
    return steps


def counts_in(path: Path) -> dict[str, int]:
    with path.open(newline="") as file:
        return {row["id"]: int(row["count"]) for row in csv.DictReader(file)}


def main() -> int:
    parser = argparse.ArgumentParser(description="Load, mine and export a large collection.")
    parser.add_argument("--times", type=int, default=10)
    times = parser.parse_args().times
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="fasdb-benchmark-") as scratch:
        os.environ["FASDB_HOME"], folder = scratch, Path(scratch)
        try:
            measure(*FASDB, "server", "start")
            run_steps(DATA / "ring_proteins_100", 10, folder / "warm-up")
            usual = run_steps(DATA / "ring_proteins", 1, folder / "usual")
            large = run_steps(DATA / "ring_proteins", times, folder / "large")
        finally:
            measure(*FASDB, "server", "stop")
        counts = counts_in(folder / "usual.csv")
        if counts_in(folder / "large.csv") != {key: times * x for key, x in counts.items()}:
            sys.exit("The large collection does not have the same patterns.")
    print(f"Both have the same {len(counts):,} patterns, and both exports equal their input.")
    print_header("Step", "1×", f"{times}×", "Ratio", "Memory, 1×", f"{times}×", "Ratio")
    for step, one in usual.items():
        many = large[step]
        seconds = f"{one.seconds:.1f} s", f"{many.seconds:.1f} s", many.seconds / one.seconds
        memory = f"{one.megabytes:,.0f} MB", f"{many.megabytes:,.0f} MB"
        print_row(step, *seconds, *memory, many.megabytes / one.megabytes)
    ratios = [large[step].megabytes / usual[step].megabytes for step in ("load", "export")]
    return int(max(ratios) > MOST_MEMORY_RATIO)


if __name__ == "__main__":
    sys.exit(main())
