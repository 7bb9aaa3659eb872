"""The counts of sensitive values that guide the cuts, and what l and t ask of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.engines.base import Engine, Relation
from dprevent.model.privacy import Requirement
from dprevent.privacy.domains import Domain

COUNTERS = 24  # the most counts that a profile carries for one sensitive column


@dataclass(frozen=True)
class SensitiveCheck:
    """What sql/privacy/cuts.sql asks of one column's counts. A zero asks for nothing."""

    position: int
    filled: Sequence[str]  # the counts, without that of the empty value
    filled_rows: float  # the fewest rows that have any value
    other_values: float  # those that each class needs beside the commonest
    distinct: float
    frequency: float
    entropy: float
    recursive: float
    c: float
    t: float
    table_shares: Sequence[tuple[Sequence[str], float]]  # some counts, and their share of all rows
    distance_divisor: int


@dataclass(frozen=True)
class SensitiveCounts:
    """One sensitive column's counters: one for each value, where the values are few."""

    domain: Domain
    counters: Relation  # which counter each code goes to
    by_range: bool  # whether they follow the order of its numbers
    totals: Sequence[int]  # of the whole table. The empty value is counted in the first

    @classmethod
    def of(cls, engine: Engine, domain: Domain, strictest: Requirement) -> "SensitiveCounts":
        by_range, first = bool(domain.numbers and strictest.t), int(domain.has_empty)
        counters = engine.view(
            "privacy/profiles.counters",
            domain=domain,
            by_range=by_range,
            first=first,
            counters=max(min(COUNTERS, domain.value_count) - first, 1),
            filled_values=max(domain.value_count - first, 1),
        )
        totals = engine.numbers("privacy/profiles.counter_totals", counters=counters)
        return cls(domain, counters, by_range, [total for (total,) in totals])

    @property
    def position(self) -> int:
        return self.domain.position

    @property
    def shared(self) -> bool:
        """Whether some counter holds several values."""
        return self.domain.value_count > COUNTERS

    @property
    def names(self) -> list[str]:
        return [f"sensitive_{self.position}_count_{n}" for n in range(len(self.totals))]

    def check(self, need: Requirement) -> SensitiveCheck:
        """Shared counters show less diversity than there is, so little is asked of them.

        The partition then confirms each cut on the values themselves.
        """
        names, totals, rows = self.names, self.totals, sum(self.totals)
        most, other_values = need.values, max(need.values - 1.0, 0)
        if self.shared:
            most, other_values = (1, 0) if self.by_range else (3, other_values)
        if self.by_range:
            shares = [(names[:n], sum(totals[:n]) / rows) for n in range(1, len(names))]
            divisor = len(names) if self.shared else len(names) - 1
        else:
            shares = [([name], total / rows) for name, total in zip(names, totals, strict=True)]
            divisor = 2
        return SensitiveCheck(
            self.position,
            filled=names[1:] if self.domain.has_empty else names,
            filled_rows=need.values if self.shared else 0,
            other_values=other_values,
            distinct=min(need.values, most),
            frequency=min(need.frequency, most) if need.frequency > 1 else 0,
            entropy=min(need.entropy, most) if need.entropy > 1 else 0,
            recursive=min(need.recursive, most),
            c=need.c,
            t=need.t,
            table_shares=shares,
            distance_divisor=divisor,
        )
