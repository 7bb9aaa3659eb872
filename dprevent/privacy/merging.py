"""Mend nested partitions after their sensitive values have changed."""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.engines.base import Relation
from dprevent.model.privacy import Requirement
from dprevent.privacy.exposure import diversity
from dprevent.privacy.partition import Partition
from dprevent.privacy.quasi_profiles import QuasiProfiles


def cuts_to_undo(
    census: QuasiProfiles, changed: QuasiProfiles, parts: Sequence[tuple[Partition, Requirement]]
) -> Relation | None:
    """Those that made a class which misses l or t in the `changed` table."""
    engine, found = census.engine, []
    for part, need in parts:
        held = engine.table(
            "privacy/held",
            census=census,
            members=part.members,
            combinations=changed.combinations,
            sensitive=changed.sensitive,
        )
        measured = diversity(engine, held, changed.sensitive, census.table.records, need)
        failing = engine.table("privacy/failing", measured=measured, need=need)
        if failing.rows:
            found.append(engine.view("privacy/undone_cuts", members=part.members, failing=failing))
    return engine.table("engines/together", relations=found) if found else None


def without(census: QuasiProfiles, part: Partition, undone: Relation) -> Partition:
    """Partitions that were nested still are, if each loses the same cuts."""
    members = census.engine.table("privacy/merged", members=part.members, undone=undone)
    return replace(part, members=members)
