"""Cluster the columns for slicing, by mean-square contingency and k-medoids."""

import itertools
from collections.abc import Callable, Sequence

from dprevent.errors import OptionError, flag
from dprevent.model.columns import Field
from dprevent.model.privacy import PrivacySettings, Protection
from dprevent.privacy.domains import read_domains
from dprevent.privacy.quasi_profiles import ColumnRoles, QuasiProfiles

BINS = 16  # a column with more values is compared in this many ranges
SAMPLE = 20_000  # about how many rows are compared
_Distance = Callable[[Field, Field], float]


def column_groups(
    profiles: QuasiProfiles, settings: PrivacySettings, protection: Protection
) -> list[list[Field]]:
    """The last group is the sensitive columns, with the quasi-identifier closest to them."""
    roles = ColumnRoles.of(profiles.table, settings)
    distance = _distances(profiles, settings, roles)
    companion = min(roles.quasi, key=lambda own: min(distance(own, s) for s in roles.sensitive))
    others = [f for f in roles.quasi + roles.keep if protection.overlap or f != companion]
    if not others:
        raise OptionError(
            "Slicing needs a second quasi-identifier, a kept column or " + flag("overlap") + "."
        )
    count = (protection.column_groups or 1 + (len(others) + 2) // 3) - 1
    if count > len(others):
        raise OptionError(
            flag("column_groups") + f": these columns make {len(others) + 1} groups at most."
        )
    return [*_k_medoids(others, count, distance), [companion, *roles.sensitive]]


def _distances(profiles: QuasiProfiles, settings: PrivacySettings, roles: ColumnRoles) -> _Distance:
    engine, table = profiles.engine, profiles.table
    with engine.scope():
        kept = read_domains(engine, table, settings, roles.keep, as_text=roles.keep)
        domains = [*profiles.quasi, *profiles.sensitive, *kept.values()]
        binned = engine.table(
            "privacy/column_groups.binned",
            rows=table.rows,
            domains=domains,
            bins=BINS,
            share=min(SAMPLE / table.records, 1),
        )
        found = engine.numbers(
            "privacy/column_groups.contingency",
            binned=binned,
            places=[domain.position for domain in domains],
        )
    strength = {frozenset(places): round(contingency, 9) for *places, contingency in found}
    return lambda a, b: 1 - strength.get(frozenset((a.position, b.position)), a == b)


def _k_medoids(fields: Sequence[Field], count: int, distance: _Distance) -> list[list[Field]]:
    """Partitioning around medoids: add the best one at a time, then swap while that helps."""

    def cost(medoids: Sequence[Field]) -> float:
        return round(sum(min(distance(field, medoid) for medoid in medoids) for field in fields), 9)

    medoids: list[Field] = []
    while len(medoids) < count:
        medoids = min(([*medoids, field] for field in fields if field not in medoids), key=cost)
    while True:
        swaps = (
            [new if medoid == old else medoid for medoid in medoids]
            for old, new in itertools.product(medoids, fields)
            if new not in medoids
        )
        if (best := min([medoids, *swaps], key=cost)) is medoids:
            break
        medoids = best
    nearest = {f: min(medoids, key=lambda m: (m != f, distance(f, m))) for f in fields}
    return [[field for field in fields if nearest[field] == medoid] for medoid in medoids]
