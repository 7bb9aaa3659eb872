"""Build one table's releases: nest the levels, repair once for all, and check each as it is stored."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dprevent.discovery.summary import summarize
from dprevent.engines.duck import DuckEngine
from dprevent.errors import DpreventError, OptionError
from dprevent.model.conditions import parse_condition
from dprevent.model.sharing_results import ReleaseSummary
from dprevent.model.terms import Field
from dprevent.model.text import counted
from dprevent.privacy.census import Cast, Census
from dprevent.privacy.domains import read_domains
from dprevent.privacy.feasible import check_feasible
from dprevent.privacy.merging import cuts_to_undo, without
from dprevent.privacy.notes import reading_notes
from dprevent.privacy.run import Loss, verify
from dprevent.privacy.sheet import in_secret_order
from dprevent.sharing.decisions import Grants
from dprevent.sharing.levels import Draft, Tier, nest
from dprevent.sharing.policy import Level, TablePolicy
from dprevent.sharing.telltales import check_changes_blend_in
from dprevent.sharing.views import View, Views, without_excluded
from dprevent.tables.export import convert
from dprevent.tables.parquet_source import ParquetSource
from dprevent.tables.source import Table


class Build:
    """Resolves a table's policy against its source when it is made."""

    def __init__(
        self, engine: DuckEngine, source: Table, policy: TablePolicy, levels: Sequence[Level]
    ) -> None:
        self._engine, self._source, self._policy, self._levels = engine, source, policy, levels
        self._decision, self.notes = self._find_decision(), list(source.notes)
        cast = Cast.of(source, policy.privacy)
        named = [source.field(name, "identifiers") for name in policy.identifiers]
        for field in set(named).intersection(cast.quasi + cast.sensitive + cast.keep):
            raise OptionError(f"'{field.name}' is an identifier, so it can have no other role.")
        if self._decision in (*cast.quasi, *named):
            raise OptionError("the decision goes out cleaned, so it can only be sensitive or kept.")
        named += [self._decision] if self._decision and self._decision not in cast.sensitive else []
        self._roles = replace(policy.privacy, keep=(*policy.privacy.keep, *(f.name for f in named)))
        self._cast = Cast.of(source, self._roles)

    def _find_decision(self) -> Field | None:
        if not (audit := self._policy.audit):
            return None
        name = parse_condition(audit.adverse[0], self._source.names, "adverse").column
        for level in self._levels:
            if self._policy.action(level, name).kind not in ("keep", "hide"):
                raise OptionError(f"level '{level.name}' can only keep or hide the decision.")
        return self._source.field(name, "")

    def fingerprint(self) -> str:
        """Of all that the releases are made from. The order of the rows and unused columns are not."""
        policy, audit, cast = self._policy, self._policy.audit, self._cast
        conditions = audit.protected + audit.reference + audit.exclude if audit else ()
        used = {
            parse_condition(text, self._source.names, "The audit").column for text in conditions
        }
        used |= {field.name for field in cast.quasi + cast.sensitive + cast.keep}
        fields = [self._source.field(name, "") for name in sorted(used)]
        contents = self._engine.numbers("sharing/contents", rows=self._source.rows, fields=fields)
        trees = [path.read_bytes().hex() for path in policy.privacy.hierarchies.values()]
        made_from = json.dumps([policy.spelled, contents, trees], sort_keys=True, default=str)
        return hashlib.sha256(made_from.encode()).hexdigest()

    def run(self, secret: bytes, folder: Path) -> dict[Path, ReleaseSummary]:
        """Write each level's release into the folder."""
        self._leave_out_excluded()
        engine, source, policy = self._engine, self._source, self._policy
        started, views, first = time.perf_counter(), self._views(), None
        if views and self._decision:
            none = Grants(engine, policy.repair, self._decision.name, views.source.terms.adverse)
            first = none.repaired([views.source])
        engine.stages.begin("Partitioning")
        strictest = self._levels[-1].protection.requirement
        census = Census.take(
            engine, first.applied(source) if first else source, self._roles, strictest
        )
        self.notes += reading_notes(census.quasi, census.sensitive, strictest)
        tiers = nest(census, policy, self._roles, self._levels)
        while True:
            engine.stages.begin("Laying out the levels")
            drafts = [Draft.of(engine, tier, source, self._decision, secret) for tier in tiers]
            seen = [self._seen(views, draft) for draft in drafts]
            every = [view for own in seen for view in own]
            grants = first.repaired([*every, views.source]) if first and views else None
            if not (mended := self._mended(census, tiers, grants)):
                break
            tiers = mended
        if views and grants:
            self._check_source(views.source, grants)
        shared, made = (time.perf_counter() - started) / len(tiers), {}
        for draft, own in zip(drafts, seen, strict=True):
            path, started = folder / f"{len(list(folder.iterdir()))}.parquet", time.perf_counter()
            summary = self._finish(draft, path, views, own, grants)
            made[path] = replace(summary, seconds=shared + time.perf_counter() - started)
        return made

    def _leave_out_excluded(self) -> None:
        """A recipient may be unable to tell them from decisions."""
        if (audit := self._policy.audit) and audit.exclude:
            rows, self._source = (
                self._source.records,
                without_excluded(self._engine, self._source, audit),
            )
            self._policy = replace(self._policy, audit=replace(audit, exclude=()))
            self.notes.append(
                f"No release has the {counted(rows - self._source.records, 'excluded row')}."
            )

    def _released(self) -> list[Field]:
        fields = self._cast.quasi + self._cast.sensitive + self._cast.keep
        return [f for f in fields if not self._policy.action(self._levels[0], f.name).blank]

    def _views(self) -> Views | None:
        if not (audit := self._policy.audit):
            return None
        names = [field.name for field in self._released()]
        return Views(self._engine, self._source, audit, self._policy.repair.change_to, names)

    def _seen(self, views: Views | None, draft: Draft) -> list[View]:
        if not views or not self._decision or self._decision.name not in draft.actions:
            return []
        true = views.with_true_groups(draft.shown, draft.exact)
        return [true, *views.as_received(draft.shown, draft.exact)]

    def _mended(
        self, census: Census, tiers: list[Tier], grants: Grants | None
    ) -> list[Tier] | None:
        """Where the decision is sensitive, a repair can break l or t. Such classes are merged."""
        if not (grants and census.guided and self._decision in self._cast.sensitive):
            return None
        table = grants.applied(self._source)
        sensitive = read_domains(self._engine, table, self._roles, (), sensitive=[self._decision])
        changed = replace(census, table=table, sensitive=tuple(sensitive.values()))
        check_feasible(changed, self._levels[-1].protection.requirement)
        parts = [(part, tier.job.protection.requirement) for tier in tiers for part in tier.parts]
        if not (undone := cuts_to_undo(census, changed, parts)):
            return None
        return [replace(t, parts=[without(census, p, undone) for p in t.parts]) for t in tiers]

    def _check_source(self, view: View, grants: Grants) -> None:
        with self._engine.scope():
            found = summarize(replace(grants, parts=()).audit(view))
        self._found = found.direct + found.indirect
        self.notes += found.notes[len(self._source.notes) :]
        self.notes += [
            f"The audit proves nothing about {group.group}: {group.inconclusive}."
            for group in found.groups
            if group.inconclusive and (group.named or found.verdict == "inconclusive")
        ]
        check_changes_blend_in(view, grants, self._released(), self._cast.quasi)

    def _finish(
        self, draft: Draft, path: Path, views: Views | None, seen: list[View], grants: Grants | None
    ) -> ReleaseSummary:
        """Write a release, and check what the file holds."""
        engine, tier, sheet = self._engine, draft.tier, draft.sheet
        cleaned = grants.applied if grants else lambda table: table
        engine.stages.begin("Writing and checking")
        finished = cleaned(draft.shown)
        rows = engine.view("sharing/classed", rows=finished.rows, sheet=sheet.table.rows)
        ordered = in_secret_order(
            engine, replace(sheet, table=replace(finished, rows=rows)), draft.keys
        )
        convert(engine, ordered, path, path)
        stored = ParquetSource(engine, path, [path]).table
        # Disguised values have lost their order, so their guarantee is measured just before.
        disguised = any(draft.actions[d.name].kind != "keep" for d in tier.telling.sensitive)
        checked = (
            cleaned(sheet.table) if disguised else replace(stored, delimiter=sheet.table.delimiter)
        )
        found = verify(tier.telling, replace(sheet, table=checked), self._roles)
        alone = left = None
        if views and grants and seen:
            alone = replace(grants, parts=()).findings(seen[0])
            received = views.as_received(stored, draft.exact)
            left = grants.findings(seen[0])
            left += sum(map(replace(grants, parts=()).findings, received))
            if left:
                raise DpreventError(f"level '{tier.level.name}' failed its audit after the repair.")
        loss = Loss.of(tier.telling, sheet.plan)
        lost = (
            sum(column.loss for column in loss.columns) + len(self._cast.quasi) - len(loss.columns)
        )
        return ReleaseSummary(
            table=self._policy.name,
            level=tier.level.name,
            method=tier.level.protection.method,
            asked=str(tier.level.protection.requirement),
            **{name: found[name] for name in ("rows", "k", "l", "t", "diversity", "classes")},
            information_loss=lost / len(self._cast.quasi),
            findings_in_source=self._found if grants else None,
            findings_anonymized=alone,
            findings_repaired=left,
            changed=grants.count if grants else 0,
            columns={name: draft.done_to(name) for name in stored.names},
            column_groups=sheet.column_groups,
            seconds=0,
        )
