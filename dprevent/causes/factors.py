"""The inputs of a model. Each is a factor: a few levels, and perhaps a number within each level.

Factors are packed into blocks, whose code stands for one level of each. SQL sums by the codes of
two blocks at a time, which takes far fewer groupings than two factors at a time would.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dprevent.model.columns import Match

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
MOST_CODES = 100  # in a block of several factors


@dataclass(frozen=True, eq=False)
class Factor:
    levels: int
    level_sql: str  # from 0
    number_sql: str | None = None
    column: str = ""  # the context column or control that it stands for, if any
    items: tuple[Match, ...] = ()  # those of its levels from 1 on. Rarer values may follow
    has_steps: bool = True  # whether each level has an effect of its own, besides its slope


EVERYONE = Factor(1, "0")


@dataclass(frozen=True)
class BlockSql:
    """A block as templates take it."""

    id: int
    code: str
    number: str | None
    stored: bool  # whether the model's table holds them already, as code_<id> and number_<id>


@dataclass(frozen=True, eq=False)
class Block:
    factors: tuple[Factor, ...]  # at most one has a number

    @cached_property
    def codes(self) -> int:
        return math.prod(factor.levels for factor in self.factors)

    def _place_value(self, factor: Factor) -> int:
        return math.prod(one.levels for one in self.factors[: self.factors.index(factor)])

    def levels_of(self, factor: Factor) -> Indexes:
        """The factor's level for each code."""
        return np.arange(self.codes) // self._place_value(factor) % factor.levels

    def sql(self, block_id: int, *, stored: bool) -> BlockSql:
        code = " + ".join(f"{self._place_value(f)} * ({f.level_sql})" for f in self.factors)
        number = next((f.number_sql for f in self.factors if f.number_sql), None)
        return BlockSql(block_id, code, number, stored)


def pack(factors: Iterable[Factor]) -> list[Block]:
    """Each factor goes into the first block that has room, the widest first."""
    blocks: list[list[Factor]] = []
    for factor in sorted(factors, key=lambda factor: (not factor.number_sql, -factor.levels)):
        for block in blocks:
            codes = factor.levels * math.prod(one.levels for one in block)
            if not factor.number_sql and (codes <= MOST_CODES or factor.levels == 1):
                block.append(factor)
                break
        else:
            blocks.append([factor])
    return [Block(tuple(block)) for block in blocks]
