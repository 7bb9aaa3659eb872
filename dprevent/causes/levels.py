"""How many rows have each level of a factor, for each combination of protected conditions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dprevent.causes.factors import Block, BlockSql, Factor, Floats
from dprevent.engines.base import Engine, Relation

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class LevelSums:
    """Each array has a row for each of `group_bits`, and a column for each level."""

    group_bits: NDArray[np.int64]
    of_scores: bool  # whether `events` sums the scores of amounts
    rows: Floats
    adverse: Floats
    trials: Floats  # the rows again, or with survey weights the effective sample that they are
    events: Floats  # and so the adverse ones
    numbers: Floats  # the sum of the factor's number, over the trials
    squares: Floats

    def members(self, mask: int) -> Flags:
        inside: Flags = self.group_bits & mask == mask
        return inside

    def controls(self, mask: int, barring: int) -> Flags:
        unbarred: Flags = self.group_bits & barring == 0
        return unbarred & ~self.members(mask)


def sum_levels(
    engine: Engine, table: Relation, blocks: Sequence[tuple[Block, BlockSql]], *, of_scores: bool
) -> dict[Factor, LevelSums]:
    found = engine.numbers("causes/level_sums", table=table, blocks=[sql for _, sql in blocks])
    keys = np.array([row[:3] for row in found], dtype=np.int64)
    sums = np.array([row[3:] for row in found], dtype=np.float64)
    group_bits, bits_index = np.unique(keys[:, 2], return_inverse=True)
    by_factor = {}
    for block, sql in blocks:
        own = keys[:, 0] == sql.id
        for factor in block.factors:
            totals = np.zeros((len(group_bits), factor.levels, sums.shape[1]))
            np.add.at(totals, (bits_index[own], block.levels_of(factor)[keys[own, 1]]), sums[own])
            if not factor.number_sql:
                totals[:, :, -2:] = 0
            by_factor[factor] = LevelSums(group_bits, of_scores, *np.moveaxis(totals, 2, 0))
    return by_factor
