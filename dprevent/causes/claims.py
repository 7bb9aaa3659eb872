"""Give findings to the causes that they are symptoms of."""

from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.findings.standard import Claim
from dprevent.model.columns import Match
from dprevent.model.terms import Group, Terms


@dataclass(frozen=True)
class Scope:
    """Where a cause falls."""

    name: str
    group: Group
    context: tuple[Match, ...]
    proxy: tuple[Match, ...]


def claims_of(scopes: Sequence[Scope], terms: Terms) -> tuple[Claim, ...]:
    """A finding goes first to a cause that it lies wholly in, and else to one that it overlaps.

    It must be about the cause's group, a part of it or a wider one. A context that fixes a proxy's
    column has no gap through that proxy.
    """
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
        overlapping.append(Claim(scope.name, groups, (), others, fixed))
    return (*inside, *overlapping)
