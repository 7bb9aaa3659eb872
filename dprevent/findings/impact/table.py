"""Build an audit's impact table: overall, in each stratum, and pooled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from dprevent.findings.audit import Counted
from dprevent.findings.impact import rule
from dprevent.findings.impact.categories import Category, Family, Kind, Split, combined, splits_of
from dprevent.findings.impact.comparing import Comparison
from dprevent.findings.impact.counting import count_kinds
from dprevent.findings.impact.pooling import pool
from dprevent.findings.impact.strata import Strata
from dprevent.findings.impact.tally import Tally
from dprevent.model.terms import Terms
from dprevent.results.impact import ImpactLine, Pooled, Stratum

Groups = Mapping[Family, Sequence[Category]]
Comparisons = Mapping[Family, Comparison]


@dataclass(frozen=True)
class ImpactTable:
    lines: tuple[ImpactLine, ...]  # over the whole table
    by: tuple[Stratum, ...]
    pooled: Mapping[str, Pooled]  # by the group's label

    @property
    def of_groups(self) -> dict[str, ImpactLine]:
        return {line.group: line for line in self.lines if line.role == "protected"}


def impact_table(audit: Counted, strata: Strata | None = None) -> ImpactTable | None:
    """None with a background, since the table itself then does not say who is in a group."""
    terms = audit.terms
    if terms.settings.outside:
        return None
    splits, threshold = splits_of(terms), terms.settings.impact_threshold
    groups = _groups_by_family(terms, splits)
    counts = count_kinds(audit, splits, strata)
    whole: dict[Kind, Tally] = defaultdict(Tally)
    for in_stratum in counts.values():
        for kind, tally in in_stratum.items():
            whole[kind] += tally
    categories = _categories(groups, splits, whole)

    def compared(counts: Mapping[Kind, Tally]) -> Comparisons:
        return {family: Comparison(family, categories[family], counts) for family in groups}

    overall = compared(whole)
    level = rule.LEVEL * terms.settings.alarm_share
    share = 1 - rule.POOLED_SHARE - rule.STRATA_SHARE if strata else 1
    lines = _lines(overall, groups, threshold, rule.levels(level * share, _pairs([overall])))
    if not strata:
        return ImpactTable(lines, (), {})
    each = {value: compared(counts[key]) for key, value in strata.values.items() if key in counts}
    levels = rule.levels(level * rule.STRATA_SHARE, _pairs(each.values()))
    by = tuple(
        _stratum(value, _lines(own, groups, threshold, levels)) for value, own in each.items()
    )
    return ImpactTable(lines, by, _pooled(overall, list(each.values()), groups, threshold, level))


def _groups_by_family(terms: Terms, splits: Sequence[Split]) -> Groups:
    groups: dict[tuple[Split, ...], list[Category]] = defaultdict(list)
    for group in terms.groups:
        own = {split: bit for split in splits for bit in split.conditions if group.mask & bit}
        groups[tuple(own)].append(combined([split.protected(bit) for split, bit in own.items()]))
    return {Family.of(own, terms.roles): members for own, members in groups.items()}


def _categories(
    families: Iterable[Family], splits: Sequence[Split], kinds: Iterable[Kind]
) -> dict[Family, dict[Kind, Category | None]]:
    """Each kind of row's category in each family. It has none if a value that matters is unknown."""
    in_split = {kind: {split: split.category(kind) for split in splits} for kind in kinds}
    categories: dict[Family, dict[Kind, Category | None]] = {}
    for family in families:
        categories[family] = {}
        for kind, own in in_split.items():
            parts = [part for split in family.splits if (part := own[split])]
            categories[family][kind] = combined(parts) if len(parts) == len(family.splits) else None
    return categories


def _pairs(scopes: Iterable[Comparisons]) -> Counter[bool]:
    pairs: Counter[bool] = Counter()
    for comparisons in scopes:
        for family, comparison in comparisons.items():
            pairs[family.is_combination] += comparison.pairs
    return pairs


def _lines(
    comparisons: Comparisons, groups: Groups, threshold: Fraction, levels: Mapping[bool, float]
) -> tuple[ImpactLine, ...]:
    """Each family's groups, then its other categories, then its unknowns."""
    lines: dict[tuple[str, str], ImpactLine] = {}  # two families of one column may share a line
    for family, comparison in comparisons.items():
        others = [
            category
            for category, tally in comparison.tallies.items()
            if not category.is_protected
            and not (family.is_combination and comparison.is_small(tally))
        ]
        own = [
            comparison.line(category, threshold, levels[family.is_combination])
            for category in (*groups[family], *sorted(others))
        ]
        if comparison.unknown.rows:
            label = f"{' or '.join(split.name for split in family.splits)}: unknown"
            own.append(comparison.counted_line(label, "unknown", comparison.unknown))
        for line in own:
            lines.setdefault((line.group, line.role), line)
    return tuple(lines.values())


def _stratum(value: str | None, lines: Sequence[ImpactLine]) -> Stratum:
    groups = tuple(line for line in lines if line.role == "protected")
    return Stratum(value, groups, tuple(line for line in lines if line.role != "protected"))


def _pooled(
    overall: Comparisons,
    strata: Sequence[Comparisons],
    groups: Groups,
    threshold: Fraction,
    level: float,
) -> dict[str, Pooled]:
    """Each group against whom it is compared with overall; the highest, against its control rows."""
    pairs: Counter[bool] = Counter()
    for family, comparison in overall.items():
        pairs[family.is_combination] += comparison.pooled_pairs
    levels = rule.levels(level * rule.POOLED_SHARE, pairs)
    pooled = {}
    for family, members in groups.items():
        highest, each = overall[family].highest, [stratum[family] for stratum in strata]
        for group in members:
            if highest and highest != group:
                name, sides = highest.label, [(s.tally(group), s.tally(highest)) for s in each]
            else:
                name, sides = family.control, [(s.tally(group), s.control(group)) for s in each]
            tested_at = levels[family.is_combination]
            if found := pool(sides, name, threshold, tested_at, by_adverse=family.by_adverse):
                pooled[group.label] = found
    return pooled
