"""`fasdb mine --file` as a whole process, output written, beside Gaston and beside itself.

    python benchmarks/mining.py --gaston PATH [--only long,short,hard,kinds,scale,start]

Gaston must be built with 16-bit edge labels; docs/performance.md says why.
"""

import argparse
import gzip
import re
import shutil
import sys
import tempfile
from itertools import chain, combinations
from pathlib import Path
from statistics import geometric_mean

from processes import FASDB, SHARED, Measured, measure, print_header, print_row

LONG = [("Compound_422", 22), ("MUTAG_plain", 10), ("NCI83", 60), ("NCI_union", 400), ("DD", 250)]
SHORT = [("Compound_422", 25), ("MUTAG_plain", 38), ("NCI83", 196), ("DD", 589)]
DATA = SHARED / "data"


class Benchmark:
    def __init__(self, folder: Path, gaston: Path | None, repeats: int) -> None:
        self.folder, self.gaston, self.repeats = folder, gaston, repeats
        self.output = folder / "found.gspan"

    def plain(self, name: str) -> Path:
        """Unzipped, since Gaston needs that."""
        [source], path = (DATA / "benchmarks").glob(f"{name}.gspan*"), self.folder / f"{name}.gspan"
        with (
            (gzip.open if source.suffix == ".gz" else open)(source, "rb") as file,
            path.open("wb") as copy,
        ):
            shutil.copyfileobj(file, copy)
        return path

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def mine(self, path: Path, *options: object, repeats: int | None = None) -> Measured:
        command = [*FASDB, "mine", "--file", path, *options, "--output", self.output]
        return measure(
            *command, repeats=repeats or self.repeats, statuses=(0, 3), output=self.output
        )

    def race(self, runs: list[tuple[str, int]]) -> None:
        if self.gaston is None:
            sys.exit("The races need --gaston PATH.")
        print_header(
            "Data, count",
            "Patterns",
            "Gaston, s",
            "fasdb, s",
            "Ratio",
            "One thread / two",
            "Gaston, MB",
            "fasdb, MB",
        )
        ratios = []
        for name, count in runs:
            path, theirs = self.plain(name), self.folder / "gaston.out"
            peer = measure(self.gaston, count, path, theirs, repeats=self.repeats, output=theirs)
            alone = self.mine(path, "--min-count", count, "--jobs", 1)
            ours = self.mine(path, "--min-count", count, "--jobs", 2)
            found = _answer(self.output, b"t ")
            if found != _answer(theirs, b"# "):
                sys.exit(f"fasdb and Gaston disagree on {name} at {count}.")
            ratios.append(peer.seconds / ours.seconds)
            print_row(
                f"{name}, {count}",
                f"{sum(found.values()):,}",
                peer.seconds,
                ours.seconds,
                ratios[-1],
                alone.seconds / ours.seconds,
                round(peer.megabytes),
                round(ours.megabytes),
            )
        print(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.2f}")

    def long(self) -> None:
        self.race(LONG)

    def short(self) -> None:
        self.race(SHORT)

    def hard(self) -> None:
        header, twice = (
            "graph,source,target,source_label,target_label,probability\n",
            ["--min-count", 2],
        )

        def table(name: str, edges: list[str]) -> Path:
            return self.write(
                name, header + "".join(f"{g},{edge}\n" for g in "gh" for edge in edges)
            )

        similar = self.write(
            "similar.csv", "pattern_label,data_label,similarity\na,b,0.9\nb,a,0.9\n"
        )
        cases = {
            "hub of 40 equal leaves": [
                table("hub.csv", [f"hub,{n},h,a,1" for n in range(40)]),
                *twice,
            ],
            "14 equal parallel edges": [table("parallel.csv", ["0,1,a,b,1"] * 14), *twice],
            "9-clique, up to 8 edges": [
                table("clique.csv", [f"{a},{b},v,v,1" for a, b in combinations(range(9), 2)]),
                *twice,
                "--max-edges",
                8,
            ],
            "14 parallel edges of probability 0.5": [
                table("halves.csv", ["0,1,a,b,0.5"] * 14),
                "--min-support",
                1e-5,
            ],
            "hub of 40 similar leaves, up to 12 edges": [
                table("similar_hub.csv", [f"hub,{n},h,{'ab'[n % 2]},1" for n in range(40)]),
                *twice,
                "--max-edges",
                12,
                "--tau",
                0.2,
                "--vertex-substitutions",
                similar,
            ],
            "us_airlines, count 3, up to 3 edges": [
                DATA / "us_airlines",
                "--directed",
                "--min-count",
                3,
                "--max-edges",
                3,
            ],
            "DBLP_v1, count 20, --memory 2G": [
                self.plain("DBLP_v1"),
                "--min-count",
                20,
                "--memory",
                "2G",
            ],
            "yeast_uncertain, 0.5, up to 3 edges": [
                DATA / "yeast_uncertain",
                "--min-support",
                0.5,
                "--max-edges",
                3,
            ],
        }
        print_header("Case", "Patterns", "Complete", "Seconds", "MB")
        for name, arguments in cases.items():
            run = self.mine(*arguments, repeats=1)
            print_row(
                name,
                _pattern_count(run),
                "no" if run.status else "yes",
                run.seconds,
                round(run.megabytes),
            )

    def kinds(self) -> None:
        """The table and the first probabilities hardly change a support, or the embeddings."""
        import numpy as np

        import graphdb_fas as fasdb

        path, count = self.plain("NCI83"), ["--min-count", 120]
        # This makes the search approximate, with a label that is too poor a match to be frequent.
        rare = self.write("rare.csv", "pattern_label,data_label,similarity\nnone,3,0.01\n")
        graphs = fasdb.read_collection(path)
        fasdb.write_collection(graphs, self.folder / "certain")
        graphs.edges.probabilities[:] = 1 - 1e-14  # all the bookkeeping, but no union to work out
        fasdb.write_collection(graphs, self.folder / "uncertain")
        chances = np.random.default_rng(0).uniform(0.5, 1, len(graphs.edges))
        graphs.edges.probabilities[:] = chances
        fasdb.write_collection(graphs, self.folder / "unions")
        cases = {
            "exact": [self.folder / "certain", *count],
            "approximate": [path, *count, "--tau", 0.01, "--edge-substitutions", rare],
            "uncertain": [self.folder / "uncertain", *count],
            "uncertain, with unions": [self.folder / "unions", *count],
            "closed": [path, *count, "--closed"],
            "top 10,000 by support": [path, "--top", 10_000],
            "top 100 by gtest": [
                path,
                *count,
                "--top",
                100,
                "--score",
                "gtest",
                "--classes",
                DATA / "benchmarks/NCI83.classes.csv",
            ],
        }
        print_header("NCI83, count 120", "Patterns", "Search, s", "Ratio to exact", "MB")
        runs = {name: self.mine(*arguments) for name, arguments in cases.items()}
        for name, run in runs.items():
            seconds = _search_seconds(run)
            print_row(
                name,
                _pattern_count(run),
                seconds,
                seconds / _search_seconds(runs["exact"]),
                round(run.megabytes),
            )

    def scale(self) -> None:
        path = self.plain("NCI83")
        graphs = re.split(r"t # .*\n", path.read_text())[1:] * 10
        tenfold = self.write(
            "tenfold.gspan", "".join(f"t # {n}\n{text}" for n, text in enumerate(graphs))
        )
        once, ten = (self.mine(each, "--min-support", 0.04) for each in (path, tenfold))
        print_header("NCI83 at support 0.04", "Once", "Ten times the graphs", "Ratio")
        print_row("seconds", once.seconds, ten.seconds, ten.seconds / once.seconds)
        print_row("MB", round(once.megabytes), round(ten.megabytes), ten.megabytes / once.megabytes)

    def start(self) -> None:
        numba = measure(sys.executable, "-c", "import numba", repeats=10).seconds
        tiny = self.mine(
            SHARED / "cases/parallel_edges.gspan", "--min-count", 2, repeats=10
        ).seconds
        usage = measure(*FASDB, "--help", repeats=10).seconds
        print_header("Command", "Seconds", "Ratio to importing numba")
        print_row("`fasdb --help`", usage, usage / numba)
        print_row("mining a tiny file", tiny, tiny / numba)


