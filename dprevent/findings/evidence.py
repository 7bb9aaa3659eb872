"""Gather the counts that a report draws on."""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.columns.expressions import predicate
from dprevent.findings.audit import Audit
from dprevent.model.columns import Match
from dprevent.model.terms import Terms
from dprevent.results.evidence import FindingTable

MOST_FINDINGS = 100_000
_AFFECTED, _GROUP = 5, 7  # places in a row of sql/findings/evidence.sql


def finding_table(audit: Audit) -> FindingTable:
    if audit.other_side:
        return _of_errors([replace(audit, other_side=None), audit.other_side])
    terms, roles = audit.terms, audit.terms.roles
    groups = [
        (
            group.label,
            " AND ".join(
                _predicate(m, terms) for n, m in enumerate(roles.protected) if group.mask >> n & 1
            ),
        )
        for group in terms.groups
    ]
    items = [
        (item.label, _predicate(item, terms))
        for column in terms.layout.columns
        for item in column.items
    ]
    counted = [f"({_predicate(match, terms)}) IS NOT TRUE" for match in roles.exclude]
    if terms.left_out:
        known = [Match(roles.decision.field.name, "", negated=True)]
        decided = [_predicate(m, terms) for m in (roles.decided if roles.needs_number else known)]
        counted.append(decided[0] if len(decided) == 1 else f"({' OR '.join(decided)})")
    rows = audit.engine.numbers(
        "findings/evidence.findings",
        findings=audit.findings,
        words=audit.words,
        standard=audit.standard,
        most=MOST_FINDINGS,
    )
    return FindingTable(groups, items, " AND ".join(counted), rows)


def _of_errors(sides: Sequence[Audit]) -> FindingTable:
    """Each group is listed once for each error."""
    terms = sides[0].terms
    merited, known = (
        " OR ".join(_predicate(match, terms) for match in matches)
        for matches in (terms.roles.truth, terms.roles.truth_known)
    )
    errors = {
        "false positives": f"({known}) AND ({merited}) IS NOT TRUE",
        "false negatives": f"({merited})",
    }
    groups: list[tuple[str, ...]] = []
    rows: list[tuple[int, ...]] = []
    for side, (error, on_side) in zip(sides, errors.items(), strict=True):
        table = finding_table(side)
        rows += [
            (*row[:_GROUP], row[_GROUP] + len(groups), *row[_GROUP + 1 :]) for row in table.rows
        ]
        groups += [(f"{error}: {label}", sql, on_side) for label, sql in table.groups]
    rows.sort(key=lambda row: -row[_AFFECTED])
    return replace(table, groups=groups, rows=rows[:MOST_FINDINGS])


def _predicate(match: Match, terms: Terms) -> str:
    return predicate(match, terms.roles.columns[match.column])


def finding_values(first: Audit, counted_by: Audit) -> dict[float | None, int]:
    """How many of one audit's findings have each value, as another audit counts them."""
    found = first.engine.view("findings/summary.counted", findings=first.findings)
    rules = found if counted_by is first else counted_by.again(found)
    rows = first.engine.fetch("findings/evidence.spread", rules=rules, standard=counted_by.standard)
    return {None if row.thousandths is None else row.thousandths / 1000: row.n for row in rows}
