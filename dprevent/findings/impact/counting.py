"""The one scan that the impact table needs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.columns.expressions import filled
from dprevent.findings.audit import Counted
from dprevent.findings.impact.categories import Kind, Split
from dprevent.findings.impact.strata import Strata
from dprevent.findings.impact.tally import Tally
from dprevent.findings.impact.values import read_from, value_key
from dprevent.findings.standard import counts_taken_from

MOST_VALUES = 100  # of one column that are told apart; the rarer ones share a line


@dataclass(frozen=True)
class _Protected:
    """SQL for one protected column."""

    is_known: str
    value: str | None  # its key, if its values must be told apart


def count_kinds(
    audit: Counted, splits: Sequence[Split], strata: Strata | None
) -> dict[str | None, dict[Kind, Tally]]:
    """The counts of each kind of row, by the key of its stratum."""
    roles = audit.terms.roles
    columns = {split.place: split.column for split in splits}
    listed = {split.place: split.column for split in splits if split.lists_values}
    read = [*listed.values(), strata.column] if strata else listed.values()
    found = audit.engine.fetch(
        "findings/impact.count",
        rows=audit.rows,
        protected=[
            _Protected(filled(column), value_key(column) if place in listed else None)
            for place, column in columns.items()
        ],
        read_from=sorted({name for column in read for name in read_from(column)}),
        stratum=strata.key if strata else None,
        weighting=roles.weighting,
        counts=roles.counts,
        most=MOST_VALUES,
    )
    summed = counts_taken_from(roles.counts).values()
    counts: dict[str | None, dict[Kind, Tally]] = defaultdict(dict)
    for row in found:
        if row.n:
            kind = Kind(row.group_bits, tuple(getattr(row, f"value_{place}") for place in columns))
            counts[row.stratum][kind] = Tally(*(getattr(row, name) for name in summed))
    return counts
