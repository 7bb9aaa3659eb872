"""The four-fifths test of the exported audit: the twin of findings/impact/, in SQL alone."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dprevent.columns.expressions import any_holds, filled, holds
from dprevent.engines.templates import literal, render
from dprevent.findings.impact import rule
from dprevent.findings.impact.categories import Family, Split, splits_of
from dprevent.findings.standalone.labels import Labelling, any_value
from dprevent.findings.standard import counts_taken_from
from dprevent.model.terms import Terms


@dataclass(frozen=True)
class _Split:
    """SQL for a row's category in one split."""

    key: str  # null if its value is unknown, or is neither protected nor the reference
    label: str  # null unless it is protected
    has_reference: bool


@dataclass(frozen=True)
class _Family:
    splits: list[int]
    barring: int
    goes_by_highest: bool
    is_combination: bool


def four_fifths_steps(terms: Terms, labelling: Labelling) -> dict[str, str]:
    """Each step reads the one before it just once, since Spark plans a CTE anew for each use."""
    splits, counts = splits_of(terms), terms.roles.counts
    cuts = {reading.column: ",".join(reading.cuts) for reading in terms.readings}
    threshold = terms.settings.impact_threshold
    shared = {
        "splits": [_split(split, terms, labelling, cuts) for split in splits],
        "families": _families(splits, terms),
        "weighting": terms.roles.weighting,
        "counts": counts,
        "taken_from": counts_taken_from(counts),
        "small_share": rule.SMALL_SHARE,
        "threshold": threshold,
        "level": rule.LEVEL,
        "combinations_share": rule.COMBINATIONS_SHARE,
    }
    return {
        "categories": render("findings/standalone/four_fifths.categories", **shared),
        "compared": render("findings/standalone/four_fifths.compared", **shared),
        "failing": render("findings/standalone/four_fifths.failing", **shared),
    }


def _split(split: Split, terms: Terms, labelling: Labelling, cuts: Mapping[str, str]) -> _Split:
    columns, name = labelling.roles.columns, split.name
    value = any_value(name, columns, cuts[name])
    is_known = filled(columns[name])
    is_reference = f"coalesce({any_holds(terms.roles.references_in(name), columns)}, false)"
    named = " ".join(
        f"when {holds(match, columns)} then {literal(match.label)}"
        for match in split.conditions.values()
        if match in terms.named
    )
    label = named
    if split.by_value and name in labelling.bare:
        label += f" when {is_known} and not {is_reference} then {value.label}"
        other = f"when {is_reference} then '' when {is_known} then {value.key}"
    elif split.reference:
        other = f"when {is_reference} then ''"
    else:
        other = f"when {is_known} then {value.key if split.by_value else literal('')}"
    return _Split(f"case {named} {other} end", f"case {label} end", bool(split.reference))


def _families(splits: Sequence[Split], terms: Terms) -> list[_Family]:
    """Every choice of splits that takes at most one of each column."""
    by_column = itertools.groupby(range(len(splits)), key=lambda n: splits[n].name)
    families = []
    for choice in itertools.product(*([None, *own] for _, own in by_column)):
        if picked := [n for n in choice if n is not None]:
            family = Family.of([splits[n] for n in picked], terms.roles)
            families.append(
                _Family(picked, family.barring, family.goes_by_highest, family.is_combination)
            )
    return families
