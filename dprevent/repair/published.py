"""The loop that the published methods share.

A pass takes the findings in turn. For each that is still past alpha, the method says which rows
qualify, how many are needed and what they become, and one query picks those of lowest impact.
Each row changes at most once, so the passes always end.
"""

import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from dprevent.columns.expressions import holds, row_number, row_text
from dprevent.counting.choose import added_up, recounter
from dprevent.engines.base import Relation, Row
from dprevent.errors import flag
from dprevent.findings.audit import Audit
from dprevent.model.columns import Match
from dprevent.model.measures import Rates
from dprevent.repair.candidates import Candidates, Edit, Reason
from dprevent.repair.method import Job, Repair
from dprevent.text import counted, fold

Bits = Mapping[str, int]  # by word: a row has them if it has every one


@dataclass(frozen=True)
class Move:
    amount: int
    adverse: int  # the decision of the rows that qualify
    inside: Bits
    outside: Sequence[Bits]
    edits: Sequence[Edit]
    new_adverse: int


@dataclass(frozen=True)
class Case:
    """One rule that is past alpha, with what a method needs to plan its move."""

    job: Job
    candidates: Candidates
    rule: Row
    writing: Callable[[Match], Edit]  # the edit that makes a row meet a condition

    def bits(self, name: str) -> dict[str, int]:
        """The rule's context, premise or explanation, as the bits that a row there has."""
        layout = self.candidates.terms.layout
        values = layout.bits_in(self.rule, name)
        return dict(zip(layout.columns_named("item_bits"), values, strict=True))

    @property
    def group(self) -> Bits:
        return {"group_bits": self.candidates.terms.groups[self.rule.group_id].mask}

    @property
    def rates(self) -> Rates:
        return Rates.of(self.rule)

    def others(self, amount: int, edits: Sequence[Edit], new_adverse: int) -> Move:
        """A move of favourable rows of the context that are in neither the group nor the proxy."""
        terms = self.candidates.terms
        outside: list[Bits] = [] if terms.background else [self.group]
        if self.rule.kind == "indirect":
            outside.append(self.bits("premise"))
        if terms.settings.by_reference or terms.settings.measure.against == "control":
            barring = terms.groups[self.rule.group_id].barring
            outside += [
                {"group_bits": bit} for bit in terms.roles.barring_bits.values() if bit & barring
            ]
        return Move(amount, 0, self.bits("context"), outside, edits, new_adverse)

    def needed(self, after: Callable[[int], Rates]) -> int:
        """The fewest rows after which the rule passes, or else all that could qualify."""
        settings, most = self.candidates.terms.settings, self.rule.context_n - self.rule.context_c
        return bisect.bisect_left(
            range(most),
            True,
            key=lambda rows: not settings.measure.violated(after(rows), settings.alpha),
        )


def run_passes(job: Job, plan: Callable[[Case], Move], *, only_indirect: bool = False) -> Repair:
    """A method for `only_indirect` findings holds their betas constant within a pass."""
    audit, engine = job.audit, job.audit.engine
    if not audit.total():
        return Repair(engine.table("repair/changes.none", rows=audit.rows))
    candidates, frequent = Candidates.of(job, with_frequent=True), job.frequent
    units = candidates.queue(weights=frequent.rules, grain=None)
    run = _Run(
        job,
        candidates,
        units,
        plan,
        only_indirect,
        cache(lambda match: _writing(candidates, match)),
        [],
        [],
        set(),
    )
    unfinished: str | None = None
    while left := audit.total():
        if len(run.passes) == job.settings.passes:
            unfinished = (
                "It stopped after "
                + flag("passes")
                + f" {len(run.passes)}, with {counted(left, 'finding')} left."
            )
            break
        if not (picks := run.one_pass(audit)):
            cause = "it ran out of rows that it may change"
            if only_indirect and not run.queue(audit).rows:
                cause = "they are direct, and it treats only indirect ones"
            unfinished = f"It cannot remove {counted(left, 'finding')}: {cause}."
            break
        audit = _after(
            audit,
            engine.view(
                "repair/moves.as_profiles", picks=picks, bit_columns=candidates.bit_columns
            ),
            run.reasons,
        )
    return Repair(candidates.changes(units, run.passes, run.reasons), unfinished=unfinished)


