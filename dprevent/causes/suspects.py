"""A possible direct cause: a group within a context, as two terms of the model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dprevent.causes.design import Coefficients, Features
from dprevent.causes.factors import Factor
from dprevent.model.columns import Match
from dprevent.model.layout import Layout
from dprevent.model.terms import Group

RIDGE = 0.01  # as if any effect were known beforehand to lie within about 10 in log-odds
CONTROL_LEVEL, GROUP_LEVEL = 1, 2
CONTEXT_TERM, GROUP_TERM = 0, 1
# The context has a term of its own, so that a legitimate interaction is not blamed on the group.
BOTH_TERMS = Features(np.array([[0.0, 0], [1, 0], [1, 1]]), np.zeros((3, 2)), RIDGE)
CONTEXT_ALONE = Features(BOTH_TERMS.steps * [1, 0], BOTH_TERMS.slopes, RIDGE)


@dataclass(frozen=True)
class Suspect:
    group: Group
    context: tuple[Match, ...]
    layout: Layout

    def __hash__(self) -> int:
        return hash((self.group.id, self.context))

    @property
    def group_term(self) -> Coefficients:
        """The weights that pick the group's coefficient out of a fit."""
        return {self.factor: np.eye(2)[GROUP_TERM]}

    @cached_property
    def factor(self) -> Factor:
        inside = [
            f"(item_bits_{word} & {bit}) <> 0"
            for word, bit in map(self.layout.bits.__getitem__, self.context)
        ]
        return sides_factor(
            self.group.mask,
            f"(group_bits & {self.group.barring}) = 0",
            " and ".join(inside) or "true",
        )


def sides_factor(mask: int, is_control: str, in_context: str = "true") -> Factor:
    """Level 2 is the group within the context, level 1 its control rows there, and 0 the rest."""
    return Factor(
        3,
        f"case when not ({in_context}) then 0 when (group_bits & {mask}) = {mask} then {GROUP_LEVEL} "
        f"when {is_control} then {CONTROL_LEVEL} else 0 end",
    )
