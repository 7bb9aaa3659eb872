"""Solve for each group's selection rate, by weighting and by regression, from sums taken in SQL.

Both solve `matrix @ rates = selected`. The regression's matrix is the products of the
probabilities. Weighting counts each row as a fraction of a person in every group, which moves each
row of that matrix onto its diagonal.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dprevent.engines.base import Engine, Relation, Row

Array = NDArray[np.float64]
_NO_VARIATION = 1e-10  # what is left of none by the rounding of floats
_FEW = 5  # with fewer selected or adverse rows, a group's own errors say too little


@dataclass(frozen=True)
class Fit:
    """One method's selection rates, by the number of the group."""

    rates: Array
    is_known: NDArray[np.bool_]  # whether the probabilities tell the group from the rest
    covariance: Array  # robust
    by_chance: Array  # the covariance if decisions were random
    worth: Array  # how many rows of known group would give a rate as closely
    freedom: int


@dataclass(frozen=True)
class Fits:
    """Both fits to one stratum."""

    rows: Array  # those that each group's probabilities add up to
    adverse: Array
    overall_rate: float
    weighted: Fit
    regression: Fit


def fit_units(
    engine: Engine, units: Relation, count: int, *, are_areas: bool = False
) -> dict[str, Fits]:
    """By stratum. `units` are as sql/findings/probable.sql describes them, with `count` groups."""
    shape = {"units": units, "groups": range(count), "pairs": _pairs(count)}
    sums = {row.stratum: row for row in engine.fetch("findings/probable.sums", **shape)}
    if not sums:
        return {}
    fits = []
    for by_weighting in (True, False):
        solved = {key: _Solved.of(row, count, by_weighting) for key, row in sums.items()}
        with engine.scope():
            errors = engine.fetch(
                "findings/probable.errors",
                **shape,
                solved=_load(engine, solved, count),
                by_weighting=by_weighting,
                are_areas=are_areas,
            )
        fits.append(
            {
                row.stratum: _fit(solved[row.stratum], sums[row.stratum], row, are_areas=are_areas)
                for row in errors
            }
        )
    return {
        key: Fits(
            _vector(row, "rows", count),
            _vector(row, "adverse", count),
            _overall_rate(row, count),
            *(own[key] for own in fits),
        )
        for key, row in sums.items()
    }


@dataclass(frozen=True)
class _Solved:
    rates: Array
    inverse: Array
    is_known: NDArray[np.bool_]

    @classmethod
    def of(cls, sums: Row, count: int, by_weighting: bool) -> "_Solved":
        matrix = _matrix(sums, "terms", count)
        if by_weighting:
            products = _matrix(sums, "probabilities", count)
            matrix += np.diag(products.sum(axis=1)) - products
        inverse = np.linalg.pinv(matrix, _NO_VARIATION, hermitian=True).astype(np.float64)
        is_known = np.diag(inverse @ matrix) > 1 - 1e-5
        return cls(inverse @ _vector(sums, "selected", count), inverse, is_known)


def _load(engine: Engine, solved: Mapping[str, _Solved], count: int) -> Relation:
    names = [f"rate_{g}" for g in range(count)] + [f"inverse_{g}_{h}" for g, h in _pairs(count)]
    return engine.load(
        {"stratum": "varchar"} | dict.fromkeys(names, "double"),
        (
            [key, *own.rates.tolist(), *own.inverse[np.triu_indices(count)].tolist()]
            for key, own in solved.items()
        ),
    )


def _fit(solved: _Solved, sums: Row, errors: Row, *, are_areas: bool) -> Fit:
    count, inverse = len(solved.rates), solved.inverse
    size = sums.units if are_areas else round(sums.n)
    freedom = size - count - max(round(sums.effects) - 1, 0)
    # What the fit takes up of the rows' errors is given back. An area's comes back in SQL.
    taken_up = 1 if are_areas else size / max(freedom, 1)
    covariance = taken_up * inverse @ _matrix(errors, "errors", count) @ inverse
    per_variance = inverse @ _matrix(sums, "squares", count) @ inverse
    rate = _overall_rate(sums, count)
    by_chance = rate * (1 - rate) * per_variance
    rows, adverse = _vector(sums, "rows", count), _vector(sums, "adverse", count)
    lacking = np.maximum(np.diag(by_chance - covariance), 0)
    covariance += np.diag(np.where(np.minimum(adverse, rows - adverse) < _FEW, lacking, 0))
    worth = 1 / np.maximum(np.diag(per_variance), 1e-300)
    return Fit(solved.rates, solved.is_known, covariance, by_chance, worth, freedom)


def _overall_rate(sums: Row, count: int) -> float:
    rate = _vector(sums, "selected", count).sum() / _matrix(sums, "terms", count).sum()
    return min(max(float(rate), 0), 1)


def _pairs(count: int) -> list[tuple[int, int]]:
    return list(itertools.combinations_with_replacement(range(count), 2))


def _vector(row: Row, name: str, count: int) -> Array:
    return np.array([getattr(row, f"{name}_{g}") for g in range(count)], dtype=np.float64)


def _matrix(row: Row, name: str, count: int) -> Array:
    matrix = np.empty((count, count))
    for g, h in _pairs(count):
        matrix[g, h] = matrix[h, g] = getattr(row, f"{name}_{g}_{h}")
    return matrix
