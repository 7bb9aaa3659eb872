"""Give findings to the causes that they are symptoms of."""

from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.findings.audit import Audit
from dprevent.findings.standard import Claim
from dprevent.model.columns import Match
from dprevent.model.terms import Group


@dataclass(frozen=True)
class Scope:
    """Where a cause falls."""

    name: str
    group: Group
    context: tuple[Match, ...]
    proxy: tuple[Match, ...]
    harmed_in_group: int | None = None


def claims_of(scopes: Sequence[Scope], audit: Audit) -> tuple[Claim, ...]:
    """A finding goes first to a cause that it lies wholly in, and else to one that it overlaps.

    It must be about the cause's group, a part of it or a wider one. A context that fixes a proxy's
    column has no gap through that proxy.
    """
    terms = audit.terms
    layout, inside, overlapping = terms.layout, [], []
    for scope in scopes:
        own, mask = {*scope.context, *scope.proxy}, scope.group.mask
        columns, proxy_columns = ({item.column for item in part} for part in (own, scope.proxy))
        groups = [
            group.id
            for group in terms.groups
            if group == scope.group or (mask and group.mask & mask in (mask, group.mask))
        ]
        others = layout.encode(
            {i for i in layout.bits if i.column in columns and i not in own}.__contains__
        )
        fixed = layout.encode({i for i in layout.bits if i.column in proxy_columns}.__contains__)
        if own:
            inside.append(Claim(scope.name, groups, layout.encode(own.__contains__), others, fixed))
        if _carry_the_gap(scopes, scope.group, audit):
            overlapping.append(Claim(scope.name, groups, (), others, fixed))
    return (*inside, *overlapping)


def _carry_the_gap(scopes: Sequence[Scope], group: Group, audit: Audit) -> bool:
    """Whether a group's causes make half of its gap. If not, the findings outside them have other roots."""
    harmed = [scope.harmed_in_group for scope in scopes if scope.group == group]
    if None in harmed:
        return True
    whole = next((r for r in audit.short_rules if r.group_id == group.id and not r.size), None)
    if not whole:
        return True
    excess = whole.group_c - whole.group_n * whole.control_c / max(whole.control_n, 1)
    return bool(2 * sum(filter(None, harmed)) >= excess)
