"""Bands: cells such as `65-74` or `>74`, which stand for a range of numbers."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

_NUMBER = r"[$€£¥]?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:[.,]\d+)?|-?inf)(k\b)? ?%?"
_UNIT = r"(?: ?(?:years?|yrs?|months?|weeks?|days?|hours?)(?: old)?)?"
_END = _NUMBER + _UNIT
_BETWEEN = re.compile(
    rf"([\[(>]?) ?{_END} ?(?:-|\.\.|to|, ) ?(<|under |)? ?{_END} ?([\])]?){_UNIT}"
)
_INTERVAL = re.compile(rf"([\[(]){_END},()?{_END}([\])])")
_ONE_ENDED = [
    (">", re.compile(rf"(?:>|over|above|more than|greater than|older than) ?{_END}")),
    ("<", re.compile(rf"(?:<|under|below|less than|younger than) ?{_END}")),
    (">=", re.compile(rf"(?:>=|≥|at least) ?{_END}")),
    ("<=", re.compile(rf"(?:<=|≤|at most|up to) ?{_END}")),
    (">=", re.compile(rf"{_END} ?(?:\+|plus|(?:and|or|&) (?:over|older|above|more|up)){_UNIT}")),
    ("<=", re.compile(rf"{_END} (?:and|or|&) (?:under|younger|below|less|fewer){_UNIT}")),
]
_PHONE_OR_ZIP = re.compile(r"\d{3}-(?!\d*(?:00|99)$)\d{4}|\d{5}-\d{4}")


@dataclass(frozen=True)
class Band:
    text: str  # folded
    spellings: tuple[str, ...]
    low: float  # the lowest and highest numbers that it takes in
    high: float

    @property
    def shown(self) -> str:
        return self.spellings[0].strip()

    def is_cut_at(self, cut: float) -> bool:
        """Whether it has numbers both under `cut` and from `cut` up."""
        return self.low < cut <= self.high


def find_bands(
    spellings: Mapping[str, tuple[str, ...]], *, whole: bool, decimal_comma: bool
) -> tuple[Band, ...]:
    """The bands among a column's folded texts, lowest first.

    If the column's numbers are `whole`, `>74` starts at 75. One pair that runs backwards, or that
    is shaped like a phone number or ZIP+4, shows that the column's pairs are not ranges.
    """
    whole = whole and not any(re.search(r"%|\d[.,]\d\d?(?!\d)", text) for text in spellings)
    bands = []
    for text, own in spellings.items():
        if ends := _ends(text, whole=whole, decimal_comma=decimal_comma):
            if ends[0] > ends[1] or _PHONE_OR_ZIP.fullmatch(text):
                return ()
            bands.append(Band(text, own, *ends))
    return tuple(sorted(bands, key=lambda band: (band.low, band.high, band.text)))


def _ends(text: str, *, whole: bool, decimal_comma: bool) -> tuple[float, float] | None:
    def end(digits: str, thousands: str | None, inwards: int) -> float:
        """`inwards` is 1 or -1 where the end itself is not in the band, and else 0."""
        grouped = not decimal_comma and re.search(r",\d{3}(?!\d)", digits)
        number = float(digits.replace(",", "" if grouped else ".")) * (1000 if thousands else 1)
        if whole or not inwards:
            return number + inwards
        return math.nextafter(number, inwards * math.inf)

    if found := _BETWEEN.fullmatch(text) or _INTERVAL.fullmatch(text):
        opening, low, low_k, under, high, high_k, closing = found.groups()
        if high_k and not low_k and end(low, high_k, 0) < end(high, high_k, 0):
            low_k = high_k  # as in 25-50k
        return (
            end(low, low_k, 1 if opening in ("(", ">") else 0),
            end(high, high_k, -1 if under or closing == ")" else 0),
        )
    for operator, pattern in _ONE_ENDED:
        if found := pattern.fullmatch(text):
            number = end(found[1], found[2], {">": 1, "<": -1}.get(operator, 0))
            return (number, math.inf) if ">" in operator else (-math.inf, number)
    return None
