"""Build one table's releases: nest the levels, repair once for all of them, and finish each."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dprevent.findings.summary import summarize
from dprevent.privacy.domains import read_domains
from dprevent.privacy.feasible import check_feasible
from dprevent.privacy.merging import cuts_to_undo, without
from dprevent.privacy.notes import reading_notes
from dprevent.privacy.quasi_profiles import QuasiProfiles
from dprevent.results.audits import AuditResult
from dprevent.results.sharing import ReleaseSummary
from dprevent.sharing.change_leaks import check_changes_blend_in
from dprevent.sharing.decisions import Grants
from dprevent.sharing.finish import finish
from dprevent.sharing.levels import Draft, Tier, nest
from dprevent.sharing.subject import Subject
from dprevent.sharing.views import Views


def build(
    subject: Subject, secret: bytes, folder: Path
) -> tuple[dict[Path, ReleaseSummary], list[str]]:
    """Write each level's release into the folder. Gives those files, and notes."""
    started, subject = time.perf_counter(), subject.without_excluded()
    engine, source, policy = subject.engine, subject.source, subject.policy
    first = found = None
    if policy.audit and subject.decision:
        names = [field.name for field in subject.released]
        views = Views(engine, source, policy.audit, policy.repair.change_to, names)
        first = Grants(engine, policy.repair, subject.decision.name, views)
        with engine.scope():
            found = summarize(first.audit(views.source), impact=None)
        first = first.repaired([views.source])

    engine.stages.begin("Partitioning")
    strictest = subject.levels[-1].protection.requirement
    profiles = QuasiProfiles.of(
        engine, first.applied(source) if first else source, subject.settings, strictest
    )
    tiers: Sequence[Tier] | None = nest(profiles, policy, subject.settings, subject.levels)
    while tiers:
        engine.stages.begin("Laying out the levels")
        drafts = [Draft.of(engine, tier, source, subject.decision, secret) for tier in tiers]
        seen = [first.views.of_level(d.shown, d.exact) if first else [] for d in drafts]
        grants = first and first.repaired(
            [*(view for own in seen for view in own), first.views.source]
        )
        tiers = _mended(subject, profiles, tiers, grants) if grants else None
    if grants:
        check_changes_blend_in(grants, subject.released, subject.roles.quasi)

    shared, made = (time.perf_counter() - started) / len(drafts), {}
    for number, (draft, own) in enumerate(zip(drafts, seen, strict=True)):
        path, started = folder / f"{number}.parquet", time.perf_counter()
        made[path] = replace(
            finish(subject, draft, path, own, grants),
            findings_in_source=found.direct + found.indirect if found else None,
            seconds=shared + time.perf_counter() - started,
        )
    notes = _audit_notes(found) if found else list(source.notes)
    return made, notes + reading_notes(profiles.quasi, profiles.sensitive, strictest)


def _mended(
    subject: Subject, profiles: QuasiProfiles, tiers: Sequence[Tier], grants: Grants
) -> list[Tier] | None:
    """Where the decision is sensitive, a repair can break l or t. Such classes are merged."""
    if not (profiles.counted and subject.decision in subject.roles.sensitive):
        return None
    table = grants.applied(subject.source)
    sensitive = read_domains(
        subject.engine, table, subject.settings, (), sensitive=[subject.decision]
    )
    changed = replace(profiles, table=table, sensitive=tuple(sensitive.values()))
    check_feasible(changed, profiles.strictest)
    parts = [(part, tier.job.protection.requirement) for tier in tiers for part in tier.parts]
    if not (undone := cuts_to_undo(profiles, changed, parts)):
        return None
    return [replace(t, parts=[without(profiles, p, undone) for p in t.parts]) for t in tiers]


def _audit_notes(found: AuditResult) -> list[str]:
    return [*found.notes] + [
        f"The audit proves nothing about {group.group}: {group.inconclusive}."
        for group in found.groups
        if group.inconclusive and (group.named or found.verdict == "inconclusive")
    ]
