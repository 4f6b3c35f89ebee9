"""The commands for the private Neo4j."""

from graphdb_fas.connection import Connection
from graphdb_fas.progress_display import say

from .parameters import new_app
from .printing import print_facts

app = new_app("Start, stop or inspect the private Neo4j.")


@app.command()
def start() -> None:
    """Start the private Neo4j. Other commands do so when they need it."""
    from graphdb_fas import server

    server.start()
    status()


@app.command()
def stop() -> None:
    """Stop the private Neo4j. Its data stays."""
    from graphdb_fas import server

    say("Stopped the private Neo4j." if server.stop() else "The private Neo4j is not running.")


@app.command()
def status() -> None:
    """Say whether the private Neo4j runs, what is wrong, and where its files are."""
    from graphdb_fas import server

    state = server.status()
    problem, _, advice = (state.problem or "").partition("\n")
    print_facts(
        {
            "status": "running" if state.running else "stopped",
            "problem": problem,
            "advice": advice,
            "uri": state.uri,
            "user": "neo4j" if state.running else None,
            "password in": state.password_file if state.running else None,
            "browser": state.browser_url,
            "process": state.pid,
            "folder": state.folder,
            "log": state.log_file,
        }
    )
    if Connection.from_environment():
        say("NEO4J_URI is set, so other commands use that server and not this one.")
