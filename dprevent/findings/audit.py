"""Count a table on given terms, and judge its rules."""

from dataclasses import dataclass, replace

from dprevent.columns.rows import counted_rows
from dprevent.counting.choose import count_frequent
from dprevent.counting.sweep import guide_to, sweep
from dprevent.engines.base import Engine, Relation
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.terms.groups import load_members


@dataclass(frozen=True)
class Audit:
    """The scratch tables of one audit, each named after the template that made it."""

    engine: Engine
    table: Table
    terms: Terms
    rows: Relation
    profiles: Relation
    members: Relation
    counts: Relation
    known: Relation | None  # the rules of a background
    rules: Relation
    premises: Relation | None
    findings: Relation

    def recounted(self, counts: Relation) -> "Audit":
        """The same contexts, judged on other counts."""
        judged = _judge(self.engine, self.terms, counts, self.members, self.known)
        return replace(self, counts=counts, rules=judged[0], premises=judged[1], findings=judged[2])

    def reprofiled(self, profiles: Relation) -> "Audit":
        """The audit of other profiles."""
        return _count(self.engine, self.table, self.terms, self.rows, profiles)

    def again(self, named: Relation, *carried: str, constant: bool = False) -> Relation:
        """Some rules, as this audit counts them."""
        constant = constant or bool(self.terms.background)
        return self.engine.view(
            "findings/recounted",
            named=named,
            rules=self.rules,
            terms=self.terms,
            constant=constant,
            carried=carried,
        )

    def total(self) -> int:
        """The number of findings."""
        tally = self.engine.fetch("findings/tally", findings=self.findings, terms=self.terms)
        return sum(row.direct + row.indirect for row in tally)


def run_audit(
    engine: Engine, table: Table, terms: Terms, stage: str = "Counting contexts"
) -> Audit:
    engine.stages.begin(stage)
    rows = counted_rows(engine, table.rows, terms.roles)
    profiles = engine.table("counting/profiles", rows=rows, roles=terms.roles, layout=terms.layout)
    return _count(engine, table, terms, rows, profiles)


def _count(engine: Engine, table: Table, terms: Terms, rows: Relation, profiles: Relation) -> Audit:
    layout, names, outside = terms.layout, terms.roles.counts, terms.background
    known = None
    if outside and outside.rules:
        known = Relation(outside.rules)
        members = load_members(engine, profiles, [replace(terms.counted_groups[0], floor=1)])
        contexts = engine.view("findings/background_rule_contexts", rules=known, layout=layout)
        counts = sweep(engine, profiles, layout, names, guide=guide_to(engine, contexts, layout))
    else:
        members = load_members(engine, profiles, terms.counted_groups)
        counts = count_frequent(engine, profiles, layout, names, members, terms.rows)
    if outside and outside.profiles:
        theirs = Relation(outside.profiles)
        known = engine.table(
            "findings/rules",
            counts=sweep(engine, theirs, layout, ("n",), guide=guide_to(engine, counts, layout)),
            names=("n",),
            members=load_members(
                engine, theirs, [replace(group, floor=1) for group in terms.groups]
            ),
            terms=terms,
        )
    judged = _judge(engine, terms, counts, members, known)
    return Audit(engine, table, terms, rows, profiles, members, counts, known, *judged)


def _judge(
    engine: Engine, terms: Terms, counts: Relation, members: Relation, known: Relation | None
) -> tuple[Relation, Relation | None, Relation]:
    """The rules, a background's premises, and the findings."""
    rules = engine.table(
        "findings/rules", counts=counts, names=terms.roles.counts, members=members, terms=terms
    )
    shared = {"rules": rules, "terms": terms}
    if known:
        premises = engine.table("findings/background_premises", known=known, **shared)
        return (
            rules,
            premises,
            engine.table("findings/background_findings", premises=premises, known=known, **shared),
        )
    findings = engine.table("findings/findings", **shared)
    if terms.settings.explained_by:
        columns = engine.columns(findings)
        findings = engine.table("findings/explained", findings=findings, columns=columns, **shared)
    return rules, None, findings
