"""One set of decisions for all levels, so that comparing levels cannot show which were changed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.engines.base import Engine, Relation
from dprevent.errors import DpreventError
from dprevent.findings.audit import Audit, run_audit
from dprevent.model.settings import RepairSettings
from dprevent.repair.method import Job
from dprevent.repair.minimal import minimal
from dprevent.sharing.views import View, Views
from dprevent.tables.source import Table
from dprevent.tables.updates import apply_changes
from dprevent.text import counted


@dataclass(frozen=True)
class Grants:
    """The adverse decisions that the repair has made favourable so far."""

    engine: Engine
    settings: RepairSettings
    column: str
    views: Views
    parts: tuple[Relation, ...] = ()

    @property
    def count(self) -> int:
        return sum(part.rows for part in self.parts)

    def applied(self, table: Table) -> Table:
        if not self.parts or self.column not in table.names:
            return table
        place = table.field(self.column, "").position
        changes = self.engine.table("sharing/releases.grants", parts=self.parts, place=place)
        return apply_changes(self.engine, table, changes).table

    def audit(self, view: View) -> Audit:
        return run_audit(self.engine, self.applied(view.table), view.terms, "Auditing the levels")

    def findings(self, view: View) -> int:
        with self.engine.scope():
            return self.audit(view).total()

    def repaired(self, views: Sequence[View]) -> "Grants":
        """Repair each view in turn until all are clean at once. Grants only add up, so this ends."""
        grants, clean, turn = self, 0, 0
        while clean < len(views):
            view = views[turn % len(views)]
            with self.engine.scope() as keep:
                audit = grants.audit(view)
                self.engine.stages.begin("Repairing")
                changes = minimal(Job(audit, self.settings, view.decision)).changes
                if changes.rows:
                    keep.append(changes)
            if changes.rows:
                grants, clean = replace(grants, parts=(*grants.parts, changes)), 0
                grants._check_limit()
            clean, turn = clean + 1, turn + 1
        return grants

    def _check_limit(self) -> None:
        limit = self.settings.max_changes
        if self.count > (most := math.floor(limit.of(self.views.source.terms.adverse))):
            raise DpreventError(
                f"The repair would change {counted(self.count, 'decision')} or more, but "
                f"max_changes = {limit} allows {most:,}. Raise it or alpha, or name fewer groups."
            )