@dataclass(frozen=True)
class _Run:
    job: Job
    candidates: Candidates
    units: Relation
    plan: Callable[[Case], Move]
    only_indirect: bool
    writing: Callable[[Match], Edit]
    passes: list[Relation]  # the picks of each
    reasons: list[Reason]
    dry: set[str]  # the kinds of row of which none is left

    def queue(self, audit: Audit) -> Relation:
        return audit.engine.table(
            "repair/passes.queue",
            findings=audit.findings,
            kinds=["indirect"] if self.only_indirect else ["indirect", "direct"],
            words=audit.words,
            standard=audit.standard,
            groups=audit.group_labels,
            labels=audit.terms.layout.labels,
            has_explained=audit.has_explained,
        )

    def one_pass(self, audit: Audit) -> Relation | None:
        engine, terms, bit_columns = audit.engine, audit.terms, self.candidates.bit_columns
        shared = {"words": audit.words, "of_everyone": bool(terms.background)}
        queue = self.queue(audit)
        watched = engine.table(
            "repair/passes.watched",
            queue=queue,
            rules=audit.rules,
            groups=terms.counted_groups,
            **shared,
        )
        carried = ("turn", "reason", *terms.layout.columns_named("explanation"))
        picks: Relation | None = None
        turn = 0
        while True:
            with engine.scope() as keep:
                now = replace(audit, rules=watched).again(
                    queue, *carried, constant=self.only_indirect
                )
                rules = engine.fetch(
                    "repair/passes.next_rule",
                    counted=now,
                    watched=watched,
                    after=turn,
                    standard=audit.standard,
                    share=terms.settings.p.numerator,
                    per=terms.settings.p.denominator,
                    **shared,
                )
                if not rules:
                    break
                turn = rules[0].turn
                if pick := self._pick(rules[0], picks):
                    moved = engine.view(
                        "repair/moves.as_profiles", picks=pick, bit_columns=bit_columns
                    )
                    old = list(filter(None, [picks]))
                    picks = engine.union_table([*old, pick])
                    old.append(watched)
                    watched = engine.table(
                        "repair/passes.shifted", watched=watched, moved=moved, words=audit.words
                    )
                    engine.drop(*old)
                    keep += [picks, watched]
        engine.drop(watched, queue)
        self.passes.extend(filter(None, [picks]))
        return picks

    def _pick(self, rule: Row, picks: Relation | None) -> Relation | None:
        """The rows to change for one rule, if any are left. `picks` are this pass's so far."""
        engine = self.job.audit.engine
        move = self.plan(Case(self.job, self.candidates, rule, self.writing))
        name = repr((move.adverse, move.inside, move.outside))
        if name in self.dry:
            return None
        earlier = [*self.passes, *filter(None, [picks])]
        pick = engine.table(
            "repair/moves.pick",
            units=self.units,
            taken=engine.union(earlier) if earlier else None,
            move=move,
            rule_id=len(self.reasons),
            bit_columns=self.candidates.bit_columns,
        )
        if not pick.rows:
            self.dry.add(name)
            return None
        self.reasons.append(Reason(len(self.passes) + 1, rule.reason, move.edits))
        return pick


def _after(audit: Audit, moved: Relation, reasons: Sequence[Reason]) -> Audit:
    """Where only decisions changed, the contexts stay and only the changed rows need a sweep."""
    engine, layout = audit.engine, audit.terms.layout
    if any(edit.clears for reason in reasons for edit in reason.edits):
        return audit.reprofiled(added_up(engine, [audit.profiles, moved], layout))
    net = added_up(engine, [moved], layout)
    change = recounter(engine, audit.counts, layout, audit.terms.rows)(net)
    return audit.recounted(engine.union_table([audit.counts, change]))


def _writing(candidates: Candidates, match: Match) -> Edit:
    """Write the commonest value that meets the condition, and follow what that does to the bits."""
    roles, layout = candidates.roles, candidates.terms.layout
    column = roles.columns[match.column]
    value = candidates.audit.engine.one(
        "repair/moves.spelling",
        rows=candidates.rows,
        condition=holds(match, roles.columns),
        text=row_text(column),
        number=row_number(column) if column.format else None,
    )

    def bits(test: Callable[[Match], bool]) -> dict[str, int]:
        group_bits = sum(1 << n for n, condition in enumerate(roles.protected) if test(condition))
        return dict(zip(candidates.bit_columns, (*layout.encode(test), group_bits), strict=True))

    clears = bits(lambda other: other.column == match.column)
    sets = bits(
        lambda other: (
            other.column == match.column and column.holds(other, fold(value.raw), value.number)
        )
    )
    barred, references = roles.barring_bits.get(match.column, 0), roles.references_in(match.column)
    clears["group_bits"] |= barred
    if references and not any(
        column.holds(one, fold(value.raw), value.number) for one in references
    ):
        sets["group_bits"] |= barred
    word, held = next((word, bit) for word, bit in bits(match.__eq__).items() if bit)
    return Edit(column.field, value.raw, word, held, clears, sets)
