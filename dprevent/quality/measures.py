"""What a repair removed, preserved, lost and created."""

from collections import Counter
from dataclasses import dataclass

from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit
from dprevent.quality.frequent import FrequentRules
from dprevent.quality.others import created_against_others
from dprevent.results.repairs import ColumnQuality, Created, Quality

_UNCHECKED = (
    "The protected columns have too many other values to check what the repair did to each."
)


@dataclass(frozen=True)
class _Rules:
    """Those of one version of the table."""

    name: str
    findings: Relation
    rules: Relation
    frequent: Relation


def measure_quality(
    before: Audit,
    after: Audit,
    frequent: FrequentRules,
    later: Relation,
    *,
    cells: int,
    changed: Relation | None,
) -> tuple[Quality, list[str]]:
    """`later` are the frequent rules afterwards. `cells` were changed or lost, in the rows `changed`.

    With the measures come any notes.
    """
    engine, terms = before.engine, before.terms
    found = engine.fetch(
        "quality/measures.rule_sets",
        versions=[
            _Rules("before", before.findings, before.rules, frequent.rules),
            _Rules("after", after.findings, after.rules, later),
        ],
        words=before.words,
        labels=terms.layout.labels,
        standard=before.standard,
        has_groups=not terms.background,
        frequent_words=frequent.layout.words,
        frequent_labels=frequent.layout.labels,
        context_masks=frequent.layout.length_masks,
    )
    sets = {row.name: row for row in found}

    def kept(name: str, of: str = "before") -> float | None:
        size = getattr(sets[name], of)
        return sets[name].kept / size if size else None

    def gone(name: str, of: str = "before") -> float | None:
        size = getattr(sets[name], of)
        return (size - sets[name].kept) / size if size else None

    by_group = engine.fetch(
        "quality/measures.finding_changes",
        before=before.findings,
        after=after.findings,
        words=before.words,
    )
    by_bits = (
        engine.fetch("quality/measures.changed_by_group", rows=before.rows, changed=changed)
        if changed
        else None
    )
    by_column = []
    for column in sorted({column for group in terms.groups for column in group.columns}):
        own = [row for row in by_group if column in terms.groups[row.group_id].columns]
        bits = sum(
            1 << n for n, match in enumerate(terms.roles.protected) if match.column == column
        )
        rows = (
            sum(row.n for row in by_bits if row.group_bits & bits)
            if by_bits is not None and bits
            else None
        )
        by_column.append(
            ColumnQuality(column, sum(r.found for r in own), sum(r.removed for r in own), rows)
        )
    others = created_against_others(before, after)
    created = Counter({terms.groups[row.group_id].label: row.created for row in by_group})
    created += others.by_group if others else Counter()
    notes = [_UNCHECKED] if others is None else []
    return Quality(
        ddpd=gone("direct"),
        ddpp=kept("protective"),
        idpd=gone("redlining"),
        idpp=kept("harmless"),
        misses_cost=gone("frequent"),
        ghost_cost=gone("frequent", of="after"),
        data_loss=cells / (before.table.records * len(before.table.fields)),
        created=created.total(),
        rule_length=frequent.layout.max_length,
        by_column=tuple(by_column),
        created_against=tuple(
            Created(*one) for one in sorted(created.items(), key=lambda one: (-one[1], one[0]))
        ),
    ), notes
