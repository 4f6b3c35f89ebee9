"""What becomes of a record that cannot be read: an error, or with --skip-bad a warning."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from graphdb_fas.errors import DataError

logger = logging.getLogger(__name__)

NAMED_IN_WARNINGS = 5

_ADVICE = "\nTo leave out such records, give --skip-bad."


class BadRecords:
    """Use it in a `with` statement, whose end says how many records were left out."""

    def __init__(self, skip: bool) -> None:
        self.skip = skip
        self._count = 0

    def __enter__(self) -> "BadRecords":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._count:
            named = f", of which {NAMED_IN_WARNINGS} are named above"
            logger.warning(
                f"Skipped {self._count:,} bad record{'s' * (self._count > 1)}"
                f"{named * (self._count > NAMED_IN_WARNINGS)}."
            )

    def add(self, fault: str) -> None:
        if not self.skip:
            raise DataError(fault.removesuffix(_ADVICE) + _ADVICE) from None
        self._count += 1
        if self._count <= NAMED_IN_WARNINGS:
            logger.warning(f"Skipping {fault}")

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Around the reading of one record."""
        try:
            yield
        except DataError as error:
            self.add(str(error))
