"""One table at every level: partitions nested from the least trusted on, and what each level shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.model.columns import Field
from dprevent.model.privacy import PrivacySettings
from dprevent.privacy.anonymous_table import AnonymousTable, lay_out
from dprevent.privacy.feasible import check_feasible
from dprevent.privacy.keys import derive
from dprevent.privacy.method import Job
from dprevent.privacy.partition import Partition
from dprevent.privacy.quasi_profiles import QuasiProfiles
from dprevent.privacy.run import METHODS, job_for
from dprevent.sharing.actions import Action
from dprevent.sharing.ciphers import disguise
from dprevent.sharing.policy import Level, TablePolicy, about
from dprevent.tables.source import Table


@dataclass(frozen=True)
class Tier:
    """A level of one table."""

    level: Level
    policy: TablePolicy
    job: Job  # with every column that goes out
    parts: Sequence[Partition]

    def action(self, field: Field) -> Action:
        return self.policy.action(self.level, field.name)

    @property
    def visible_job(self) -> Job:
        """The job without the columns that are masked whole."""
        return replace(self.job, fields=[f for f in self.job.fields if not self.action(f).blank])


def nest(
    profiles: QuasiProfiles, policy: TablePolicy, settings: PrivacySettings, levels: Sequence[Level]
) -> list[Tier]:
    """Each level refines the finest parts of the less trusted one after it."""
    for level in levels:
        with about(f"level '{level.name}'"):
            check_feasible(profiles, level.protection.requirement)
    whole, tiers = job_for(profiles, settings, levels[0].protection), list[Tier]()
    for level, finer in reversed(list(zip(levels, [None, *levels], strict=False))):
        fields = [f for f in whole.fields if policy.action(level, f.name).kind != "hide"]
        tier = Tier(level, policy, replace(whole, protection=level.protection, fields=fields), ())
        parts = METHODS[level.protection.method].part(
            tier.visible_job,
            tiers[0].parts[-1] if tiers else None,
            finer.protection.requirement.k if finer else 1,
        )
        tiers.insert(0, replace(tier, parts=parts))
    return tiers


@dataclass(frozen=True)
class Draft:
    """What a level shows, with the source's decisions and in no order yet."""

    tier: Tier
    keys: Relation
    anonymous: AnonymousTable
    actions: dict[str, Action]  # by the name that a column goes out under
    shown: Table  # the anonymous table, disguised

    @classmethod
    def of(
        cls, engine: DuckEngine, tier: Tier, source: Table, decision: Field | None, secret: bytes
    ) -> "Draft":
        release = (tier.policy.name, tier.level.name)
        plan = METHODS[tier.level.protection.method].plan(tier.job, tier.parts)
        keys = engine.load_keys(shuffle=derive(secret, "shuffle", *release).hex()[:32])
        anonymous = lay_out(tier.job.profiles, source, plan, keys, decision)
        actions = {anonymous.field(column): tier.action(column.source) for column in plan.columns}
        shown = disguise(engine, anonymous.table, actions, secret, *release)
        return cls(tier, keys, anonymous, {f.name: action for f, action in actions.items()}, shown)

    @property
    def exact(self) -> set[str]:
        """The columns that show the source's own cells."""
        plain = (self.anonymous.field(c).name for c in self.anonymous.plan.columns if not c.labels)
        return {name for name in plain if self.actions[name].kind == "keep"}

    def done_to(self, name: str) -> str:
        action = str(self.actions.get(name, "keep"))
        return (
            "generalize"
            if action == "keep" and name in self.actions.keys() - self.exact
            else action
        )
