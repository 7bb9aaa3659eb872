"""The gap after --explained-by, against statsmodels and published figures."""

import numpy as np
import pandas as pd
import pytest
from public_cases import BERKELEY, BOSTON

import dprevent

WOMEN = {"adverse": "y=no", "protected": "sex=F"}


def figures(result):
    adjusted = result.groups[0].adjusted
    return adjusted.odds_ratio, adjusted.low, adjusted.high


def applicants(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(300, 3_000)
    woman = rng.random(size) < rng.uniform(0.2, 0.6)
    score, job = rng.normal(size=size) - 0.5 * woman, rng.integers(0, 3, size) + woman
    log_odds = -0.7 * score + 0.4 * (job % 2) + rng.uniform(-0.5, 1) * woman - 0.5
    return pd.DataFrame(
        {
            "sex": np.where(woman, "F", "M"),
            "score": score.round(3),
            "job": [f"j{number}" for number in job % 3],
            "n": rng.integers(1, 5, size),
            "y": np.where(rng.random(size) < 1 / (1 + np.exp(-log_odds)), "no", "yes"),
        }
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_statsmodels_agrees(seed, weighted, optional):
    models, table = optional("statsmodels.api"), applicants(seed)
    fit = models.GLM.from_formula(
        "refused ~ woman + score + job",
        table.assign(refused=(table.y == "no") * 1, woman=(table.sex == "F") * 1),
        family=models.families.Binomial(),
        freq_weights=table.n if weighted else None,
    ).fit()
    counting = {"weight": "n"} if weighted else {"ignore": "n"}
    result = dprevent.audit(table, **WOMEN, explained_by=["score", "job"], **counting)
    expected = np.exp([fit.params["woman"], *fit.conf_int().loc["woman"]])
    assert figures(result) == pytest.approx(expected, rel=2e-3)
    assert result.groups[0].adjusted.p == pytest.approx(fit.pvalues["woman"], rel=0.05)


def test_controls_that_repeat_each_other():
    table = applicants(7).drop(columns="n")
    once = dprevent.audit(table, **WOMEN, explained_by=["score", "job"])
    table = table.assign(points=table.score * 10, role=table.job.str.upper() + "x")
    twice = dprevent.audit(table, **WOMEN, explained_by=["score", "job", "points", "role"])
    assert figures(twice) == pytest.approx(figures(once), rel=2e-3)


def test_a_control_that_leaves_nothing_to_estimate():
    table = applicants(8).drop(columns="n")
    table["grade"] = np.where(table.y == "no", "g1", "g2")
    assert figures(dprevent.audit(table, **WOMEN, explained_by="grade")) == (None, None, None)
    table["grade"] = np.where(table.sex == "F", "g1", "g2")
    with pytest.raises(dprevent.OptionError, match="'grade' only restates 'sex'"):
        dprevent.audit(table, **WOMEN, explained_by="grade")


def test_berkeley(data):
    plain = dprevent.audit(data / "UCBAdmissions.csv", **BERKELEY)
    (women,) = plain.groups
    assert plain.exit_code == 1 and women.selection_ratio == pytest.approx(0.6818, abs=5e-5)
    assert [(through.column, through.share) for through in women.through] == [("Dept", 1)]
    given = dprevent.audit(data / "UCBAdmissions.csv", **BERKELEY, explained_by="Dept")
    assert given.exit_code == 0
    assert figures(given) == pytest.approx((0.905, 0.772, 1.060), abs=5e-4)
    assert given.groups[0].adjusted.p == pytest.approx(0.217, abs=5e-4)


def test_boston(data):
    result = dprevent.audit(data / "boston.csv", **BOSTON)
    assert result.exit_code == 1
    assert figures(result) == pytest.approx((2.066, 1.466, 2.911), abs=5e-4)
    as_codes = dprevent.audit(data / "boston.csv", **BOSTON, categorical=["chist", "mhist"])
    assert figures(as_codes)[0] == pytest.approx(1.982, abs=5e-4)
