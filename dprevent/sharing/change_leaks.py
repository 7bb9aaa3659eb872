"""Refuse a release in which the changed decisions would stand out."""

from collections.abc import Sequence

from dprevent.columns.matching import find_value
from dprevent.errors import OptionError
from dprevent.model.columns import Field
from dprevent.sharing.decisions import Grants
from dprevent.terms.items import filled_in_afterwards, gives_decision_away
from dprevent.terms.resolve import shapes_of
from dprevent.text import counted


def check_changes_blend_in(
    grants: Grants, released: Sequence[Field], quasi: Sequence[Field]
) -> None:
    """A quasi-identifier may settle the decision, since that is what redlining is."""
    if not grants.count:
        return
    source = grants.views.source
    others = [field for field in released if field.name != grants.column]
    shapes = shapes_of(grants.engine, source.table, source.terms, others)
    for field in others:
        shape = shapes[field.name]
        if filled_in_afterwards(field.name, shape) or (
            field not in quasi and gives_decision_away(shape)
        ):
            raise OptionError(
                f"'{field.name}' follows from the decision, so it would show which decisions were "
                "changed. Give it no role, or hide it at every level."
            )
    decision, change_to = source.decision, grants.settings.change_to
    if change_to is not None and len(decision.favourable) > 1:
        value = find_value(change_to, decision.roles.decision, decision.favourable)
        if (rows := value.rows if value else 0) < grants.count:
            raise OptionError(
                f"{counted(grants.count, 'decision')} would become '{change_to}', which only {rows:,} "
                "have now, so that value would show which were changed. Choose a common change_to, "
                "or publish a decision of just two values."
            )
