"""Refuse a policy whose levels, pooled, could tell more than the most trusted of them."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from dprevent.errors import OptionError
from dprevent.model.conditions import readings
from dprevent.sharing.policy import Level, Policy, TablePolicy, about
from dprevent.text import fold

_ORDER = "Levels go from most to least trusted."


def nested(policy: Policy) -> Policy:
    """The policy with each level also held to all that the more trusted ones ask.

    A level's classes are unions of the more trusted level's, so they meet its guarantee anyway.
    """
    _check_columns_exist(policy)
    for trusted, other in itertools.combinations(policy.levels, 2):
        _check_methods(trusted, other)
        _check_strength(trusted, other)
    for table in policy.tables:
        with about(f"Table '{table.name}'"):
            _check_table(table, policy.levels_of(table))
    needs = itertools.accumulate(
        (level.protection.requirement for level in policy.levels), lambda a, b: a & b
    )
    levels = (
        replace(level, protection=replace(level.protection, requirement=need))
        for level, need in zip(policy.levels, needs, strict=True)
    )
    return replace(policy, levels=tuple(levels))


def _columns(table: TablePolicy) -> list[str]:
    """Those with a role, and every way to read the decision's name."""
    roles, adverse = table.privacy, table.audit.adverse[:1] if table.audit else ()
    decision = [reading.column for text in adverse for reading in readings(text)]
    return [*roles.quasi, *roles.sensitive, *roles.keep, *table.identifiers, *decision]


def _check_columns_exist(policy: Policy) -> None:
    known = {fold(column) for table in policy.tables for column in _columns(table)}
    for level in policy.levels:
        for column in sorted(level.columns.keys() - known):
            raise OptionError(f"Level '{level.name}': no table gives the column '{column}' a role.")


def _check_methods(trusted: Level, other: Level) -> None:
    one, two = trusted.protection, other.protection
    if one.method != two.method:
        raise OptionError(
            f"Level '{trusted.name}' uses {one.method} and '{other.name}' uses {two.method}. The "
            "columns that they share would join their rows, and undo what each hides. "
            "Give every level the same method."
        )
    if (one.overlap, one.column_groups) != (two.overlap, two.column_groups):
        raise OptionError(
            f"Levels '{trusted.name}' and '{other.name}' would group the columns differently, so "
            "together they would link groups again. Give them the same overlap and column_groups."
        )


def _check_strength(trusted: Level, other: Level) -> None:
    one, two = trusted.protection.requirement, other.protection.requirement
    shared = one.diversities.keys() & two.diversities.keys()
    if (
        two.k < one.k
        or two.t > one.t > 0
        or any(two.diversities[kind] < one.diversities[kind] for kind in shared)
    ):
        raise OptionError(
            f"Level '{other.name}' ({two}) asks for less than '{trusted.name}' ({one}) before it, "
            f"so it would tell more than the level that is trusted more. {_ORDER}"
        )


def _check_table(table: TablePolicy, levels: Sequence[Level]) -> None:
    roles = table.privacy
    for (trusted, other), column in itertools.product(itertools.pairwise(levels), _columns(table)):
        first, second = table.action(trusted, column), table.action(other, column)
        if not second.tells_no_more_than(first):
            raise OptionError(
                f"'{column}' is '{first}' at level '{trusted.name}' but '{second}' at "
                f"'{other.name}', so pooling them would tell more than '{trusted.name}' does. {_ORDER}"
            )
    for level in levels:
        protection = level.protection
        roles.check(protection)
        for column in table.identifiers:
            if table.action(level, column).legible and (
                protection.requirement.k > 1 or protection.requirement.on_sensitive
            ):
                raise OptionError(
                    f"level '{level.name}' shows the identifier '{column}', which would undo its "
                    "guarantee. Hide it, mask it whole, pseudonymize or encrypt it, or give the level only k = 1."
                )
            if protection.method == "slice" and not table.action(level, column).blank:
                raise OptionError(
                    f"a sliced row is nobody's, so '{column}' would point to the wrong person at "
                    f"level '{level.name}'. Hide it, or use bucketize."
                )
        for column in roles.quasi + roles.sensitive:
            if table.action(level, column).last:
                raise OptionError(
                    f"level '{level.name}' shows the end of '{column}'. That suits only kept "
                    "columns and identifiers: mask it whole."
                )
        if protection.method != "generalize" and all(
            table.action(level, column).blank for column in roles.sensitive
        ):
            raise OptionError(
                f"level '{level.name}' shows no sensitive column, so {protection.method} would "
                "protect nothing. Use generalize."
            )
