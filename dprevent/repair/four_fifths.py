"""How many grants bring the groups that fail the four-fifths rule up to it."""

import math
from collections.abc import Collection

from dprevent.causes.assess import Assessment
from dprevent.model.terms import Group
from dprevent.results.audits import AuditResult


def failing_groups(result: AuditResult) -> set[str]:
    return {g.group for g in result.groups if g.fails_four_fifths and result.impact_counts}


def grants_needed(assessed: Assessment, owed: Collection[str]) -> dict[Group, int]:
    """For the `owed` groups that are under the threshold, on one column or combination at a time.

    Groups on the same columns share no rows, and those on fewer columns go first, since grants to
    them also lift their combinations.
    """
    terms, needed = assessed.audit.terms, {}
    lines = {line.group: line for line in assessed.result.impact if line.role == "protected"}
    for group in terms.groups:
        line = lines[group.label] if group.label in owed else None
        if line and line.four_fifths not in (None, "pass", "explained"):
            compared = line.adjusted_compared_rate or line.compared_rate or 0
            wanted = math.ceil(terms.settings.impact_threshold * compared * line.rows - 1e-9)
            needed[group] = min(line.adverse, max(1, wanted - (line.rows - line.adverse)))
    first = next(iter(needed), None)
    return {group: n for group, n in needed.items() if first and group.columns == first.columns}
