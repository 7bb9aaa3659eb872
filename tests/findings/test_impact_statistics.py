"""The impact table's tests agree with scipy's and statsmodels'."""

import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import proportions_ztest

from dprevent.findings.impact.exact import Draw, chance_of_so_few, fisher_p
from dprevent.findings.impact.pooling import pool
from dprevent.findings.impact.tally import Tally, z_score

FOUR_FIFTHS = Fraction(4, 5)


def tally(selected, adverse):
    rows = selected + adverse
    return Tally(rows, adverse, rows, adverse, rows)


@pytest.mark.parametrize("size", [3, 12, 100, 5_000, 1_000_000])
def test_fisher_and_z(size):
    rng = np.random.default_rng(size)
    for _ in range(150):
        own = int(rng.integers(1, size + 1))
        rows = [own, int(rng.choice([own, rng.integers(1, size + 1)]))]  # equal sizes make ties
        rate = rng.uniform(0.02, 0.98)
        rates = np.clip([rate, rate + rng.normal() * 2 / size**0.5], 0, 1)
        selected = [int(count) for count in rng.binomial(rows, rates)]
        table = [(count, n - count) for count, n in zip(selected, rows, strict=True)]
        assert fisher_p(*table) == pytest.approx(stats.fisher_exact(table).pvalue, 1e-6, 1e-290)
        if 0 < sum(selected) < sum(rows):
            expected = proportions_ztest(selected, rows)[0]
            assert z_score(tally(*table[0]), tally(*table[1])) == pytest.approx(expected)


@pytest.mark.parametrize("half", [10**7, 10**9, 10**14])
def test_fisher_on_huge_counts(half):
    more = round(3 * half**0.5)
    table = [(half - more, half + more), (half, half)]
    assert fisher_p(*table) == pytest.approx(2 * stats.norm.sf(3), rel=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_mantel_haenszel(seed):
    rng = random.Random(seed)
    tables = [
        [[rng.randint(1, 40), rng.randint(1, 40)] for _ in "ab"] for _ in range(rng.randint(1, 12))
    ]
    found = pool([(tally(*a), tally(*b)) for a, b in tables], "b", FOUR_FIFTHS, 0.01)
    of_adverse = StratifiedTable([[side[::-1] for side in table] for table in tables])
    assert (found.odds_ratio, found.low, found.high, found.p) == pytest.approx(
        (
            of_adverse.oddsratio_pooled,
            *of_adverse.oddsratio_pooled_confint(),
            of_adverse.test_null_odds(correction=False).pvalue,
        )
    )
    assert found.impact_ratio == pytest.approx(StratifiedTable(tables).riskratio_pooled)


def test_the_exact_pooled_tail():
    draws = [Draw(5, 9, 7), Draw(3, 30, 28), Draw(1, 1, 2)]
    chances = [1]
    for draw in draws:
        own = stats.hypergeom(draw.rows, draw.selected, draw.group_rows)
        chances = np.convolve(chances, own.pmf(range(draw.group_rows + 1)))
    for seen in range(10):
        assert chance_of_so_few(draws, seen) == pytest.approx(sum(chances[: seen + 1]))


def test_one_refusal_does_not_fail_by_the_normal_curve():
    found = pool([(tally(0, 1), tally(98, 1))], "b", FOUR_FIFTHS, 0.001)
    assert found.p < 1e-10 and not found.fails_four_fifths
    assert (found.odds_ratio, found.low, found.high) == (None, None, None)
