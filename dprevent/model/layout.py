"""The one-hot table: one bit for each item, in BIGINT words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from dprevent.model.columns import Match

WORD_BITS = 63


@dataclass(frozen=True)
class ItemColumn:
    """The items of one column, which hold consecutive bits of the one-hot table."""

    name: str
    items: tuple[Match, ...]
    first_bit: int
    free: bool = False  # whether it is exempt from the limit on a context's length

    @cached_property
    def words(self) -> dict[int, dict[int, Match]]:
        """For each word that the column touches, its items by their bit's value."""
        words: dict[int, dict[int, Match]] = {}
        for index, item in enumerate(self.items, self.first_bit):
            words.setdefault(index // WORD_BITS, {})[1 << index % WORD_BITS] = item
        return words

    @cached_property
    def masks(self) -> dict[int, int]:
        return {word: sum(bits) for word, bits in self.words.items()}


@dataclass(frozen=True)
class Labels:
    """The labels of one column's items in one word."""

    word: int
    mask: int
    by_bit: dict[int, str]


@dataclass(frozen=True)
class Layout:
    """The one-hot table: its columns, in the order of the sweep."""

    columns: tuple[ItemColumn, ...]
    max_length: int

    @cached_property
    def words(self) -> range:
        return range(1 + max((word for c in self.columns for word in c.words), default=0))

    def masks(self, columns: tuple[ItemColumn, ...]) -> list[int]:
        return [sum(column.masks.get(word, 0) for column in columns) for word in self.words]

    @cached_property
    def length_masks(self) -> list[int]:
        return self.masks(tuple(column for column in self.columns if not column.free))

    @cached_property
    def labels(self) -> list[Labels]:
        """What SQL needs to spell a set of items out, in the order of the columns' names."""
        return [
            Labels(word, column.masks[word], {bit: item.label for bit, item in items.items()})
            for column in self.by_name
            for word, items in column.words.items()
        ]

    def columns_named(self, name: str) -> list[str]:
        """The SQL columns that hold one set of items, such as context_0 and context_1."""
        return [f"{name}_{word}" for word in self.words]

    def bits_in(self, row: object, name: str) -> tuple[int, ...]:
        """Those columns of a fetched row."""
        return tuple(getattr(row, column) for column in self.columns_named(name))

    @cached_property
    def bits(self) -> dict[Match, tuple[int, int]]:
        """Each item's word, and its bit's value there."""
        return {
            item: (word, bit)
            for column in self.columns
            for word, items in column.words.items()
            for bit, item in items.items()
        }

    def items(self, words: Sequence[int]) -> list[Match]:
        """The items of a context."""
        return [
            item
            for column in self.by_name
            for word, items in column.words.items()
            for bit, item in items.items()
            if words[word] & bit
        ]

    def only_item(self, words: Sequence[int]) -> Match:
        """That of a context of one item."""
        return next(self._by_bit[place] for place in enumerate(words) if place[1])

    @cached_property
    def _by_bit(self) -> dict[tuple[int, int], Match]:
        return {place: item for item, place in self.bits.items()}

    def encode(self, holds: Callable[[Match], bool]) -> tuple[int, ...]:
        """The words with the bit of each item that `holds`."""
        return tuple(
            sum(
                bit
                for c in self.columns
                for bit, item in c.words.get(word, {}).items()
                if holds(item)
            )
            for word in self.words
        )

    @property
    def by_name(self) -> list[ItemColumn]:
        return sorted(self.columns, key=lambda column: (column.name.lower(), column.name))
