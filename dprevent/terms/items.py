"""Turn the context columns into items, and give each item its bit."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from dprevent.columns.bins import Bins, find_bins
from dprevent.columns.formats import is_serial
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Row
from dprevent.errors import LimitError, flag
from dprevent.model import limits
from dprevent.model.columns import DATE_FORMATS, Match
from dprevent.model.layout import ItemColumn, Layout
from dprevent.model.terms import Group, Reading
from dprevent.terms.groups import load_members

_MOST_SUBSETS = 32_768
_REASON = re.compile(
    "(den(y|ial)|declin|reject|refus|adverse).*reason|reason.*(den|declin|reject|refus)", re.I
)


@dataclass(frozen=True)
class Items:
    """The items of one column, each with the share of rows that it holds."""

    name: str
    shares: Mapping[Match, float]

    @property
    def entropy(self) -> float:
        shares = [*self.shares.values(), 1 - sum(self.shares.values())]
        return round(-sum(share * math.log(share) for share in shares if share > 0), 6)


def find_items(
    profiler: ColumnProfiler,
    groups: Sequence[Group],
    asked: Mapping[str, str],
    *,
    kept: Collection[str],
    restating: Collection[str] = (),
) -> tuple[list[Items], list[Reading]]:
    """The items that reach the support in some group, and how each profiled column was read.

    A column that is an outcome, or is `restating` a protected one, has none unless it is `kept`.
    """
    dropped, least_support = {}, min(group.floor for group in groups)
    for name, shape in profiler.shapes.items():
        if role := _unusable(profiler, name, least_support, binned=name in asked):
            dropped[name] = role
        elif name in restating and name not in kept:
            dropped[name] = "restatement"
        elif name not in kept and filled_in_afterwards(name, shape):
            dropped[name] = "outcome"
    profiler.forget(dropped)
    readings = [
        Reading(name, role, missing=profiler.shapes[name].missing_n)
        for name, role in dropped.items()
    ]
    if not profiler.columns:
        return [], readings

    bins = find_bins(profiler, asked)
    found = profiler.engine.fetch(
        "terms/frequent_values",
        read_values=profiler.read_values,
        members=load_members(profiler.engine, profiler.values, groups),
        binned=[binned.column.field.position for binned in bins.values()],
        most=10 * limits.ITEMS,
    )
    values = profiler.gather(found)
    if len(found) == 10 * limits.ITEMS or sum(map(len, values.values())) > limits.ITEMS:
        widest = max(values, key=lambda name: len(values[name]))
        raise LimitError(
            f"More than {limits.ITEMS:,} values are common enough to be contexts, which is the "
            f"limit. Raise "
            + flag("min_support")
            + ", or use "
            + flag("ignore")
            + f" on a column such as '{widest}'."
        )
    columns = []
    for name, shape in ((name, profiler.shapes[name]) for name in profiler.columns):
        if name not in bins and [value.rows for value in values[name]] == [shape.n]:
            readings.append(Reading(name, "constant"))
            continue
        own = [value for value in values[name] if not (name in bins and bins[name].takes(value))]
        shares = {value.match(name): value.rows / shape.n for value in own}
        if name in bins:
            ranges = bins[name].matches()
            shares |= dict.fromkeys(ranges, (1 - shape.missing_n / shape.n) / len(ranges))
        columns.append(Items(name, shares))
        readings.append(_context_reading(profiler, name, bins.get(name)))
    return columns, readings


def _unusable(profiler: ColumnProfiler, name: str, least_support: int, *, binned: bool) -> str:
    shape, column = profiler.shapes[name], profiler.columns[name]
    if not shape.spellings or shape.top == shape.n:
        return "constant"
    ranged = column.format and name not in profiler.codes
    scattered = 2 * shape.spellings > shape.records and shape.top < least_support and not ranged
    return "identifier" if not binned and (scattered or is_serial(column.field, shape)) else ""


def filled_in_afterwards(name: str, shape: Row) -> bool:
    """Whether the column's being missing follows the decision, far beyond chance.

    A cleaned table should be read the same way. Granting leaves a column that is filled, or missing,
    for hardly any adverse row as it was, and one that is named like a reason is recognized even
    after many grants. A few blanks are no evidence, whichever decisions they have.
    """
    rate, filled = shape.c / shape.n, shape.n - shape.missing_n
    filled_adverse = shape.c - shape.missing_c
    hardly_any = [(filled_adverse, filled * rate), (filled - filled_adverse, filled * (1 - rate))]
    # An export may write NA where a value cannot apply, and leave it blank where there was none.
    for rows, adverse in ((shape.missing_n, shape.missing_c), (shape.blank_n, shape.blank_c)):
        if 5 * rows >= shape.n or 2 * rows >= shape.n - shape.c:
            hardly_any.append((adverse, rows * rate))
    if any(expected >= 10 and found <= expected / 20 for found, expected in hardly_any):
        return True
    leans = filled_adverse * shape.missing_n > 2 * shape.missing_c * filled
    return bool(leans and _REASON.search(name))


def gives_decision_away(shape: Row) -> bool:
    telling = 50 * shape.mispredicted <= min(shape.c, shape.n - shape.c)
    return bool(telling and 10 * shape.spellings <= shape.records)


def _context_reading(profiler: ColumnProfiler, name: str, bins: Bins | None) -> Reading:
    shape, column = profiler.shapes[name], profiler.columns[name]
    if column.format in DATE_FORMATS:
        kind = "date"
    elif not bins and shape.as_plain and (name in profiler.codes or shape.leading_zeros):
        kind = "code"
    else:
        kind = "number" if column.format and 2 * shape.as_point >= shape.known else "category"
    return Reading(
        name,
        "context",
        "number" if bins and kind == "category" else kind,
        cuts=bins.spelled if bins else (),
        gives_decision_away=gives_decision_away(shape),
        missing=shape.missing_n,
        markers=column.shown_markers,
    )


def default_length(columns: int) -> int:
    """The longest context at which the columns have few enough subsets."""
    subsets = 0
    for length in range(columns + 1):
        subsets += math.comb(columns, length)
        if subsets > _MOST_SUBSETS:
            return length - 1
    return columns


def lay_out(columns: Sequence[Items], length: int, free: Sequence[str] = ()) -> Layout:
    """Highest entropy first: clearing such a column folds most rows together.

    `free` columns do not count towards the length. Where that is limited they must come first, since
    a context leaves the sweep once it is full.
    """
    first = free if length < sum(column.name not in free for column in columns) else ()
    laid, bit = [], 0
    for column in sorted(columns, key=lambda c: (c.name not in first, -c.entropy, c.name)):
        if column.shares:
            laid.append(ItemColumn(column.name, tuple(column.shares), bit, column.name in free))
            bit += len(column.shares)
    return Layout(tuple(laid), length)


def estimate_contexts(columns: Sequence[Items], share: float, max_length: int) -> float:
    """How many contexts would hold this share of the rows, if the columns were independent."""
    steps = 48
    unit = -math.log(min(share, 0.999)) / steps
    ways = [[1.0] + [0.0] * steps] + [[0.0] * (steps + 1) for _ in range(min(max_length, 24))]
    for column in columns:
        costs: dict[int, int] = {}
        for held in column.shares.values():
            cost = math.ceil(-math.log(min(max(held, 1e-18), 1)) / unit)
            costs[cost] = costs.get(cost, 0) + 1
        for length in range(len(ways) - 1, 0, -1):
            shorter, longer = ways[length - 1], ways[length]
            if any(shorter):
                for cost, items in costs.items():
                    for spent in range(steps + 1 - cost):
                        longer[spent + cost] += items * shorter[spent]
    return sum(map(sum, ways))
