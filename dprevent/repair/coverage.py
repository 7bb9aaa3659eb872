"""Which classes of rows each working rule covers, and what a grant there does to the rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dprevent.model.measures import Rates
from dprevent.model.settings import Settings

Flags = NDArray[np.bool_ | np.int8]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
ALL = slice(None)


@dataclass(frozen=True)
class Constraint:
    """One working rule. Its context and premise go by their bit in a class's signature."""

    rates: Rates  # before any grant
    context: int
    premise: int
    mask: int  # of the group
    barring: int  # of the group
    is_direct: bool
    scale: int  # what one row counts for in the group's and the control's rates
    is_first: bool  # whether the first audit found it

    @property
    def own_rows(self) -> int:
        """The grants after which the group has no adverse row left."""
        return int(-(-self.rates.group.c // self.scale))

    def less(self, group: int, context: int, control: int) -> Rates:
        return self.rates.less(
            group=group * self.scale, context=context, control=control * self.scale
        )


class Coverage:
    """Each rule as `effect @ grants > need`, scaled so that one of its own rows has effect 1.

    The matrix of effects can be large, so it is built a few classes or rules at a time.
    """

    def __init__(
        self,
        constraints: Sequence[Constraint],
        cells: Counts,
        signatures: Counts,
        settings: Settings,
    ) -> None:
        self.constraints, self._measure, self._alpha = constraints, settings.measure, settings.alpha
        as_bytes = np.ascontiguousarray(signatures, dtype="<i8").view(np.uint8)
        self._bytes = np.ascontiguousarray(as_bytes.T)
        kinds, self._kind = np.unique(cells, return_inverse=True)
        masks = np.array([rule.mask for rule in constraints])[:, None]
        member = kinds & masks == masks
        self._leads: Flags = (
            member | np.array([not rule.is_direct for rule in constraints])[:, None]
        )
        unbarred = kinds & np.array([rule.barring for rule in constraints])[:, None] == 0
        self._compared = member | unbarred
        self._control = unbarred & ~member if settings.by_reference else None
        self._context = np.array([rule.context for rule in constraints])
        self._premise = np.array([rule.premise for rule in constraints])
        rows = np.array([self._row(rule) for rule in constraints])
        self._weights: Floats = rows[:, :3].T
        self.need: Floats = rows[:, 3]

    def _row(self, rule: Constraint) -> tuple[float, float, float, float]:
        """The effect of one fewer adverse row in each of the three rates, and the need."""
        excess = self._measure.excess(rule.rates, self._alpha)
        group, context, control = (
            excess - self._measure.excess(rule.less(*rows), self._alpha)
            for rows in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
        )
        own = group + context
        if own <= 0:  # the measure stays put until the group's last adverse row is gone
            return 1, 0, 0, rule.own_rows - 0.5
        return (
            group / own,
            context / own,
            control / own,
            (excess - self._measure.least_excess) / own,
        )

    def _inside(self, bits: Counts, classes: Counts | slice) -> Flags:
        chosen = self._bytes[:, classes][bits >> 3]
        inside: Flags = chosen & (1 << (bits & 7)).astype(np.uint8)[:, None] != 0
        return inside

    def flags(self, rules: Counts | slice, classes: Counts | slice) -> tuple[Flags, Flags, Flags]:
        """For the group, the context and the control rows: whether a grant lowers their rate."""
        context = self._inside(self._context[rules], classes)
        group = self._inside(self._premise[rules], classes)
        group = group & self._leads[rules].take(self._kind[classes], axis=1)
        if self._control is None and self._compared.all():
            return group, context, context & ~group
        compared = context & self._compared[rules].take(self._kind[classes], axis=1)
        if self._control is None:  # what leaves an indirect rule's bound is put down to its control
            return group, context, np.subtract(compared, group, dtype=np.int8)
        return group, compared, context & self._control[rules].take(self._kind[classes], axis=1)

    def effect(self, rules: Counts | slice, classes: Counts | slice) -> Floats:
        parts = zip(self.flags(rules, classes), self._weights[:, rules], strict=True)
        effect: Floats = sum(flags * weights[:, None] for flags, weights in parts if weights.any())  # type: ignore[assignment]
        return effect

    def removed(self, amounts: Counts | Floats) -> Floats:
        """How many adverse rows the grants take from each rate of each rule."""
        used = np.flatnonzero(amounts)
        return np.array([np.einsum("rc,c->r", f, amounts[used]) for f in self.flags(ALL, used)])

    def achieved(self, amounts: Counts | Floats) -> Floats:
        achieved: Floats = (self._weights * self.removed(amounts)).sum(axis=0)
        return achieved

    def worth(self, prices: Floats) -> Floats:
        """Each class's effects, weighed by a price for each rule."""
        worth = np.zeros(len(self._kind))
        priced = np.flatnonzero(prices)
        for start in range(0, len(priced), 32):
            rules = priced[start : start + 32]
            for flags, weights in zip(self.flags(rules, ALL), self._weights[:, rules], strict=True):
                if weights.any():
                    worth += np.einsum("rc,r->c", flags, weights * prices[rules])
        return worth

    def helped(self) -> Counts:
        """How many rules a grant in each class helps."""
        helped = np.zeros(len(self._kind), dtype=np.int64)
        for start in range(0, len(self.need), 64):
            helped += self.flags(slice(start, start + 64), ALL)[0].sum(axis=0, dtype=np.uint8)
        return helped

    def fails(self, rule: int, removed: Counts) -> bool:
        """Exactly, in whole numbers."""
        return self._measure.violated(self.constraints[rule].less(*map(int, removed)), self._alpha)
