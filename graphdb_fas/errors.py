"""The errors that fasdb raises on purpose. Each message names the cause and the way out."""


class FasdbError(Exception):
    """Something that the user can put right. The command prints it without a traceback."""


class OptionError(FasdbError, ValueError):
    """An option is out of range, or contradicts another."""


class DataError(FasdbError, ValueError):
    """Graphs or tables are malformed, or do not fit the format that they are written in."""


class StoreError(FasdbError):
    """Neo4j cannot be reached, or refuses what was asked."""


class NameTakenError(StoreError):
    """A name is in use, or another command changed it first. Nothing was written to it."""


class ServerError(FasdbError):
    """The private Neo4j cannot be downloaded, started or stopped."""
