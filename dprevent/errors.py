"""Every error that dprevent raises on purpose. Each message names the cause."""

import contextlib
from collections.abc import Iterator


class DpreventError(Exception):
    """The base of all errors. The command line prints the message and exits with 2."""


class OptionError(DpreventError):
    """An option is missing, malformed, or names something that the table lacks."""


class TableError(DpreventError):
    """The table cannot be read, or cannot be audited as it is."""


class LimitError(DpreventError):
    """The request is past a documented limit."""


class WriteError(DpreventError):
    """An output was refused or could not be written. What existed before is intact."""


class StoreError(DpreventError):
    """The release store is missing, or cannot be used."""


class RefusedError(DpreventError):
    """An agent may not have what was asked for. The ledger says so too."""

    def __init__(self, message: str, *, known: bool) -> None:
        super().__init__(message)
        self.known = known  # whether the agent is registered and not revoked


class EngineError(DpreventError):
    """A SQL statement failed."""

    def __init__(self, step: str, sql: str, cause: str) -> None:
        super().__init__(f"Step {step} failed: {cause}")
        self.step = step
        self.sql = sql
        self.cause = cause


@contextlib.contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Around the import of an optional package."""
    try:
        yield
    except ImportError as error:
        raise OptionError(
            f"This needs dprevent's extra '{name}': pip install '.[{name}]'."
        ) from error
