"""One family's counts in the whole table or in one stratum, and whom each category is compared with."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from dprevent.findings.impact.categories import Category, Family, Kind
from dprevent.findings.impact.exact import fisher_p
from dprevent.findings.impact.rule import SMALL_SHARE, judge
from dprevent.findings.impact.tally import Tally, impact_ratio, shortfall, z_score
from dprevent.results.impact import ImpactLine, Role


class Comparison:
    def __init__(
        self,
        family: Family,
        categories: Mapping[Kind, Category | None],
        counts: Mapping[Kind, Tally],
    ) -> None:
        self.family = family
        self.tallies: dict[Category, Tally] = defaultdict(Tally)
        self.unknown = Tally()
        self._unbarred: dict[Category | None, Tally] = defaultdict(Tally)
        for kind, tally in counts.items():
            if category := categories[kind]:
                self.tallies[category] += tally
            else:
                self.unknown += tally
            if not kind.group_bits & family.barring:
                self._unbarred[category] += tally
        self._all_unbarred = sum(self._unbarred.values(), Tally())
        self._least_rows = math.ceil(SMALL_SHARE * sum(tally.rows for tally in counts.values()))
        self._candidates = [
            category
            for category, tally in self.tallies.items()
            if family.goes_by_highest
            and category.may_be_highest
            and tally.weight
            and not self.is_small(tally)
        ]
        self.highest = min(self._candidates, key=self._standing, default=None)

    def _standing(self, category: Category) -> tuple[float, int, str]:
        tally = self.tallies[category]
        return -tally.rate, -tally.rows, category.label

    def is_small(self, tally: Tally) -> bool:
        return tally.rows < self._least_rows

    def tally(self, category: Category) -> Tally:
        return self.tallies.get(category, Tally())

    def control(self, category: Category) -> Tally:
        return self._all_unbarred - self._unbarred.get(category, Tally())

    @property
    def pairs(self) -> int:
        """How many pairs could have been compared, had the decisions fallen otherwise."""
        groups = [c for c, tally in self.tallies.items() if c.is_protected and tally.weight]
        if not self._candidates:
            return sum(1 for group in groups if self.control(group).weight)
        both = sum(category.is_protected for category in self._candidates)
        return len(groups) * len(self._candidates) - both - math.comb(both, 2)

    @property
    def pooled_pairs(self) -> int:
        """Pooling also compares the highest group with its control rows, and any could be highest."""
        if len(self.tallies) <= 2:
            return self.pairs
        return self.pairs + sum(category.is_protected for category in self._candidates)

    def line(self, category: Category, threshold: Fraction, level: float) -> ImpactLine:
        own = self.tally(category)
        role: Role = "reference" if category.is_reference else "other"
        if category.is_protected:
            role = "protected"
        if self.highest:
            name, other = self.highest.label, self.tally(self.highest)
        else:
            name, other = self.family.control, self.control(category)
        is_itself = category == self.highest or (not self.highest and category.label == name)
        if is_itself:
            other = own
        if not (own.weight and other.weight):
            return self.counted_line(category.label, role, own)
        ratio = (
            Fraction(1)
            if is_itself
            else impact_ratio(own, other, by_adverse=self.family.by_adverse)
        )
        p = fisher_p(own.whole, other.whole)
        tested_at = level if category.is_protected else None
        return self.counted_line(
            category.label,
            role,
            own,
            compared_with=name,
            compared_rate=other.rate,
            impact_ratio=None if ratio is None else float(ratio),
            z=z_score(own, other),
            p=p,
            level=tested_at,
            shortfall=shortfall(own, other),
            four_fifths=judge(
                is_under=ratio is not None and ratio < threshold, p=p, level=tested_at
            ),
        )

    def counted_line(self, label: str, role: Role, own: Tally, **figures: Any) -> ImpactLine:
        return ImpactLine(
            group=label,
            role=role,
            rows=own.rows,
            adverse=own.adverse,
            selection_rate=own.rate if own.weight else None,
            small=self.is_small(own),
            **figures,
        )
