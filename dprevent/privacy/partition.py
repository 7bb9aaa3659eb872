"""The partition behind every method: cut all open classes at once, until none can be cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.engines.base import Relation
from dprevent.model.privacy import Requirement
from dprevent.privacy.domains import Domain
from dprevent.privacy.exposure import diversity
from dprevent.privacy.quasi_profiles import QuasiProfiles

SMALL_CLASS = 8  # times k
FEW_PROFILES = 100_000  # with no more than this, a small class may be cut within a value
PROPOSALS = 6  # for each class, where lanes cannot tell whether a cut is sound


@dataclass(frozen=True)
class Partition:
    members: Relation  # profile, class, step: see sql/privacy/advanced.sql
    steps: int


def partition(
    census: QuasiProfiles,
    need: Requirement,
    domains: Sequence[Domain],
    within: Partition | None = None,
) -> Partition:
    """Cut on `domains`. The whole table, or each class of `within`, must meet `need` already."""
    engine, need = census.engine, replace(need, k=max(need.k, 1))
    within = within or Partition(engine.view("privacy/uncut", profiles=census.profiles), 0)
    if not domains:
        return within
    shared = {"census": census, "domains": domains, "need": need}
    fine = len(domains) > 1 and census.profiles.rows <= FEW_PROFILES
    unsure = any(lanes.merged for lanes in census.lanes) and (need.t or need.values > 1)
    step = within.steps
    with engine.scope() as keep:
        profiles = engine.table("privacy/opened", members=within.members, **shared)
        closed = []
        while profiles.rows:
            step += 1
            with engine.scope() as made:
                cuts = engine.table(
                    "privacy/cuts",
                    open=profiles,
                    small=SMALL_CLASS * need.k,
                    fine=fine,
                    most=PROPOSALS if unsure else 1,
                    **shared,
                )
                if unsure:
                    sides = engine.table("privacy/tried", open=profiles, cuts=cuts, **shared)
                    measured = diversity(
                        engine, sides, census.sensitive, census.table.records, need
                    )
                    failing = engine.table("privacy/failing", measured=measured, need=need)
                    cuts = engine.table("privacy/confirmed", cuts=cuts, failing=failing)
                made.append(engine.table("privacy/closed", open=profiles, cuts=cuts))
                made.append(
                    engine.table("privacy/advanced", open=profiles, cuts=cuts, step=step, **shared)
                )
            engine.drop(profiles)
            closed.append(made[0])
            profiles = made[1]
        keep.append(engine.table("engines/together", relations=closed))
    return Partition(keep[0], step)
