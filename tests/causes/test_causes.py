"""Causes, against tables whose true causes are known."""

import numpy as np
import pandas as pd
import pytest
from helpers import LOAN_TERMS, LOANS, counted_rows, read_csv, write_csv
from planted import planted

import dprevent

WOMEN = {"adverse": "y=no", "protected": "sex=F"}


def named(result):
    return {(cause.kind, cause.group, cause.context or cause.proxy) for cause in result.causes}


def decided(rng, log_odds, **columns):
    refused = rng.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame({**columns, "y": np.where(refused, "no", "yes")})


def sexes(rng, size):
    woman = rng.random(size) < 0.5
    return woman, np.where(woman, "F", "M")


def test_the_example_has_two_causes(tmp_path):
    result = dprevent.audit(LOANS, **LOAN_TERMS, findings=tmp_path / "findings.csv")
    assert named(result) == {
        ("direct", "sex=F", "purpose=business"),
        ("proxy", "origin=minority", "postcode=4107"),
    }
    loans, given = pd.read_csv(LOANS), [row["cause"] for row in read_csv(tmp_path / "findings.csv")]
    falls_on = {
        "direct": loans.query("sex == 'F' and purpose == 'business'"),
        "proxy": loans.query("postcode == 4107"),
    }
    for cause in result.causes:
        rows = falls_on[cause.kind]
        assert (cause.rows, cause.adverse) == (len(rows), (rows.loan == "refused").sum())
        assert 1 < cause.low < cause.odds_ratio < cause.high and cause.p < 1e-9
        assert cause.findings == given.count(cause.name) > 0
    assert max(cause.harmed for cause in result.causes) < result.harmed < result.adverse
    assert len(result.to_frame("causes")) == 2


@pytest.mark.parametrize("recipe", [{}, {"numeric": True}, {"rare": True}, {"twins": True}])
def test_planted_causes_are_found(recipe):
    made = planted(1, **recipe)
    result = dprevent.audit(made.table, **made.terms)
    assert named(result) == made.causes
    assert result.harmed == pytest.approx((made.table.y != made.fair).sum(), rel=0.15)


@pytest.mark.parametrize("shape", ["straight", "curved", "cut-off"])
def test_a_number_that_differs_between_the_groups_is_no_direct_cause(shape):
    rng = np.random.default_rng(3)
    woman, sex = sexes(rng, 30_000)
    score = rng.normal(size=len(sex)) - 0.8 * woman
    log_odds = {"straight": -2.5 * score, "curved": score**2 - 2, "cut-off": -99 * np.sign(score)}
    table = decided(rng, log_odds[shape], sex=sex, score=(600 + 50 * score).round(1))
    table["branch"] = rng.choice(list("abc"), len(sex))
    result = dprevent.audit(table, **WOMEN)
    assert result.groups[0].selection_ratio < 0.9
    assert [cause for cause in result.causes if cause.kind == "direct"] == []
    assert result.groups[0].through[0].column == "score"


def test_many_small_values_explain_a_gap_too():
    """No job is common enough to be a context."""
    rng = np.random.default_rng(6)
    job, hardness = rng.integers(150, size=20_000), rng.normal(size=150)
    woman = rng.random(len(job)) < 0.5 + 0.15 * np.tanh(2 * hardness[job])
    jobs = np.char.add("j", job.astype(str))
    table = decided(rng, 1.5 * hardness[job], sex=np.where(woman, "F", "M"), job=jobs)
    result = dprevent.audit(table, **WOMEN)
    assert result.causes == () and result.groups[0].through[0].column == "job"


def test_a_column_that_gives_the_decision_away_hides_no_cause():
    rng = np.random.default_rng(4)
    woman, sex = sexes(rng, 4_000)
    table = decided(rng, -1 + 1.2 * woman, sex=sex, branch=rng.choice(list("abc"), len(sex)))
    table["letter"] = np.where(table.y == "no", "regret", "welcome")
    result = dprevent.audit(table, **WOMEN)
    (cause,) = result.causes
    assert cause.name == "sex=F" and cause.low < np.exp(1.2) < cause.high
    assert any("giving the decision away: 'letter'" in note for note in result.notes)


