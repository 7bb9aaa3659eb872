"""Count short contexts over many columns, where rows are too unlike for the sweep to fold them.

The one-hot table is turned on its side, into a bitmap of rows for each item. A context's count is
then the bits that its items share, and one operation covers 63 rows.
"""

import itertools

from dprevent.engines.base import Engine, Relation
from dprevent.model import limits
from dprevent.model.layout import WORD_BITS, Layout

SLOTS = 32  # words in one row of a bitmap, which share the cost of its joins
LONGEST, FEWEST_COLUMNS = 4, 20  # where bitmaps were measured to beat the sweep


class Bitmaps:
    """Counts n and c by group bits, just as `sweep` does."""

    @staticmethod
    def suit(layout: Layout) -> bool:
        return (
            0 < layout.max_length <= LONGEST
            and len(layout.columns) >= FEWEST_COLUMNS
            and not any(column.free for column in layout.columns)
        )

    def __init__(self, engine: Engine, layout: Layout, rows: int) -> None:
        """No count of a profile may be over `rows`."""
        self._engine, self._layout, self._rows = engine, layout, rows
        items = engine.load(
            {"item": "integer", "place": "integer", "word": "integer", "item_bit": "bigint"},
            [
                (bit, place, bit // WORD_BITS, 1 << bit % WORD_BITS)
                for place, column in enumerate(layout.columns)
                for bit in range(column.first_bit, column.first_bit + len(column.items))
            ],
        )
        self._shared = {"words": layout.words, "items": items, "slots": SLOTS}

    def _table(self, template: str, **parameters: object) -> Relation:
        return self._engine.table(template, **self._shared, **parameters)

    def frequent(self, profiles: Relation, members: Relation) -> Relation:
        """The counts of every context that reaches the support in some group."""
        with self._engine.scope() as keep:
            turned, tallies, kept, contexts = self._turned(profiles), [], None, 0
            for length in range(1, self._layout.max_length + 1):
                candidates = self._table("counting/bitmap_contexts.grown", kept=kept, length=length)
                limits.check_contexts(candidates.rows / 10)
                counted = self._count(candidates, length, turned)
                kept = self._table(
                    "counting/bitmap_contexts.kept",
                    numbered=candidates,
                    counted=counted,
                    members=members,
                )
                limits.check_contexts(contexts := contexts + kept.rows)
                tallies.append(
                    self._table("counting/bitmap_counts.tally", kept=kept, counted=counted)
                )
                self._engine.drop(candidates, counted)
            keep.append(self._finished(profiles, tallies))
            return keep[0]

    def listed(self, contexts: Relation) -> Relation:
        """Known contexts, as `count` takes them."""
        return self._table(
            "counting/bitmap_contexts.listed", contexts=contexts, length=self._layout.max_length
        )

    def count(self, profiles: Relation, listed: Relation) -> Relation:
        with self._engine.scope() as keep:
            counted = self._count(listed, self._layout.max_length, self._turned(profiles))
            tally = self._table("counting/bitmap_counts.tally", kept=listed, counted=counted)
            keep.append(self._finished(profiles, [tally]))
            return keep[0]

    def _turned(self, profiles: Relation) -> tuple[Relation, Relation]:
        """The bitmaps, and their blocks."""
        columns = self._layout.columns
        bitmaps = self._table(
            "counting/bitmaps",
            profiles=profiles,
            column_masks=[
                [c.masks[word] for c in columns if word in c.masks] for word in self._layout.words
            ],
            powers=[2**digit for digit in range(self._rows.bit_length())],
            word_bits=WORD_BITS,
        )
        return bitmaps, self._table("counting/bitmap_counts.blocks", bitmaps=bitmaps)

    def _count(
        self, candidates: Relation, length: int, turned: tuple[Relation, Relation]
    ) -> Relation:
        parts = 4 if candidates.rows > 5000 else 1
        ends = [candidates.rows * part // parts for part in range(parts + 1)]
        return self._table(
            "counting/bitmap_counts.shared_rows",
            numbered=candidates,
            parts=list(itertools.pairwise(ends)),
            length=length,
            bitmaps=turned[0],
            blocks=turned[1],
        )

    def _finished(self, profiles: Relation, tallies: list[Relation]) -> Relation:
        return self._table(
            "counting/counts.finished", profiles=profiles, tallies=tallies, counts=("n", "c")
        )
