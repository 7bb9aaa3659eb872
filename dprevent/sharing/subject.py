"""A table's policy, resolved against its source."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.columns import expressions
from dprevent.engines.duck import DuckEngine
from dprevent.errors import OptionError
from dprevent.model.columns import Field
from dprevent.model.conditions import parse_condition
from dprevent.model.privacy import PrivacySettings
from dprevent.privacy.quasi_profiles import ColumnRoles
from dprevent.sharing.policy import Level, TablePolicy
from dprevent.sharing.views import without_excluded
from dprevent.tables.source import Table
from dprevent.terms.medians import with_medians
from dprevent.text import counted


@dataclass(frozen=True)
class Subject:
    engine: DuckEngine
    source: Table
    policy: TablePolicy
    levels: Sequence[Level]
    settings: PrivacySettings  # with the identifiers and the decision among the kept columns
    decision: Field | None

    @classmethod
    def of(
        cls, engine: DuckEngine, source: Table, policy: TablePolicy, levels: Sequence[Level]
    ) -> "Subject":
        if policy.audit:
            policy = replace(policy, audit=with_medians(engine, source, policy.audit))
        roles, decision = ColumnRoles.of(source, policy.privacy), _decision(source, policy, levels)
        named = [source.field(name, "identifiers") for name in policy.identifiers]
        for field in set(named).intersection(roles.fields):
            raise OptionError(f"'{field.name}' is an identifier, so it can have no other role.")
        if decision in (*roles.quasi, *named):
            raise OptionError("the decision goes out cleaned, so it can only be sensitive or kept.")
        named += [decision] if decision and decision not in roles.sensitive else []
        settings = replace(policy.privacy, keep=(*policy.privacy.keep, *(f.name for f in named)))
        return cls(engine, source, policy, levels, settings, decision)

    @property
    def roles(self) -> ColumnRoles:
        return ColumnRoles.of(self.source, self.settings)

    @property
    def released(self) -> list[Field]:
        """The columns that some level shows anything of."""
        trusted = self.levels[0]
        return [f for f in self.roles.fields if not self.policy.action(trusted, f.name).blank]

    def fingerprint(self) -> str:
        """A digest of what the releases are made from, whatever the rows' order and unused columns."""
        policy, audit, source = self.policy, self.policy.audit, self.source
        conditions = audit.protected + audit.reference + audit.exclude if audit else ()
        used = {parse_condition(text, source.names, "The audit").column for text in conditions}
        used |= {field.name for field in self.roles.fields}
        texts = [expressions.text(source.field(name, "")) for name in sorted(used)]
        contents = self.engine.numbers("sharing/releases.contents", rows=source.rows, texts=texts)
        trees = [path.read_bytes().hex() for path in policy.privacy.hierarchy.values()]
        made_from = json.dumps([policy.spelled, contents, trees], sort_keys=True, default=str)
        return hashlib.sha256(made_from.encode()).hexdigest()

    def without_excluded(self) -> "Subject":
        """A recipient may be unable to tell such rows from decisions."""
        if not ((audit := self.policy.audit) and audit.exclude):
            return self
        kept = without_excluded(self.engine, self.source, audit)
        note = f"No release has the {counted(self.source.records - kept.records, 'excluded row')}."
        return replace(
            self,
            source=replace(kept, notes=(*kept.notes, note)),
            policy=replace(self.policy, audit=replace(audit, exclude=())),
        )


def _decision(source: Table, policy: TablePolicy, levels: Sequence[Level]) -> Field | None:
    if not policy.audit:
        return None
    name = parse_condition(policy.audit.adverse[0], source.names, "adverse").column
    for level in levels:
        if policy.action(level, name).kind not in ("keep", "hide"):
            raise OptionError(f"level '{level.name}' can only keep or hide the decision.")
    return source.field(name, "")
