"""Cut numbers and dates into bins: the user's, or exact quartiles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dprevent.columns.formats import FEW
from dprevent.columns.matching import refuse_cut
from dprevent.columns.profiler import ColumnProfiler, Value
from dprevent.errors import OptionError, flag
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.options.parsing import texts
from dprevent.text import fold


@dataclass(frozen=True)
class Bins:
    column: Column
    cuts: tuple[float, ...]  # each is the lowest value of a bin
    apart: tuple[float, ...]  # values that are items of their own

    def matches(self) -> list[Match]:
        ranges: list[list[tuple[str, float]]] = [[("=", value)] for value in self.apart]
        for low, high in zip((None, *self.cuts), (*self.cuts, None), strict=True):
            bounds = [(o, x) for o, x in ((">=", low), ("<", high)) if x is not None]
            inside = Match("", "", bounds=tuple(bounds)).holds
            ranges.append(bounds + [("!=", x) for x in self.apart if not bounds or inside(None, x)])
        name, show = self.column.field.name, self.column.show
        return [
            Match(name, " & ".join(f"{name}{o}{show(x)}" for o, x in bounds), bounds=tuple(bounds))
            for bounds in ranges
            if bounds
        ]

    def takes(self, value: Value) -> bool:
        """Whether a value is in one of the bins. Words and markers are not."""
        return any(self.column.holds(match, value.text, value.number) for match in self.matches())

    @property
    def spelled(self) -> tuple[str, ...]:
        """As the option `bins` takes them."""
        show = self.column.show
        return (*map(show, self.cuts), *(f"={show(value)}" for value in self.apart))


def asked_bins(settings: Settings, names: Sequence[str]) -> dict[str, str]:
    """The cut points that the user typed, by column."""
    asked: dict[str, str] = {}
    for text in settings.bins:
        condition = parse_condition(text, names, flag("bins"))
        if condition.operator != "=" or not condition.value:
            raise OptionError(
                flag("bins") + f": write '{text}' as COLUMN=A,B,C, as in age=25,40,60."
            )
        asked[condition.column] = ",".join([*texts(asked.get(condition.column)), condition.value])
    codes = set(map(fold, settings.categorical))
    return {name: cuts for name, cuts in asked.items() if fold(name) not in codes}


def find_bins(profiler: ColumnProfiler, asked: Mapping[str, str]) -> dict[str, Bins]:
    """Bins for each profiled column that was given some, or that has many numbers."""
    bins = {
        n: parse_bins(profiler.columns[n], text)
        for n, text in asked.items()
        if n in profiler.columns
    }
    many = {
        column.field.position: column
        for name, column in profiler.columns.items()
        if column.format
        and profiler.shapes[name].known > FEW
        and name not in bins
        and name not in profiler.codes
    }
    if many:
        points = profiler.engine.fetch(
            "columns/quartiles", read_values=profiler.read_values, places=list(many)
        )
        for place, column in many.items():
            own = sorted(
                (p.number, p.dominant) for p in points if p.place == place and p.numbers > FEW
            )
            if own:
                cuts = tuple(number for number, dominant in own if not dominant)
                apart = tuple(number for number, dominant in own if dominant)
                if column.bands:
                    cuts, apart = _between_bands(column, cuts), ()
                if cuts or apart:
                    bins[column.field.name] = Bins(column, cuts, apart)
    return bins


def _between_bands(column: Column, quartiles: Sequence[float]) -> tuple[float, ...]:
    """The quartiles that cut no band. Where bands are few, each also starts or ends a bin."""
    cuts = set(quartiles)
    if len(column.bands) <= FEW:
        ends = [end for band in column.bands for end in (band.low, band.high) if math.isfinite(end)]
        cuts |= {float(math.ceil(band.low)) for band in column.bands if band.low in ends}
        cuts |= {float(math.floor(b.high) + 1) for b in column.bands[:-1] if b.high in ends}
    return tuple(sorted(x for x in cuts if not any(band.is_cut_at(x) for band in column.bands)))


def parse_bins(column: Column, text: str) -> Bins:
    name = column.field.name
    if not column.format:
        raise OptionError(flag("bins") + f": column '{name}' holds no numbers or dates.")
    points: dict[bool, set[float]] = {False: set(), True: set()}
    for part in map(str.strip, text.split(",")):
        number = column.number_of(part.removeprefix("="))
        if number is None:
            raise OptionError(
                flag("bins") + f": '{part}' is not a {column.kind_of_number} for '{name}'."
            )
        if not part.startswith("="):
            refuse_cut(column, number, flag("bins") + f": {column.show(number)}")
            points[False].add(number)
        elif number not in column.markers.numbers:
            points[True].add(number)
    return Bins(column, tuple(sorted(points[False])), tuple(sorted(points[True])))
