"""Write one release, and check what its file holds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dprevent.errors import DpreventError
from dprevent.privacy.anonymous_table import in_secret_order
from dprevent.privacy.run import Loss, verify
from dprevent.results.sharing import ReleaseSummary
from dprevent.sharing.decisions import Grants
from dprevent.sharing.levels import Draft
from dprevent.sharing.subject import Subject
from dprevent.sharing.views import View
from dprevent.tables.export import convert
from dprevent.tables.parquet.source import ParquetSource


def finish(
    subject: Subject, draft: Draft, path: Path, seen: Sequence[View], grants: Grants | None
) -> ReleaseSummary:
    """`seen` are the level's views, the one in true groups first. The caller adds what levels share."""
    engine, tier, anonymous = subject.engine, draft.tier, draft.anonymous
    cleaned = grants.applied if grants else lambda table: table
    engine.stages.begin("Writing and checking")
    finished = cleaned(draft.shown)
    rows = engine.view(
        "sharing/releases.classed", rows=finished.rows, classed_rows=anonymous.table.rows
    )
    classed = replace(anonymous, table=replace(finished, rows=rows))
    convert(engine, in_secret_order(engine, classed, draft.keys), path, path, for_others=True)
    stored = replace(ParquetSource(engine, path, [path]).table, delimiter=anonymous.table.delimiter)

    # Disguised values have lost their order, so their guarantee is measured just before.
    disguised = any(draft.actions[d.name].kind != "keep" for d in tier.visible_job.sensitive)
    checked = replace(anonymous, table=cleaned(anonymous.table) if disguised else stored)
    found = verify(tier.visible_job, checked, subject.settings)
    alone = left = None
    if grants and seen:
        as_it_is = replace(grants, parts=()).findings
        alone, left = as_it_is(seen[0]), grants.findings(seen[0])
        if left := left + sum(map(as_it_is, grants.views.as_received(stored, draft.exact))):
            raise DpreventError(f"level '{tier.level.name}' failed its audit after the repair.")

    shown = sum(1 - column.loss for column in Loss.of(tier.visible_job, anonymous.plan).columns)
    return ReleaseSummary(
        table=subject.policy.name,
        level=tier.level.name,
        method=tier.level.protection.method,
        asked=str(tier.level.protection.requirement),
        **{name: found[name] for name in ("rows", "k", "l", "t", "diversity", "classes")},
        information_loss=1 - shown / len(subject.roles.quasi),
        findings_in_source=None,
        findings_anonymized=alone,
        findings_repaired=left,
        changed=grants.count if grants else 0,
        columns={name: draft.done_to(name) for name in stored.names},
        column_groups=anonymous.column_groups,
        seconds=0,
    )
