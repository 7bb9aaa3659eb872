"""The partition behind every method: cut all open classes at once, until none can be cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.engines.base import Relation
from dprevent.model.privacy import Requirement
from dprevent.privacy.domains import Domain, codes_of
from dprevent.privacy.exposure import failing_classes
from dprevent.privacy.quasi_profiles import QuasiColumn, QuasiProfiles

SMALL_CLASS = 8  # times k
FEW_PROFILES = 100_000  # with no more than this, a small class may be cut within a value
PROPOSALS = 6  # for each class, where the counts cannot tell whether a cut is sound


@dataclass(frozen=True)
class Partition:
    """The class of each profile. The rows of a class are published alike."""

    members: Relation  # profile, class, step: see sql/privacy/partition.sql
    steps: int


def partition(
    profiles: QuasiProfiles,
    need: Requirement,
    domains: Sequence[Domain],
    within: Partition | None = None,
) -> Partition:
    """Cut on `domains`. The whole table, or each class of `within`, must meet `need` already."""
    engine, need = profiles.engine, replace(need, k=max(need.k, 1))
    if within is None:
        within = Partition(engine.view("privacy/partition.uncut", profiles=profiles.relation), 0)
    if not domains:
        return within
    columns, step = [profiles.columns[domain.position] for domain in domains], within.steps
    with engine.scope() as keep:
        closed = []
        still_open = engine.table(
            "privacy/partition.opened",
            profiles=profiles.relation,
            members=within.members,
            column_count=len(columns),
            k=need.k,
        )
        while still_open.rows:
            step += 1
            with engine.scope() as made:
                cuts = _best_cuts(profiles, need, columns, still_open)
                closed.append(engine.table("privacy/partition.closed", open=still_open, cuts=cuts))
                advanced = engine.table(
                    "privacy/partition.advanced",
                    open=still_open,
                    cuts=cuts,
                    columns=columns,
                    carried=profiles.counts + profiles.bit_columns + profiles.bounds,
                    k=need.k,
                    step=step,
                )
                made += [closed[-1], advanced]
            engine.drop(still_open)
            still_open = advanced
        keep.append(engine.union_table(closed))
    return Partition(keep[0], step)


def _best_cuts(
    profiles: QuasiProfiles, need: Requirement, columns: Sequence[QuasiColumn], still_open: Relation
) -> Relation:
    """One cut for each open class that has any."""
    engine, sensitive = profiles.engine, profiles.sensitive_counts
    unsure = any(counts.shared for counts in sensitive) and (need.t or need.values > 1)
    cuts = engine.table(
        "privacy/cuts",
        open=still_open,
        columns=columns,
        counts=profiles.counts,
        bit_columns=profiles.bit_columns,
        bounds=profiles.bounds,
        by_frequency=[column.position for column in columns if column.bits],
        checks=[counts.check(need) for counts in sensitive],
        k=need.k,
        small=SMALL_CLASS * need.k,
        within_values=len(columns) > 1 and profiles.relation.rows <= FEW_PROFILES,
        most=PROPOSALS if unsure else 1,
    )
    if not unsure:
        return cuts
    sides = engine.table(
        "privacy/partition.tried",
        open=still_open,
        cuts=cuts,
        columns=columns,
        profiles=profiles.relation,
        combinations=profiles.combinations,
        quasi_codes=codes_of(profiles.quasi),
        sensitive_codes=codes_of(profiles.sensitive),
    )
    failing = failing_classes(engine, sides, profiles.sensitive, profiles.table.records, need)
    return engine.table("privacy/partition.confirmed", cuts=cuts, failing=failing)
