"""What a repair removed, preserved, lost and created."""

from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit
from dprevent.quality.frequent import FrequentRules
from dprevent.results.repairs import ColumnQuality, Quality


def measure_quality(
    before: Audit,
    after: Audit,
    frequent: FrequentRules,
    later: Relation,
    *,
    cells: int,
    changed: Relation | None,
) -> Quality:
    """`later` are the frequent rules afterwards. `cells` were changed or lost, in the rows `changed`."""
    engine, terms = before.engine, before.terms
    found = engine.fetch(
        "quality/quality",
        before=before,
        after=after,
        frequent=(frequent.rules, later),
        layout=frequent.layout,
        terms=terms,
    )
    sets = {row.name: row for row in found}

    def kept(name: str, of: str = "before") -> float | None:
        size = getattr(sets[name], of)
        return sets[name].kept / size if size else None

    def gone(name: str, of: str = "before") -> float | None:
        size = getattr(sets[name], of)
        return (size - sets[name].kept) / size if size else None

    by_group = engine.fetch(
        "quality/finding_changes", before=before.findings, after=after.findings, layout=terms.layout
    )
    by_cell = (
        engine.fetch("quality/changed_by_cell", rows=before.rows, changed=changed)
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
            sum(row.n for row in by_cell if row.group_bits & bits)
            if by_cell is not None and bits
            else None
        )
        by_column.append(
            ColumnQuality(column, sum(r.found for r in own), sum(r.removed for r in own), rows)
        )
    return Quality(
        ddpd=gone("MR"),
        ddpp=kept("PR"),
        idpd=gone("RR"),
        idpp=kept("NR"),
        misses_cost=gone("FR"),
        ghost_cost=gone("FR", of="after"),
        data_loss=cells / (before.table.records * len(before.table.fields)),
        created=sum(row.created for row in by_group),
        rule_length=frequent.layout.max_length,
        by_column=tuple(by_column),
    )
