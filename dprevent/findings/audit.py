"""Count a table on given terms, and judge its rules."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from dprevent.columns.rows import counted_rows
from dprevent.counting.choose import count_frequent
from dprevent.counting.sweep import know_contexts, sweep
from dprevent.engines.base import Engine, Relation, Row
from dprevent.findings.standard import BITS, Claim, Standard, counts_taken_from
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.terms.groups import load_members
from dprevent.terms.profiles import count_profiles


@dataclass(frozen=True)
class Counted:
    """The scratch tables of a table's counts, each named after the step that made it."""

    engine: Engine
    table: Table
    terms: Terms
    rows: Relation
    profiles: Relation
    members: Relation
    counts: Relation
    known: Relation | None  # the rules of a background
    expected: Relation | None  # the rules as the controls alone would make them, once that is known

    @cached_property
    def standard(self) -> Standard:
        return Standard.of(self.terms.settings)

    @property
    def words(self) -> range:
        return self.terms.layout.words

    @property
    def group_labels(self) -> dict[int, str]:
        return {group.id: group.label for group in self.terms.groups}

    @property
    def has_explained(self) -> bool:
        return bool(self.terms.settings.explained_by)


@dataclass(frozen=True)
class Audit(Counted):
    """Those, and the tables of its judged rules."""

    rules: Relation
    premises: Relation | None  # those of a background
    findings: Relation
    claims: tuple[Claim, ...] = ()  # which findings go to which cause, once those are known
    other_side: "Audit | None" = None  # if this is of false positives, that of false negatives

    @cached_property
    def short_rules(self) -> list[Row]:
        """Those about at most one item, with any one about two; a background's, if there is one."""
        return self.engine.fetch("findings/summary.short_rules", rules=self.known or self.rules)

    def given_controls(self, expected: Relation) -> "Audit":
        """Without the findings that the controls account for."""
        adjusted = replace(self, expected=expected)
        return replace(adjusted, findings=_accounted(adjusted, self.rules, self.findings))

    def recounted(self, counts: Relation) -> "Audit":
        """The same contexts, judged on other counts."""
        return _judge(replace(self, counts=counts))

    def reprofiled(self, profiles: Relation) -> "Audit":
        """The audit of other profiles."""
        counted = _count(self.engine, self.table, self.terms, self.rows, profiles)
        return _judge(replace(counted, expected=self.expected))

    def again(self, named: Relation, *carried: str, constant: bool = False) -> Relation:
        """Some rules, as this audit counts them."""
        of_everyone = bool(self.terms.background)
        return self.engine.view(
            "findings/recounted",
            named=named,
            rules=self.rules,
            words=self.words,
            standard=self.standard,
            constant=constant or of_everyone,
            of_everyone=of_everyone,
            carried=carried,
        )

    def tally(self) -> dict[int, Row]:
        """The numbers of findings, by group."""
        rows = self.engine.fetch(
            "findings/summary.tally", findings=self.findings, has_explained=self.has_explained
        )
        return {row.group_id: row for row in rows}

    def total(self) -> int:
        """The number of findings."""
        return sum(row.direct + row.indirect for row in self.tally().values())

    def describing(self, leaders: Relation | None = None) -> dict[str, object]:
        """What findings/described.sql takes, for every finding or else for the leading ones."""
        return {
            "findings": leaders or self.findings,
            "notation": BITS,
            "groups": self.group_labels,
            "labels": self.terms.layout.labels,
            "standard": self.standard,
            "has_explained": self.has_explained,
            "controls": " & ".join(self.terms.controls),
            "claims": self.claims,
            "leading": bool(leaders),
        }


def run_audit(
    engine: Engine, table: Table, terms: Terms, stage: str = "Counting contexts"
) -> Audit:
    engine.stages.begin(stage)
    rows = counted_rows(engine, table.rows, terms.roles)
    profiles = count_profiles(engine, rows, terms.roles, terms.layout)
    return _judge(_count(engine, table, terms, rows, profiles))


def _count(
    engine: Engine, table: Table, terms: Terms, rows: Relation, profiles: Relation
) -> Counted:
    layout, summed, background = terms.layout, terms.roles.counts, terms.background
    known = None
    if background and background.rules:
        known = Relation(background.rules)
        members = load_members(engine, profiles, [replace(terms.counted_groups[0], floor=1)])
        given = engine.view("findings/background.given_contexts", known=known, words=layout.words)
        contexts = know_contexts(engine, given, layout)
        counts = sweep(engine, profiles, layout, summed, known_contexts=contexts)
    else:
        members = load_members(engine, profiles, terms.counted_groups)
        counts = count_frequent(engine, profiles, layout, summed, members, terms.rows)
    if background and background.profiles:
        theirs, contexts = Relation(background.profiles), know_contexts(engine, counts, layout)
        known = pair_up(
            engine,
            terms,
            sweep(engine, theirs, layout, ("n",), known_contexts=contexts),
            ("n",),
            load_members(engine, theirs, [replace(group, floor=1) for group in terms.groups]),
        )
    return Counted(engine, table, terms, rows, profiles, members, counts, known, None)


def pair_up(
    engine: Engine, terms: Terms, counts: Relation, summed: tuple[str, ...], members: Relation
) -> Relation:
    """Each pair of a group and a counted context."""
    return engine.table(
        "findings/rules",
        counts=counts,
        summed=summed,
        taken_from=counts_taken_from(summed),
        members=members,
        words=terms.layout.words,
        notation=BITS,
        max_length=terms.layout.max_length,
        standard=Standard.of(terms.settings),
    )


def _judge(counted: Counted) -> Audit:
    engine, terms, premises = counted.engine, counted.terms, None
    rules = pair_up(engine, terms, counted.counts, terms.roles.counts, counted.members)
    shared = {"rules": rules, "words": counted.words, "standard": counted.standard}
    if terms.background:
        shared |= {"known": counted.known, "given": bool(terms.background.rules)}
        premises = engine.table("findings/background.premises", **shared)
        splits = _splits(terms.layout.max_length)
        findings = engine.table(
            "findings/background.findings", premises=premises, splits=splits, **shared
        )
    else:
        findings = engine.table("findings/findings", notation=BITS, **shared)
    if counted.has_explained:
        findings = engine.table(
            "findings/explained",
            findings=findings,
            columns=engine.columns(findings),
            length_masks=terms.layout.length_masks,
            share=terms.settings.p.numerator,
            per=terms.settings.p.denominator,
            **shared,
        )
    if counted.expected:
        findings = _accounted(counted, rules, findings)
    tables = (counted.rows, counted.profiles, counted.members, counted.counts, counted.known)
    return Audit(engine, counted.table, terms, *tables, counted.expected, rules, premises, findings)


def _accounted(counted: Counted, rules: Relation, findings: Relation) -> Relation:
    engine, layout = counted.engine, counted.terms.layout
    return engine.table(
        "findings/accounted",
        findings=findings,
        columns=engine.columns(findings),
        expected=counted.expected,
        rules=rules,
        words=counted.words,
        standard=counted.standard,
        control_masks=layout.masks(tuple(column for column in layout.columns if column.free)),
    )


def _splits(longest: int) -> dict[int, dict[int, int]]:
    """A premise of k items splits into a context of j and a proxy in C(k, j) ways: by j, then k."""
    return {
        j: {k: math.comb(k, j) for k in range(j + 1, longest + 1)} for j in range(max(longest, 1))
    }
