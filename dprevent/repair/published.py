"""The loop that the published methods share.

A pass takes the findings in turn. For each that is still past alpha, the method says which rows
qualify, how many are needed and what they become, and one query picks those of lowest impact.
Each row changes at most once, so the passes always end.
"""

import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from dprevent.counting.choose import recounter
from dprevent.engines.base import Relation, Row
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
    pool: Candidates
    rule: Row
    writing: Callable[[Match], Edit]  # the edit that makes a row meet a condition

    def bits(self, prefix: str) -> dict[str, int]:
        return {f"w{w}": getattr(self.rule, f"{prefix}{w}") for w in self.pool.terms.layout.words}

    @property
    def group(self) -> Bits:
        return {"group_bits": self.pool.terms.groups[self.rule.group_id].mask}

    @property
    def rates(self) -> Rates:
        return Rates.of(self.rule)

    def others(self, amount: int, edits: Sequence[Edit], new_adverse: int) -> Move:
        """A move of favourable rows of the context that are in neither the group nor the proxy."""
        terms = self.pool.terms
        outside: list[Bits] = [] if terms.background else [self.group]
        if self.rule.kind == "indirect":
            outside.append(self.bits("x"))
        if terms.settings.by_reference or terms.settings.measure.against == "control":
            barring = terms.groups[self.rule.group_id].barring
            outside += [
                {"group_bits": bit} for bit in terms.roles.barring_bits.values() if bit & barring
            ]
        return Move(amount, 0, self.bits("w"), outside, edits, new_adverse)

    def needed(self, after: Callable[[int], Rates]) -> int:
        """The fewest rows after which the rule passes, or else all that could qualify."""
        settings, most = self.pool.terms.settings, self.rule.context_n - self.rule.context_c
        return bisect.bisect_left(
            range(most),
            True,
            key=lambda rows: not settings.measure.violated(after(rows), settings.alpha),
        )


def run_passes(job: Job, plan: Callable[[Case], Move], *, only_indirect: bool = False) -> Repair:
    """A method for `only_indirect` findings holds their betas constant within a pass."""
    audit, engine = job.audit, job.audit.engine
    if not audit.total():
        return Repair(engine.table("repair/no_changes", rows=audit.rows))
    pool, frequent = Candidates.of(job, with_frequent=True), job.frequent
    units = pool.queue(weights=frequent.rules, grain=None)
    run = _Run(
        job,
        pool,
        units,
        plan,
        only_indirect,
        cache(lambda match: _writing(pool, match)),
        [],
        [],
        set(),
    )
    unfinished = None
    while left := audit.total():
        if len(run.passes) == job.settings.passes:
            unfinished = f"It stopped after --passes {len(run.passes)}, with {counted(left, 'finding')} left."
            break
        if not (picks := run.one_pass(audit)):
            cause = "it ran out of rows that it may change"
            if only_indirect and not engine.table("repair/pass_queue", **run.queued(audit)).rows:
                cause = "they are direct, and it treats only indirect ones"
            unfinished = f"It cannot remove {counted(left, 'finding')}: {cause}."
            break
        audit = _after(
            audit, engine.view("repair/moved", picks=picks, words=pool.words), run.reasons
        )
    return Repair(pool.changes(units, run.passes, run.reasons), unfinished=unfinished)


@dataclass(frozen=True)
class _Run:
    job: Job
    pool: Candidates
    units: Relation
    plan: Callable[[Case], Move]
    only_indirect: bool
    writing: Callable[[Match], Edit]
    passes: list[Relation]  # the picks of each
    reasons: list[Reason]
    dry: set[str]  # the kinds of row of which none is left

    def queued(self, audit: Audit) -> dict[str, object]:
        kinds = ["indirect"] if self.only_indirect else ["indirect", "direct"]
        return {"findings": audit.findings, "terms": audit.terms, "kinds": kinds}

    def one_pass(self, audit: Audit) -> Relation | None:
        engine, terms, words = audit.engine, audit.terms, self.pool.words
        queue = engine.table("repair/pass_queue", **self.queued(audit))
        watched = engine.table("repair/watched", queue=queue, rules=audit.rules, terms=terms)
        carried = ("turn", "reason", *(f"e{word}" for word in terms.layout.words))
        picks: Relation | None = None
        turn = 0
        while True:
            with engine.scope() as keep:
                now = replace(audit, rules=watched).again(
                    queue, *carried, constant=self.only_indirect
                )
                rules = engine.fetch(
                    "repair/next_rule", counted=now, watched=watched, after=turn, terms=terms
                )
                if not rules:
                    break
                turn = rules[0].turn
                if pick := self._pick(rules[0], picks):
                    moved = engine.view("repair/moved", picks=pick, words=words)
                    old = list(filter(None, [picks]))
                    picks = engine.table("engines/together", relations=[*old, pick])
                    old.append(watched)
                    watched = engine.table(
                        "repair/shifted", watched=watched, moved=moved, terms=terms
                    )
                    engine.drop(*old)
                    keep += [picks, watched]
        engine.drop(watched, queue)
        self.passes.extend(filter(None, [picks]))
        return picks

    def _pick(self, rule: Row, picks: Relation | None) -> Relation | None:
        """The rows to change for one rule, if any are left. `picks` are this pass's so far."""
        engine = self.job.audit.engine
        move = self.plan(Case(self.job, self.pool, rule, self.writing))
        name = repr((move.adverse, move.inside, move.outside))
        if name in self.dry:
            return None
        earlier = [*self.passes, *filter(None, [picks])]
        pick = engine.table(
            "repair/pick",
            units=self.units,
            taken=engine.view("engines/together", relations=earlier) if earlier else None,
            move=move,
            rule_id=len(self.reasons),
            words=self.pool.words,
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
        return audit.reprofiled(
            engine.table("counting/regrouped", relations=[audit.profiles, moved], layout=layout)
        )
    net = engine.table("counting/regrouped", relations=[moved], layout=layout)
    change = recounter(engine, audit.counts, layout, audit.terms.rows)(net)
    return audit.recounted(engine.table("engines/together", relations=[audit.counts, change]))


def _writing(pool: Candidates, match: Match) -> Edit:
    """Write the commonest value that meets the condition, and follow what that does to the bits."""
    roles, layout = pool.roles, pool.terms.layout
    value = pool.audit.engine.one(
        "repair/spelling", rows=pool.rows, match=match, columns=roles.columns
    )

    def bits(test: Callable[[Match], bool]) -> dict[str, int]:
        cell = sum(1 << n for n, condition in enumerate(roles.protected) if test(condition))
        return dict(zip(pool.words, (*layout.encode(test), cell), strict=True))

    clears = bits(lambda other: other.column == match.column)
    sets = bits(
        lambda other: (
            other.column == match.column
            and roles.columns[match.column].holds(other, fold(value.raw), value.number)
        )
    )
    barred, references = roles.barring_bits.get(match.column, 0), roles.references_in(match.column)
    clears["group_bits"] |= barred
    if references and not any(
        roles.columns[match.column].holds(one, fold(value.raw), value.number) for one in references
    ):
        sets["group_bits"] |= barred
    word, held = next((word, bit) for word, bit in bits(match.__eq__).items() if bit)
    return Edit(roles.columns[match.column].field, value.raw, word, held, clears, sets)
