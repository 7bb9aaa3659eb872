"""Every error that dprevent raises on purpose. Each message names the cause."""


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


class EngineError(DpreventError):
    """A SQL statement failed."""

    def __init__(self, step: str, sql: str, cause: str) -> None:
        super().__init__(f"Step {step} failed: {cause}")
        self.step = step
        self.sql = sql
        self.cause = cause
