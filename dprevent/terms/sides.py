"""The terms of each side of the truth. On either side, one of the two decisions is the error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.engines.base import Engine, Row
from dprevent.errors import TableError, flag
from dprevent.model.measures import MEASURES
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.terms.groups import count_by_group_bits, make_groups
from dprevent.text import listed


@dataclass(frozen=True)
class Side:
    terms: Terms  # with the same groups as the whole table, in the same order
    counts: Sequence[Row]  # by group_bits


def side_of(engine: Engine, table: Table, whole: Terms, *, merited: bool) -> Side:
    """The rows that merited the adverse decision, or those that did not."""
    roles, settings = replace(whole.roles, merited=merited), whole.settings
    if merited:  # the error is the favourable decision, and too few of them is the harm
        settings = replace(settings, measure=MEASURES["selection-ratio"], alpha=1 / settings.alpha)
    counts = count_by_group_bits(engine, table, roles)
    rows = sum(count.n for count in counts)
    if not rows:
        raise TableError(
            flag("truth") + f": {'no' if merited else 'every'} counted row meets "
            f"{listed(match.label for match in roles.truth)}, so the truth has only one value."
        )
    masks = [group.mask for group in whole.groups]
    terms = replace(
        whole,
        settings=settings,
        roles=roles,
        rows=rows,
        adverse=sum(count.c for count in counts),
        groups=make_groups(counts, roles, whole.named, settings, masks),
        notes=(),
    )
    return Side(terms, counts)
