"""The coefficients of a model: which belong to which factor, and what they add to a row's log-odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dprevent.causes.factors import Block, BlockSql, Factor, Floats, Indexes
from dprevent.causes.levels import Flags, LevelSums

Coefficients = Mapping[Factor, Floats]  # a factor that is missing has none but zeros


@dataclass(frozen=True)
class Features:
    """What a factor's coefficients multiply: `steps[level] + number * slopes[level]`."""

    steps: Floats
    slopes: Floats
    ridge: float

    @property
    def count(self) -> int:
        return int(self.steps.shape[1])

    @classmethod
    def of(cls, factor: Factor, sums: LevelSums, ridge: float) -> "Features":
        """A step for each level with rows, and a slope where its numbers vary, in their own spread."""
        trials = sums.trials.sum(axis=0)
        mean = sums.numbers.sum(axis=0) / np.maximum(trials, 1e-300)
        mean_square = sums.squares.sum(axis=0) / np.maximum(trials, 1e-300)
        varies = mean_square - mean**2 > 1e-11 * mean_square
        identity = np.eye(factor.levels)
        steps = identity[:, (trials > 0) & factor.has_steps]
        slopes = identity[:, varies] / np.sqrt((mean_square - mean**2)[varies])
        return cls(
            np.hstack([steps, -slopes * mean[:, None]]),
            np.hstack([np.zeros_like(steps), slopes]),
            ridge,
        )

    def step_of(self, levels: Flags) -> Floats:
        """The coefficients that add 1 to the log-odds of these levels, and nothing to the others."""
        return np.where(self.slopes.any(axis=0), 0.0, levels @ self.steps)

    def mean(self, sums: LevelSums, rows: Flags, levels: Flags | None = None) -> Floats:
        """Their mean over some of `group_bits`, and over some levels or all."""
        trials, numbers = sums.trials[rows].sum(axis=0), sums.numbers[rows].sum(axis=0)
        if levels is not None:
            trials, numbers = trials * levels, numbers * levels
        mean: Floats = (trials @ self.steps + numbers @ self.slopes) / max(trials.sum(), 1e-300)
        return mean


@dataclass(frozen=True)
class Lookup:
    """What one block adds to the log-odds, by its code."""

    id: int
    steps: list[float]
    slopes: list[float] | None


@dataclass(frozen=True, eq=False)
class Design:
    stored: Sequence[Block]  # their codes are columns of the model's table
    added: Sequence[Block]  # their codes are worked out in each query
    features: Mapping[Factor, Features]  # a factor that is missing stays out of the model
    ridge_share: float = 1.0  # how much of each factor's ridge holds

    @cached_property
    def blocks(self) -> list[tuple[Block, BlockSql]]:
        return [
            (block, block.sql(n, stored=n < len(self.stored)))
            for n, block in enumerate([*self.stored, *self.added])
        ]

    @cached_property
    def places(self) -> dict[Factor, Indexes]:
        """Where each factor's coefficients are in a vector of all."""
        places, start = {}, 0
        for factor in (f for block, _ in self.blocks for f in block.factors if f in self.features):
            places[factor] = np.arange(start, start + self.features[factor].count)
            start += self.features[factor].count
        return places

    @cached_property
    def ridges(self) -> Floats:
        share = self.ridge_share
        return np.concatenate(
            [np.full(len(own), share * self.features[f].ridge) for f, own in self.places.items()]
        )

    @cached_property
    def by_code(self) -> list[tuple[Indexes, Floats, Floats]]:
        """For each block, the places of its coefficients, and their steps and slopes by code."""
        found = []
        for block, _ in self.blocks:
            own = [(f, block.levels_of(f)) for f in block.factors if f in self.features]
            none = np.zeros((block.codes, 0))
            found.append(
                (
                    np.concatenate([np.arange(0), *(self.places[f] for f, _ in own)]),
                    np.hstack([none, *(self.features[f].steps[levels] for f, levels in own)]),
                    np.hstack([none, *(self.features[f].slopes[levels] for f, levels in own)]),
                )
            )
        return found

    def vector(self, coefficients: Coefficients) -> Floats:
        return np.concatenate(
            [coefficients.get(factor, np.zeros(len(own))) for factor, own in self.places.items()]
        )

    def coefficients(self, vector: Floats) -> dict[Factor, Floats]:
        return {factor: vector[own] for factor, own in self.places.items()}

    def lookups(self, vector: Floats) -> list[Lookup]:
        """The log-odds that these coefficients give, as SQL looks them up."""
        lookups = []
        for (_, sql), (places, steps, slopes) in zip(self.blocks, self.by_code, strict=True):
            own = vector[places]
            if own.any():
                sloped = (slopes @ own).tolist() if (slopes @ own).any() else None
                lookups.append(Lookup(sql.id, (steps @ own).tolist(), sloped))
        return lookups
