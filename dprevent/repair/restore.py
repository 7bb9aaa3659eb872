"""`restore`: undo each cause for everyone it fell on, then make the further grants that the verdict needs."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from dprevent.causes.assess import Assessment, assess
from dprevent.engines.base import Relation
from dprevent.errors import flag
from dprevent.findings.audit import run_audit
from dprevent.model.terms import Group
from dprevent.quality.others import Contexts, NewFindings, created_against_others
from dprevent.repair.draw import lift, undo_causes
from dprevent.repair.four_fifths import failing_groups, grants_needed
from dprevent.repair.method import Job, Repair
from dprevent.repair.minimal import minimal, quick_bound
from dprevent.results.audits import AuditResult
from dprevent.results.repairs import Choice
from dprevent.tables.source import Edits
from dprevent.tables.updates import apply_changes
from dprevent.text import listed

_MOST_ROUNDS = 16
_MOST_ATTEMPTS = 4


@dataclass(frozen=True)
class _Progress:
    """The grants so far, and a fresh verdict on the table with them."""

    first: Job
    assessed: Assessment
    edits: Edits | None = None
    granted: Counter[str] = field(default_factory=Counter)  # by purpose

    @property
    def result(self) -> AuditResult:
        return self.assessed.result

    @property
    def job(self) -> Job:
        return replace(self.first, audit=self.assessed.audit, assessed=self.assessed)

    @property
    def groups_with_findings(self) -> set[Group]:
        pairs = zip(self.assessed.audit.terms.groups, self.result.groups, strict=True)
        return {group for group, summary in pairs if summary.direct or summary.indirect}

    def adding(self, changes: Relation, purpose: str) -> "_Progress":
        if not changes.rows:
            return self
        before, granted = self.first.audit, self.granted + Counter({purpose: changes.rows})
        engine = before.engine
        if self.edits:
            steps = engine.one("repair/changes.last_step", changes=self.edits.changes).step
            later = engine.view("repair/changes.later", changes=changes, steps=steps)
            changes = engine.union_table([self.edits.changes, later])
        edits = apply_changes(engine, before.table, changes)
        assessed = assess(run_audit(engine, edits.table, before.terms, "Auditing the result"))
        engine.stages.begin("Repairing")
        return _Progress(self.first, assessed, edits, granted)

    def without_causes(self) -> "_Progress":
        return self.adding(undo_causes(self.job), "causes") if self.result.causes else self

    def without_findings(self) -> "_Progress":
        return self.adding(minimal(self.job).changes, "findings")


def restore(job: Job) -> Repair:
    if job.audit.terms.settings.all_findings:  # there are no causes, and no four-fifths rule
        return minimal(job)
    assert job.assessed
    now, choice = _least_harmful(_Progress(job, job.assessed).without_causes())
    if not now.edits:
        none = job.audit.engine.table("repair/changes.none", rows=job.audit.rows)
        return Repair(none, 0, _unfinished(now, choice), choice=choice)
    return Repair(
        now.edits.changes,
        min(quick_bound(job), now.edits.changes.rows),
        _unfinished(now, choice),
        applied=(now.edits, now.assessed),
        granted=now.granted,
        choice=choice,
    )


def _least_harmful(start: _Progress) -> tuple[_Progress, Choice | None]:
    """Where a group already does as well as the others, the grants for the four-fifths rule may put the
    others behind. Then the grants are drawn again, with fewer in those contexts."""
    assert start.first.assessed
    owed = failing_groups(start.first.assessed.result)
    attempts, spared = [], list[Contexts]()
    for _ in range(_MOST_ATTEMPTS):
        now, choice = _settled(start, owed, spared)
        if not now.granted["four_fifths"]:
            return now, choice
        created = created_against_others(start.first.audit, now.assessed.audit) or NewFindings()
        attempts.append((created.by_group.total(), now, choice))
        # A finding about the whole table has no context to spare.
        if not (more := tuple(filter(any, created.contexts))):
            break
        spared.append(more)
    return min(attempts, key=lambda attempt: attempt[0])[1:]


def _settled(
    start: _Progress, owed: set[str], spared: Sequence[Contexts]
) -> tuple[_Progress, Choice | None]:
    """Spread grants first, since they also remove most findings, and wrong nobody in any one context.

    A group that has failed the four-fifths rule is `owed` all the way up to it, chance or no chance.
    """
    first = now = start
    helped: set[Group] = set()
    stop: tuple[_Progress, Choice] | None = None
    for _ in range(_MOST_ROUNDS):
        earlier, owed = now, owed | failing_groups(now.result)
        needed = grants_needed(now.assessed, owed)
        behind = set(needed) or now.groups_with_findings
        if stop and behind & helped:  # undoing the others' new causes put these behind again
            return stop
        helped |= behind
        if needed:
            now = now.adding(lift(now.job, needed, spared), "four_fifths")
            if wronged := _newly_wronged(earlier, now, needed):
                stopped = start.without_findings()
                if still := failing_groups(stopped.result):
                    return stopped, _choice(start, still, wronged)
                now, start, owed = stopped, stopped, set()
        elif behind:
            now = now.without_findings()
        else:
            if wronged := _newly_wronged(first, now, helped):
                stop = now, _choice(first, {group.label for group in helped}, wronged)
            now = now.without_causes()
        if now is earlier:
            break
    return now, None


def _newly_wronged(before: _Progress, after: _Progress, helped: Collection[Group]) -> list[str]:
    """The other protected groups of the same columns, that the grants to these gave a cause."""
    known = {cause.name for cause in before.result.causes}
    return sorted(
        {
            scope.group.label
            for scope in after.assessed.scopes
            if scope.name not in known and not scope.proxy
            if all(scope.group.mask & group.mask != group.mask for group in helped)
            if any(set(scope.group.columns) & set(group.columns) for group in helped)
        }
    )


def _choice(start: _Progress, failing: Collection[str], wronged: list[str]) -> Choice:
    shares: Counter[str] = Counter()
    groups = [group for group in start.result.groups if group.group in failing]
    for group in groups:
        for through in group.through:
            shares[through.column] += round(1000 * through.share)
    controls = start.first.audit.terms.controls
    return Choice(
        groups=tuple(group.group for group in groups),
        others=tuple(wronged),
        columns=tuple(name for name, _ in shares.most_common() if name not in controls),
    )


def _unfinished(now: _Progress, choice: Choice | None) -> str | None:
    if choice:
        through = (
            f" The rest of the gap runs through {listed(choice.columns)}." if choice.columns else ""
        )
        return (
            f"This table cannot meet both standards. To close the gap of {' and '.join(choice.groups)} "
            f"would favour them over their like in {' and '.join(choice.others)}, who are "
            f"protected too.{through} Say which columns are legitimate with "
            + flag("explained_by")
            + ", or which are not with "
            + flag("proxy")
            + ", or protect only the one group."
        )
    if now.result.verdict == "findings":
        return "It stopped, since each further grant gave another group a finding or a cause."
    return None
