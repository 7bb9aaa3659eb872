"""`minimal`: grant as few adverse decisions of protected rows as possible.

Granting moves no row count, so every rule is a linear inequality. Each round adds the worst rules
to a linear program, solves it afresh, and counts again. When the program is large and little is left
to do, or it outgrows its size limit, the grants are frozen and a new stage starts an empty program.
"""

from collections.abc import Callable
from dataclasses import dataclass

from dprevent.counting.choose import recounter
from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit
from dprevent.repair.candidates import Candidates, Reason
from dprevent.repair.method import Job, Repair
from dprevent.repair.odds import UNIT
from dprevent.repair.program import Program
from dprevent.repair.working_set import WorkingSet

ODDS_GRAIN: int | None = UNIT // 4  # borderline rows lead; docs/benchmarks.md shows why
RULES_PER_ROUND = 60
LARGE = 2_000_000  # rules times classes: from here a round is worth more than a few needless grants
LARGEST = 200_000_000
NEARLY_DONE = 0.01  # the worst rule's shortfall, as a share of the grants so far


@dataclass(frozen=True)
class _Stage:
    working: WorkingSet
    program: Program
    grants: Relation
    end: Audit


def minimal(job: Job) -> Repair:
    audit = job.audit
    engine, layout = audit.engine, audit.terms.layout
    with engine.scope() as keep:
        first = engine.table("findings/summary.counted", findings=audit.findings)
        if not first.rows:
            keep.append(engine.table("repair/changes.none", rows=audit.rows))
            return Repair(keep[0], lower_bound=0)

        candidates = Candidates.of(job, grants_only=True)
        contexts = engine.table("repair/impact.audited", counts=audit.counts, words=layout.words)
        recount = recounter(engine, contexts, layout, audit.terms.rows)
        units = left = candidates.queue(weights=contexts, grain=ODDS_GRAIN)

        lower_bound, now = None, audit
        grants: list[Relation] = []
        reasons: list[Reason] = []
        while stage := _run_stage(now, left, first, recount, len(reasons)):
            if lower_bound is None:
                lower_bound = stage.program.lower_bound()
            grants.append(stage.grants)
            edits = [candidates.decide(job.favourable)]
            reasons += [Reason(len(grants), rule.reason, edits) for rule in stage.working.rules]
            left = engine.view(
                "repair/grants.remaining", units=left, grants=stage.grants, words=layout.words
            )
            now = stage.end
        keep.append(candidates.changes(units, grants, reasons))
        return Repair(keep[0], lower_bound)


def quick_bound(job: Job) -> int:
    """A lower bound on the changes of `minimal`, from the worst findings alone."""
    audit = job.audit
    with audit.engine.scope():
        first = audit.engine.table("findings/summary.counted", findings=audit.findings)
        if not first.rows:
            return 0
        working = WorkingSet(audit, Candidates.of(job, grants_only=True).units())
        return working.adding(_worst(audit, first), None).program().lower_bound()


def _worst(now: Audit, first: Relation) -> Relation:
    return now.engine.table(
        "repair/working_set.worst",
        findings=now.findings,
        first=now.again(first),
        words=now.words,
        standard=now.standard,
        most=RULES_PER_ROUND,
    )


def _run_stage(
    start: Audit,
    units: Relation,
    first: Relation,
    recount: Callable[[Relation], Relation],
    first_rule_id: int,
) -> _Stage | None:
    """Rounds on one linear program, until every rule passes or the program is too large."""
    engine, layout = start.engine, start.terms.layout
    working, stage = WorkingSet(start, units), None
    while (worst := _worst(stage.end if stage else start, first)).rows:
        if stage and working.size > LARGE:
            left = engine.one("repair/grants.shortfall", worst=worst, grants=stage.grants)
            if left.shortfall <= NEARLY_DONE * left.granted:
                break
        working = working.adding(worst, stage.grants if stage else None)
        if stage and working.size > LARGEST:
            engine.drop(working.units)
            break
        program = working.program()
        grants = working.grants(program, first_rule_id)
        granted = engine.view("repair/grants.as_profiles", grants=grants, words=layout.words)
        counts = engine.union_table([start.counts, recount(granted)])
        if stage:
            engine.drop(stage.working.units, stage.end.counts, stage.end.rules, stage.end.findings)
        stage = _Stage(working, program, grants, start.recounted(counts))
    return stage