def test_an_empty_cell_gives_no_odds_ratio(tmp_path):
    blocks = [(18, "old", "A", "no"), (42, "old", "A", "yes"), (60, "young", "A", "yes")]
    for site in "BCD":
        for age in ("old", "young"):
            blocks += [(6, age, site, "no"), (54, age, site, "yes")]
    path = write_csv(tmp_path / "t.csv", counted_rows("age site y", *blocks))
    (cause,) = dprevent.audit(path, adverse="y=no", protected="age=old").causes
    assert (cause.context, cause.rate, cause.control_rate) == ("site=A", 0.3, 0)
    assert (cause.odds_ratio, cause.low, cause.high) == (None, None, None)


def test_frequency_weights_give_the_causes_of_their_rows():
    loans = pd.read_csv(LOANS)[["sex", "origin", "purpose", "postcode", "loan"]]
    counted = loans.value_counts().reset_index(name="n")
    by_weight = dprevent.audit(counted, **LOAN_TERMS, weight="n").causes
    by_row = dprevent.audit(loans, **LOAN_TERMS).causes
    assert [c.name for c in by_weight] == [c.name for c in by_row] != []
    for one, other in zip(by_weight, by_row, strict=True):
        assert (one.harmed, one.odds_ratio) == pytest.approx((other.harmed, other.odds_ratio), 0.01)


def test_a_named_proxy_need_not_be_mostly_the_group():
    rng = np.random.default_rng(5)
    woman, sex = sexes(rng, 8_000)
    part_time = rng.random(len(sex)) < np.where(woman, 0.3, 0.2)
    table = decided(rng, -1.5 + 1.2 * part_time, sex=sex, hours=np.where(part_time, "part", "full"))
    assert dprevent.audit(table, **WOMEN).causes == ()
    assert named(dprevent.audit(table, **WOMEN, proxy="hours")) == {
        ("proxy", "sex=F", "hours=part")
    }


def test_with_a_background_the_causes_are_the_redlining_rules(data):
    table = pd.read_csv(data / "redlined.csv").drop(columns="origin")
    terms = {"adverse": "loan=refused", "protected": "origin=minority"}
    result = dprevent.audit(table, **terms, background=data / "redlined.csv")
    assert named(result) == {("proxy", "origin=minority", "district=harbour")}
    assert result.causes[0].findings == result.indirect > 10


def test_the_papers_count_has_no_causes():
    result = dprevent.audit(LOANS, **LOAN_TERMS, all_findings=True)
    assert (result.causes, result.harmed) == ((), None)


def test_adults_gap_runs_through_a_column_that_elb_misses(data):
    result = dprevent.audit(
        data / "adult_discrete.csv", adverse="income=low", protected="sex=Female"
    )
    assert result.indirect == 0
    assert result.groups[0].through[0].column == "marital_status"
    assert sum(cause.findings for cause in result.causes) < result.direct / 10, "a small cause"


def test_hmda_has_no_outcome_and_no_restated_race_among_its_causes(data):
    result = dprevent.audit(
        data / "hmda_2024_sample.csv",
        adverse="action_taken=3",
        exclude=["action_taken=4", "action_taken=5"],
        protected=["derived_race", "derived_sex"],
    )
    roles = {column.column: column.role for column in result.columns}
    assert roles["lender_credits"] == "outcome"
    assert roles["applicant_race-1"] == roles["applicant_sex"] == "restatement"
    told = {cause.proxy.partition("=")[0] for cause in result.causes}
    told |= {proxy.column for proxy in result.proxies}
    told |= {through.column for group in result.groups for through in group.through}
    assert told and told.isdisjoint({"lender_credits", "applicant_race-1", "applicant_sex"})
