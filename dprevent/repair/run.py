"""Run a method, apply its changes, and audit the result afresh."""

from dataclasses import dataclass, replace

from dprevent.discovery.audit import Audit, run_audit
from dprevent.discovery.decision import Decision
from dprevent.discovery.terms import resolve_terms
from dprevent.repair.method import Job, Method, Repair
from dprevent.repair.minimal import minimal
from dprevent.tables.source import Edits
from dprevent.tables.updates import apply_changes

METHODS: dict[str, Method] = {"minimal": minimal}


@dataclass(frozen=True)
class Outcome:
    repair: Repair
    edits: Edits
    after: Audit  # on the terms of the audit before

    @property
    def changed(self) -> int:
        return self.edits.edited.rows


def run_repair(job: Job, decision: Decision) -> Outcome:
    outcome = _apply(job.audit, METHODS[job.settings.method](job))
    if job.settings.method == "minimal":
        while fresh := _fresh_findings(outcome, decision):
            outcome = _go_on(job, outcome, minimal(replace(job, audit=fresh)))
            again = minimal(replace(job, audit=outcome.after), promised=job.audit.findings)
            outcome = _go_on(job, outcome, again)
    return outcome


def _apply(before: Audit, repair: Repair) -> Outcome:
    edits = apply_changes(before.engine, before.table, repair.changes)
    after = run_audit(before.engine, edits.table, before.terms) if repair.changes.rows else before
    return Outcome(repair, edits, after)


def _go_on(job: Job, outcome: Outcome, more: Repair) -> Outcome:
    if not more.changes.rows:
        return outcome
    changes = job.audit.engine.table(
        "repair/later_steps", first=outcome.repair.changes, second=more.changes
    )
    return _apply(job.audit, replace(outcome.repair, changes=changes))


def _fresh_findings(outcome: Outcome, decision: Decision) -> Audit | None:
    """A new audit of the result, if it would be on other terms and find something.

    Only which columns are outcomes depends on the decisions. A reason for refusal that was given
    in a granted row no longer looks like one, and would be a context in the user's next audit.
    """
    engine, table, terms = outcome.after.engine, outcome.after.table, outcome.after.terms
    if not outcome.changed or not any(reading.missing for reading in terms.readings):
        return None
    if not engine.one("repair/any_adverse", profiles=outcome.after.profiles).n:
        return None
    fresh = resolve_terms(engine, table, terms.settings, decision)
    if fresh.with_role("outcome") == terms.with_role("outcome"):
        return None
    audit = run_audit(engine, table, fresh)
    return audit if audit.total() else None
