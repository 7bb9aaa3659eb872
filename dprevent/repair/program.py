"""The linear program behind `minimal`: how many rows to grant in each class.

A class is a set of rows that the same working rules cover. Only counts come here, never rows.
Where there are many classes, the solver sees a few thousand at a time: those that the prices of the
last solution show to be most worth changing. Every limit is on size and none on time, so the same
program always gives the same answer.
"""

import math
from dataclasses import dataclass

import highspy
import numpy as np

from dprevent.errors import DpreventError
from dprevent.repair.coverage import ALL, Counts, Coverage, Floats

CLASSES_AT_ONCE = 3_000
_MOST_SOLVES = 25
_GAP = 0.001  # how far from the optimum a large program may stop
_DISCOUNT = 0.02  # for the classes that help most rules, which tend to help unseen rules too
_PENALTY = 1_000.0  # the cost of missing a need by one row, while the right classes are not in view
_SLACK = 1e-6


@dataclass(frozen=True)
class _Solution:
    amounts: Floats
    in_view: Counts
    bound: float  # no solution costs less


@dataclass(frozen=True)
class Program:
    coverage: Coverage
    capacity: Counts
    held: Counts  # the grants of the round before, from which to start

    def lower_bound(self) -> int:
        """The fewest grants that could bring the first audit's rules below alpha."""
        first = np.array([rule.is_first for rule in self.coverage.constraints])
        need = np.where(first, self.coverage.need, -np.inf)
        bound = self._optimize(need, np.ones(len(self.capacity)), gap=_GAP / 10).bound
        return max(0, math.ceil(bound - _SLACK * max(1, bound)))

    def solve(self) -> Counts:
        """Whole numbers of grants under which every rule passes."""
        helped = self.coverage.helped()
        costs = 1 - _DISCOUNT * helped / max(helped.max(), 1)
        own_rows = np.array([rule.own_rows for rule in self.coverage.constraints])
        need = np.floor(self.coverage.need) + 1  # strictly below alpha takes the next whole row,
        need = np.where(need > own_rows, self.coverage.need, need)  # if there is one
        solution = self._optimize(need, costs, gap=_GAP)
        amounts = np.clip(np.floor(solution.amounts + _SLACK).astype(np.int64), 0, self.capacity)
        self._top_up(amounts, solution.amounts - amounts, solution.in_view)
        self._trim(amounts, solution.in_view)
        return amounts

    def reasons(self, classes: Counts) -> Counts:
        """For each of these classes, the first rule that calls for its grants."""
        reasons: Counts = self.coverage.flags(ALL, classes)[0].argmax(axis=0)
        return reasons

    def _optimize(self, need: Floats, costs: Floats, *, gap: float) -> _Solution:
        coverage, capacity = self.coverage, self.capacity
        amounts = self.held.astype(np.float64)
        achieved = coverage.achieved(amounts)
        prices: Floats = np.where(achieved < need, 2.0, 0.0)
        view, bound = np.empty(0, dtype=np.int64), 0.0
        for _ in range(_MOST_SOLVES):
            reduced = costs - coverage.worth(prices)
            priced = prices > 0
            dual = prices[priced] @ need[priced] + np.minimum(reduced, 0) @ capacity
            bound = max(bound, float(dual))
            cost = costs @ amounts + _PENALTY * np.maximum(need - achieved, 0).sum()
            if len(view) == len(costs) or (len(view) and cost - bound <= gap * cost):
                break
            view = _most_promising(amounts, capacity, reduced, view)
            effect = coverage.effect(ALL, view)
            achieved -= effect @ amounts[view]
            amounts[view], prices = _solve(effect, need - achieved, costs[view], capacity[view])
            achieved += effect @ amounts[view]
        return _Solution(amounts, view, bound)

    def _top_up(self, amounts: Counts, remainders: Floats, view: Counts) -> None:
        """Rounding down leaves some rules failing. Grant where it helps most of them."""
        coverage = self.coverage
        removed = coverage.removed(amounts).astype(np.int64)
        short = coverage.need - coverage.achieved(amounts)
        while True:
            close = np.flatnonzero(short > -0.01)
            failing = np.array(
                [r for r in close if coverage.fails(int(r), removed[:, r])], dtype=np.int64
            )
            if not len(failing):
                return
            spare = amounts < self.capacity
            useful = view[coverage.flags(failing, view)[0].any(axis=0) & spare[view]]
            if not len(useful):
                useful = np.flatnonzero(coverage.flags(failing[:1], ALL)[0][0] & spare)
                view = useful = useful[:CLASSES_AT_ONCE]
            effect = coverage.effect(failing, useful)
            pick = int((effect.sum(axis=0) + remainders[useful] / 2).argmax())
            best = useful[pick : pick + 1]
            gaps = short[failing][effect[:, pick] > 0]
            step = int(
                np.clip(gaps.min() if len(gaps) else 1, 1, (self.capacity - amounts)[best[0]])
            )
            amounts[best] += step
            remainders[best] = 0
            short -= step * coverage.effect(ALL, best)[:, 0]
            removed += step * np.array(coverage.flags(ALL, best))[:, :, 0]

    def _trim(self, amounts: Counts, view: Counts) -> None:
        """Take back the grants that rounding made needless."""
        spare = self.coverage.achieved(amounts) - self.coverage.need - _SLACK
        used = view[amounts[view] > 0]
        effect = self.coverage.effect(ALL, used)
        while (free := (effect <= spare[:, None]).all(axis=0) & (amounts[used] > 0)).any():
            used, effect = used[free], effect[:, free]
            amounts[used[0]] -= 1
            spare -= effect[:, 0]


def _most_promising(amounts: Floats, capacity: Counts, reduced: Floats, last: Counts) -> Counts:
    """The classes that would gain most by moving, then those that cost least to move."""
    if len(amounts) <= CLASSES_AT_ONCE:
        return np.arange(len(amounts))
    room = np.where(reduced < 0, capacity - amounts, amounts)
    half = CLASSES_AT_ONCE // 2
    gain = np.abs(reduced) * room
    gainers = [
        np.argsort(-gain * side, kind="stable")[: half // 2] for side in (reduced < 0, reduced > 0)
    ]
    cheap = np.argsort((np.abs(reduced) + 0.01) / capacity, kind="stable")[:half]
    partial = last[(amounts[last] > 0) & (amounts[last] < capacity[last])]
    return np.unique(np.concatenate([*gainers, cheap, partial]))


def _solve(effect: Floats, need: Floats, costs: Floats, capacity: Counts) -> tuple[Floats, Floats]:
    """The amounts, and each rule's price."""
    rules = len(need)
    matrix = np.vstack([effect.T, np.eye(rules)])
    columns, rows = np.nonzero(matrix)
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("parallel", "off"), ("presolve", "off")):
        solver.setOptionValue(option, value)
    solver.addRows(rules, need, np.full(rules, np.inf), 0, [], [], [])
    solver.addCols(
        len(matrix),
        np.append(costs, np.full(rules, _PENALTY)),
        np.zeros(len(matrix)),
        np.append(capacity, np.full(rules, np.inf)),
        len(rows),
        np.searchsorted(columns, np.arange(len(matrix))).astype(np.int32),
        rows.astype(np.int32),
        matrix[columns, rows],
    )
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        status = solver.modelStatusToString(solver.getModelStatus())
        raise DpreventError(f"The linear program of the repair ended with '{status}'.")
    solution = solver.getSolution()
    return np.array(solution.col_value[:-rules]), np.maximum(solution.row_dual, 0)