def _answer(path: Path, count_line: bytes) -> dict[tuple[int, int, int], int]:
    """How many patterns there are with each count and number of vertices and edges."""
    tally: dict[tuple[int, int, int], int] = {}
    count = vertices = edges = 0
    with path.open("rb") as lines:
        for line in chain(lines, [count_line + b"0"]):
            if line.startswith(count_line):
                tally[count, vertices, edges] = tally.get((count, vertices, edges), 0) + 1
                count, vertices, edges = int(line.split()[-1]), 0, 0
            vertices, edges = vertices + (line[0] == ord("v")), edges + (line[0] == ord("e"))
    del tally[0, 0, 0]
    return tally


def _pattern_count(run: Measured) -> str:
    return re.findall(r"Found ([\d,]+) pattern", run.messages)[0]


def _search_seconds(run: Measured) -> float:
    return float(re.findall(r"graphs? \(([\d.]+) s\)", run.messages)[0])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--gaston", type=Path, help="Gaston's executable")
    parser.add_argument("--only", default="long,short,hard,kinds,scale,start")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest of so many runs counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder), arguments.gaston, arguments.repeats)
        for case in ("hub_blowup.gspan", "uncertain_triangle"):  # warms the kernels
            benchmark.mine(SHARED / "cases" / case, repeats=1)
        for part in arguments.only.split(","):
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
