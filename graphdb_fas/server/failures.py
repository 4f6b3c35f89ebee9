"""The one line that matters, from a chain of exceptions or from Java's output."""

import re
from pathlib import Path

from graphdb_fas.server.layout import text_of


def root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    last_line = str(error).strip().rpartition("\n")[2]
    last_line = re.sub(r"[^\s'/]+@", "", last_line)  # a mirror's address may hold a password
    return last_line.strip(" .").removeprefix("Caused by: ") or type(error).__name__


def explanation(event: str, log: Path) -> str:
    complaint = _complaint_in(text_of(log))
    about_memory = re.search(r"(?i)memory|heap|\bGC\b", complaint)
    advice = "FASDB_HEAP and FASDB_PAGE_CACHE set its memory. " if about_memory else ""
    return f"{event}: {complaint}.\n{advice}See {log}"


def _complaint_in(output: str) -> str:
    """The innermost cause, else Neo4j's last error, else what Java itself said."""
    causes = re.findall(r"(?m)^Caused by: (?:[\w.$]+: )?(.+)", output)
    errors = re.findall(r"(?m)^\S+ \S+ ERROR (?!Client triggered)(.+)", output)
    unlogged = re.findall(r"(?m)^(?!\d{4}-|\s|WARNING|Error occurred during init)(.+)", output)
    complaints: list[str] = causes[-1:] or errors[-1:] or unlogged
    return complaints[0].strip(" .") if complaints else "it left no message, as when it is killed"
