import pytest


@pytest.fixture
def command(fasdb):
    """Runs a line, and returns its messages."""

    def call(line, *more, status=0):
        return " ".join(fasdb(*line.split(), *more, status=status).err.split())

    return call
