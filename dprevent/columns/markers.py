"""Find a column's markers: the words and numeric codes that stand for an unknown value."""

import contextlib
import itertools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from dprevent.engines.base import Row
from dprevent.errors import OptionError, flag
from dprevent.model.columns import Column, Markers
from dprevent.model.conditions import Condition, parse_condition
from dprevent.model.settings import Formats
from dprevent.text import fold, listed, marks_missing, show_number

OUTERMOST = 16  # how many of a column's lowest and highest numbers are looked at
_MOST_CODES = 6  # at each end
_CODE = re.compile(r"-[1-9]|-?(?:9+[5-9]|9{2,}[.]9+|77|88|([1-9])\1{2,})")


@dataclass(frozen=True)
class MarkerOptions:
    """What the options say about the markers of one column."""

    by_words: bool  # whether it is a decision, protected or sensitive column
    missing: tuple[str, ...]
    not_missing: tuple[str, ...]
    named: tuple[str, ...]  # the values that conditions name

    @classmethod
    def about(cls, name: str, settings: Formats, names: Sequence[str]) -> "MarkerOptions":
        def values(texts: Iterable[str]) -> tuple[str, ...]:
            own = _conditions_on(name, texts, names)
            return tuple(c.value for c in own if c.operator in ("=", "!="))

        return cls(
            bool(_conditions_on(name, settings.with_word_markers, names)),
            values(settings.missing),
            values(settings.not_missing),
            values(settings.conditions),
        )


def _conditions_on(name: str, texts: Iterable[str], names: Sequence[str]) -> list[Condition]:
    """Options also serve backgrounds and releases, which may lack some of their columns."""
    conditions = []
    for text in texts:
        with contextlib.suppress(OptionError):
            conditions.append(parse_condition(text, names, ""))
    return [condition for condition in conditions if condition.column == name]


def check_marker_options(settings: Formats, names: Sequence[str]) -> None:
    for option, texts in (("missing", settings.missing), ("not_missing", settings.not_missing)):
        for text in texts:
            condition = parse_condition(text, names, flag(option))
            if condition.operator != "=" or not condition.value:
                raise OptionError(
                    flag(option) + f": write '{text}' as COLUMN=VALUE, as in age=999."
                )


def looks_like_code(number: float | None) -> bool:
    return number is not None and _CODE.fullmatch(show_number(number)) is not None


def find_markers(
    column: Column, options: MarkerOptions, odd: Sequence[Row], earlier: Markers
) -> Markers:
    """`odd` is from odd_values.sql. `earlier` are the column's markers in another reading of it."""

    def numbers_of(texts: Iterable[str]) -> set[float]:
        typed = (column.number_of(text) for text in texts if column.format)
        return {number for number in typed if number is not None}

    rows = {row.number: row.n for row in odd if row.number is not None}
    numbers = {*earlier.numbers, *numbers_of(options.missing)}
    if not column.is_date:
        ends = [end for band in column.bands for end in (band.low, band.high) if abs(end) < 1e300]
        numbers |= far_codes({x: n for x, n in rows.items() if x not in numbers}, ends)
    numbers -= numbers_of(options.not_missing)

    found = {row.folded for row in odd if row.folded}
    spared = {fold(text) for text in options.not_missing + options.named}
    if "+" in found:
        spared.add("-")
    words = {*earlier.words, *(fold(text) for text in options.missing if not numbers_of([text]))}
    by_words = options.by_words or earlier.by_words
    if by_words:
        words |= set(filter(marks_missing, found))
    if not column.format:
        words, numbers = words | set(map(show_number, numbers)), set()
    words -= spared
    return Markers(
        words=tuple(sorted(words)),
        spellings=tuple(sorted(row.raw for row in odd if row.folded in words)),
        numbers=tuple(sorted(numbers)),
        named=tuple(sorted(numbers & numbers_of(options.named))),
        by_words=by_words,
        spared=tuple(sorted(filter(marks_missing, spared))),
    )


def far_codes(rows: Mapping[float, int], band_ends: Collection[float] = ()) -> set[float]:
    """Those of a column's outermost numbers that look like codes and lie far outside the rest."""
    numbers = sorted({*rows, *band_ends})
    negative = _negative_codes(numbers, rows)
    numbers = [x for x in numbers if x not in negative]
    # One end's codes would widen the spread that the other end is judged by.
    high = _high_codes([x for x in numbers if x > -99 or not looks_like_code(x)])
    low = _high_codes([-x for x in reversed(numbers) if x not in high])
    return negative | high | {-x for x in low}


def _high_codes(numbers: Sequence[float]) -> set[float]:
    """A long tail thins out step by step, and a top-code is near it. A code stands far off."""
    codes: set[float] = set()
    for count in range(1, min(_MOST_CODES, len(numbers) - 2) + 1):
        rest, code = numbers[:-count], numbers[-count]
        if code < 0 or not looks_like_code(code):
            break
        gap, spread = code - rest[-1], rest[-1] - rest[0]
        step = max(b - a for a, b in itertools.pairwise(rest[-8:]))
        ends_sharply = gap > spread and gap > 20 * step and numbers[-1] > 90
        if code > 2 * rest[-1] and (gap > 8 * spread or ends_sharply):
            codes = set(numbers[-count:])
    return codes


def _negative_codes(numbers: Sequence[float], rows: Mapping[float, int]) -> set[float]:
    """The negative numbers, if all look like codes and they do not run on into the rest."""
    negative = [x for x in numbers if x < 0]
    rest = numbers[len(negative) :]
    if not 0 < len(negative) <= _MOST_CODES or len(rest) < 2:
        return set()
    lowest = negative[0]
    hole = max(b - a for a, b in itertools.pairwise([*negative, rest[0]]))
    usual = all(map(looks_like_code, negative)) and (lowest == -1 or lowest <= -7)
    no_stray = rest[0] > 0 or rows.get(lowest, 0) >= 3
    mirrored = lowest == -rest[-1]  # as in a scale from -9 to 9
    return set(negative) if usual and hole >= 4 and no_stray and not mirrored else set()


def marker_notes(columns: Iterable[Column]) -> list[str]:
    marked = [f"{listed(c.shown_markers)} in '{c.field.name}'" for c in columns if c.shown_markers]
    if not marked:
        return []
    return [
        f"Read as unknown: {'; '.join(marked)}. Use "
        + flag("not_missing")
        + " for any that is a real value."
    ]


def count_markers(shape: Row, markers: Markers, odd: Sequence[Row]) -> None:
    """Correct a shape's counts of missing values, which took only the usual words for them."""
    for row in odd:
        usual = bool(row.folded) and marks_missing(row.folded)
        missing = markers.hides(row.folded, row.number) or (
            usual and row.folded not in markers.spared
        )
        change = missing - usual
        shape.missing_n += change * row.n
        shape.missing_c += change * row.c
        if row.folded:
            shape.known -= change
