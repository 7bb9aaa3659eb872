"""The form in which a result is told, which the terminal and HTML each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass

FAILS = "FAIL"  # a cell that a page makes stand out


@dataclass(frozen=True)
class Rows:
    """Rows of a table that belong together."""

    heading: str
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    blocks: Sequence[Rows]


@dataclass(frozen=True)
class Section:
    """Its parts are shown in this order."""

    heading: str
    intro: str = ""
    items: Sequence[str] = ()
    numbered: bool = False
    table: Table | None = None
    closing: str = ""

    def __bool__(self) -> bool:
        return bool(self.intro or self.items or self.table or self.closing)


@dataclass(frozen=True)
class Story:
    headline: str
    opening: Sequence[str]  # paragraphs that nobody should miss
    sections: Sequence[Section]

    @classmethod
    def of(cls, headline: str, opening: Sequence[str], sections: Sequence[Section]) -> "Story":
        """Without the parts that have nothing to say."""
        return cls(headline, list(filter(None, opening)), list(filter(None, sections)))
