"""Count a table on given terms, and judge its rules."""

from dataclasses import dataclass, replace

from dprevent.discovery.groups import load_members
from dprevent.discovery.sweep import sweep_groups
from dprevent.engines.base import Engine, Relation
from dprevent.model.terms import Terms
from dprevent.tables.source import Table


@dataclass(frozen=True)
class Audit:
    """The scratch tables of one audit, each named after the template that made it."""

    engine: Engine
    table: Table
    terms: Terms
    rows: Relation
    members: Relation
    profiles: Relation
    counts: Relation
    rules: Relation
    findings: Relation

    def recounted(self, counts: Relation) -> "Audit":
        """The same contexts, judged on other counts."""
        rules, findings = _judge(self.engine, self.terms, counts, self.members)
        return replace(self, counts=counts, rules=rules, findings=findings)

    def total(self) -> int:
        """The number of findings."""
        tally = self.engine.fetch("discovery/tally", findings=self.findings)
        return sum(row.direct + row.indirect for row in tally)


def run_audit(engine: Engine, table: Table, terms: Terms) -> Audit:
    roles, layout = terms.roles, terms.layout
    rows = engine.view("discovery/rows", source=table.rows, roles=roles)
    members = load_members(engine, terms.cells, terms.groups)
    profiles = engine.table("discovery/profiles", rows=rows, roles=roles, layout=layout)
    counts = sweep_groups(engine, profiles, layout, roles.counts, members, terms.rows)
    rules, findings = _judge(engine, terms, counts, members)
    return Audit(engine, table, terms, rows, members, profiles, counts, rules, findings)


def _judge(
    engine: Engine, terms: Terms, counts: Relation, members: Relation
) -> tuple[Relation, Relation]:
    rules = engine.table("discovery/rules", counts=counts, members=members, terms=terms)
    return rules, engine.table("discovery/findings", rules=rules, terms=terms)
