"""Every error that dprevent raises on purpose. Each message names the cause."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Option:
    """An option that a message names."""

    name: str  # its Python keyword, or "o" where the message says -o for --output
    as_keyword: bool = False

    @property
    def keyword(self) -> str:
        return "output" if self.name == "o" else self.name

    def __str__(self) -> str:
        if self.as_keyword:
            return self.keyword
        return ("--" if len(self.name) > 1 else "-") + self.name.replace("_", "-")


class Message(str):
    """The text of an error or a note, which keeps the options that it names apart from its words.

    Build one with `flag` and `+`: `flag("min_support") + f": '{value}' is too low."`. It reads as
    on the command line, and `naming` spells the options another way. An f-string around it gives
    plain text.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *pieces: str | Option) -> "Message":
        message = super().__new__(cls, "".join(map(str, pieces)))
        message.parts = tuple(
            part
            for piece in pieces
            for part in (piece.parts if isinstance(piece, Message) else [piece])
        )
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(part.keyword for part in self.parts if isinstance(part, Option))

    def naming(self, spell: Callable[[Option], str | Option]) -> "Message":
        """With each option as `spell` gives it, and all other text as it is."""
        return Message(*(spell(part) if isinstance(part, Option) else part for part in self.parts))

    def with_keywords(self) -> "Message":
        """As a Python caller reads it."""
        return self.naming(lambda option: replace(option, as_keyword=True))


def flag(option: str) -> Message:
    """An option's keyword as part of a message: `min_support` reads `--min-support`."""
    return Message(Option(option))


class DpreventError(Exception):
    """The base of all errors. The command line prints the message and exits with 2."""

    @property
    def message(self) -> Message:
        return Message(*self.args)

    @property
    def options(self) -> tuple[str, ...]:
        """The keywords of the options that the message names."""
        return self.message.options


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
