"""The linear program behind `minimal`: how many rows to grant in each class.

A class is a set of rows that the same working rules cover. Only counts come here, never rows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import highspy
import numpy as np
from numpy.typing import NDArray

from dprevent.errors import DpreventError
from dprevent.model.measures import Measure, Rates

Flags = NDArray[np.bool_]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

_DISCOUNT = 0.02  # for the classes that help most rules, which tend to help unseen rules too
_SLACK = 1e-6


@dataclass(frozen=True)
class Constraint:
    """One rule: its rates before any grant, and the classes whose grants lower each rate."""

    rates: Rates
    in_group: Flags
    in_context: Flags
    in_control: Flags
    is_first: bool  # whether the first audit found it

    def after(self, amounts: Counts) -> Rates:
        return self.rates.less(
            group=int(amounts[self.in_group].sum()),
            context=int(amounts[self.in_context].sum()),
            control=int(amounts[self.in_control].sum()),
        )


class Program:
    """Minimize the grants x, with `effect @ x >= need` and `x <= capacity`.

    Each row is scaled so that granting to one of the rule's own rows has an effect of 1.
    """

    def __init__(
        self, constraints: Sequence[Constraint], capacity: Counts, measure: Measure, alpha: Fraction
    ) -> None:
        self._constraints, self._capacity = constraints, capacity
        self._measure, self._alpha = measure, alpha
        self._effect: Floats = np.empty((len(constraints), len(capacity)))
        self._need: Floats = np.empty(len(constraints))
        for index, constraint in enumerate(constraints):
            self._effect[index], self._need[index] = self._row(constraint)

    def _row(self, rule: Constraint) -> tuple[Floats, float]:
        excess = self._measure.excess(rule.rates, self._alpha)
        group, context, control = (
            excess - self._measure.excess(rule.rates.less(**{rate: 1}), self._alpha)
            for rate in Rates._fields
        )
        own = group + context
        if own <= 0:  # the measure stays put until the last adverse row of the group is gone
            return rule.in_group * 1.0, rule.rates.group.c - 0.5
        effect = (
            rule.in_group * (group / own)
            + rule.in_context * (context / own)
            + rule.in_control * (control / own)
        )
        return effect, excess / own

    def lower_bound(self) -> int:
        """The fewest grants that could bring the first audit's rules below alpha."""
        first = np.array([constraint.is_first for constraint in self._constraints])
        costs = np.ones(len(self._capacity))
        optimum = _solve(self._effect[first], self._need[first], costs, self._capacity).sum()
        return math.ceil(optimum - _SLACK * max(1, optimum))

    def solve(self) -> Counts:
        """Whole numbers of grants under which every rule passes."""
        helped = (self._effect > 0).sum(axis=0)
        costs = 1 - _DISCOUNT * helped / max(helped.max(), 1)
        whole_need = np.minimum(np.floor(self._need) + 1, self._effect @ self._capacity)
        fractional = _solve(self._effect, whole_need, costs, self._capacity)
        amounts = np.clip(np.floor(fractional + _SLACK).astype(np.int64), 0, self._capacity)
        self._top_up(amounts, fractional - amounts)
        self._trim(amounts)
        return amounts

    def _top_up(self, amounts: Counts, remainders: Floats) -> None:
        short = self._need - self._effect @ amounts
        while failing := [i for i in np.flatnonzero(short > -0.01) if self._fails(i, amounts)]:
            effect = self._effect[failing]
            useful = np.zeros(len(amounts), dtype=np.bool_)
            for index in failing:
                useful |= self._constraints[index].in_group
            useful &= amounts < self._capacity
            if not useful.any():
                raise DpreventError("A rule cannot be brought below alpha by granting.")
            best = int(np.where(useful, effect.sum(axis=0) + remainders / 2, -np.inf).argmax())
            gaps = short[failing][effect[:, best] > 0]
            step = int(
                np.clip(gaps.min() if len(gaps) else 1, 1, self._capacity[best] - amounts[best])
            )
            amounts[best] += step
            remainders[best] = 0
            short -= step * self._effect[:, best]

    def _fails(self, index: int | np.intp, amounts: Counts) -> bool:
        """Exactly, in whole numbers."""
        return self._measure.violated(self._constraints[index].after(amounts), self._alpha)

    def _trim(self, amounts: Counts) -> None:
        """Take back the grants that rounding made needless."""
        spare = self._effect @ amounts - self._need - _SLACK
        used = np.flatnonzero(amounts)
        while len(used := used[(self._effect[:, used] <= spare[:, None]).all(axis=0)]):
            amounts[used[0]] -= 1
            spare -= self._effect[:, used[0]]
            used = used[amounts[used] > 0]

    def reasons(self, classes: Counts) -> Counts:
        """For each of these classes, the first rule that calls for its grants."""
        return np.array([rule.in_group[classes] for rule in self._constraints]).argmax(axis=0)


def _solve(effect: Floats, need: Floats, costs: Floats, capacity: Counts) -> Floats:
    """One thread and no time limit, so that the same program always gives the same answer."""
    useful = np.flatnonzero((effect > 0).any(axis=0))
    amounts = np.zeros(len(costs))
    if not len(useful):
        return amounts
    matrix = effect[:, useful].T
    columns, rows = np.nonzero(matrix)
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = matrix.shape
    program.col_cost_ = costs[useful]
    program.col_lower_, program.col_upper_ = np.zeros(len(useful)), capacity[useful].astype(float)
    program.row_lower_ = need - _SLACK / 100 * np.maximum(np.abs(need) / 1000, 1)
    program.row_upper_ = np.full(len(need), highspy.kHighsInf)
    program.a_matrix_.start_ = np.searchsorted(columns, np.arange(len(useful) + 1))
    program.a_matrix_.index_, program.a_matrix_.value_ = rows, matrix[columns, rows]
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("parallel", "off"), ("presolve", "off")):
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        status = solver.modelStatusToString(solver.getModelStatus())
        raise DpreventError(f"The linear program of the repair ended with '{status}'.")
    amounts[useful] = solver.getSolution().col_value
    return amounts
