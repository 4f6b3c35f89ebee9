"""Timing a whole process, for the benchmarks that race one against another."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"
FASDB = [sys.executable, "-m", "graphdb_fas.cli"]


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    messages: str


def measure(
    *command: object, repeats: int = 1, statuses: tuple[int, ...] = (0,), output: Path | None = None
) -> Measured:
    """The fastest of some runs, with its peak resident memory. Each starts without `output`."""
    return min(_once(list(map(str, command)), statuses, output) for _ in range(repeats))


def _once(command: list[str], statuses: tuple[int, ...], output: Path | None) -> Measured:
    if output:
        output.unlink(missing_ok=True)
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = (
            time.perf_counter() - started,
            os.waitstatus_to_exitcode(status),
        )
        log.seek(0)
        messages = log.read()
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}:\n{messages}")
    return Measured(seconds, usage.ru_maxrss / 1024, process.returncode, messages)


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
