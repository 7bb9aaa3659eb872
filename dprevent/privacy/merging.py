"""Mend nested partitions after their sensitive values have changed."""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.engines.base import Relation
from dprevent.model.privacy import Requirement
from dprevent.privacy.domains import codes_of
from dprevent.privacy.exposure import failing_classes
from dprevent.privacy.partition import Partition
from dprevent.privacy.quasi_profiles import QuasiProfiles


def cuts_to_undo(
    profiles: QuasiProfiles, changed: QuasiProfiles, parts: Sequence[tuple[Partition, Requirement]]
) -> Relation | None:
    """The cuts that made a class which misses l or t in the `changed` table."""
    engine, found = profiles.engine, []
    for part, need in parts:
        held = engine.table(
            "privacy/merging.held",
            profiles=profiles.relation,
            quasi_codes=codes_of(profiles.quasi),
            members=part.members,
            combinations=changed.combinations,
            sensitive_codes=codes_of(changed.sensitive),
        )
        failing = failing_classes(engine, held, changed.sensitive, profiles.table.records, need)
        if failing.rows:
            found.append(
                engine.view("privacy/merging.undone_cuts", members=part.members, failing=failing)
            )
    return engine.union_table(found) if found else None


def without(profiles: QuasiProfiles, part: Partition, undone: Relation) -> Partition:
    """Partitions that were nested still are, if each loses the same cuts."""
    members = profiles.engine.table("privacy/merging.merged", members=part.members, undone=undone)
    return replace(part, members=members)
