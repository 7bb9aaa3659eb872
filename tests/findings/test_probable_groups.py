"""Groups that are known only by probability, against statsmodels and against the hidden truth."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import dprevent
from dprevent.errors import DpreventError
from dprevent.findings.probable.student import errors_for_95, two_sided_p

TERMS = {"adverse": "refused=1", "protected_probability": "p"}
FLAGS = ("--adverse", "refused=1", "--protected-probability", "p")
RACES = ["white", "black", "asian"]


def applicants(seed, rows=4000, rates=(0.3, 0.15), shape=(0.3, 0.7)):
    """The probabilities are calibrated, and decisions go by the hidden group alone."""
    rng = np.random.default_rng(seed)
    p = rng.beta(*shape, rows)
    member = rng.random(rows) < p
    refused = rng.random(rows) < np.where(member, *rates)
    return pd.DataFrame({"p": p, "member": member, "refused": refused.astype(int)})


def three_races(seed, rows=6000, rates=(0.15, 0.4, 0.12)):
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet((0.6, 0.3, 0.15), rows)
    race = (rng.random(rows)[:, None] > shares.cumsum(axis=1)[:, :2]).sum(axis=1)
    refused = rng.random(rows) < np.array(rates)[race]
    return pd.DataFrame(shares, columns=RACES).assign(refused=refused.astype(int))


def audit(table, **options):
    return dprevent.audit(table, **TERMS | options)


def assert_gap(estimate, fit, name, rel=1e-6):
    assert estimate.gap == pytest.approx(fit.params[name], abs=1e-9)
    assert estimate.high - estimate.low == pytest.approx(np.ptp(fit.conf_int().loc[name]), rel=rel)


def regression(table, *, weights=1.0, more=(), **errors):
    terms = pd.concat([sm.add_constant(table[["p"]]), *more], axis=1)
    errors = errors or {"cov_type": "HC1"}
    return sm.WLS(1 - table.refused, terms, weights=weights).fit(use_t=True, **errors)


def test_both_estimates_agree_with_statsmodels():
    table = applicants(0, 1500)
    (group,) = audit(table).groups
    assert_gap(group.regression, regression(table), "p")
    # Weighting counts each row once in each group, and the two copies share their error.
    twice = pd.concat([table.assign(p=1, w=table.p), table.assign(p=0, w=1 - table.p)])
    rows, twice = twice.index.to_numpy(), twice.reset_index()
    fit = regression(twice, weights=twice.w, cov_type="cluster", cov_kwds={"groups": rows})
    assert_gap(group.weighted, fit, "p", rel=1e-3)
    assert group.adverse_rate == pytest.approx(np.average(table.refused, weights=table.p))
    assert (group.group, group.compared_with) == ("p", "the others")
    assert group.rows == round(table.p.sum())


def test_the_regression_covers_the_true_gap_and_weighting_understates_it():
    groups = [audit(applicants(seed, 2000)).groups[0] for seed in range(100)]
    assert 91 <= sum(g.regression.low <= -0.15 <= g.regression.high for g in groups) <= 99
    ratios = [(g.regression.ratio_low, g.regression.ratio_high) for g in groups]
    assert 91 <= sum(low <= 0.7 / 0.85 <= high for low, high in ratios) <= 99
    assert np.mean([g.weighted.gap for g in groups]) == pytest.approx(-0.075, abs=0.005)


def test_random_decisions_seldom_fail():
    tables = (applicants(seed, 150, (0.85, 0.85), (0.05, 0.2)) for seed in range(40))
    assert sum(audit(table).exit_code == 1 for table in tables) <= 2


def test_certain_probabilities_give_the_plain_impact_table():
    table = applicants(1, rates=(0.5, 0.2))
    (known,) = dprevent.audit(
        table[["member", "refused"]], adverse="refused=1", protected="member=true"
    ).groups
    (group,) = audit(table.assign(p=table.member.astype(int))).groups
    for estimate in (group.weighted, group.regression):
        assert estimate.impact_ratio == pytest.approx(known.impact_ratio)
        assert estimate.shortfall == pytest.approx(known.shortfall)
    assert group.fails_four_fifths


@pytest.mark.parametrize(
    ("rates", "options", "standing", "code"),
    [
        ((0.7, 0.2), {}, "fail", 1),
        ((0.3, 0.15), {}, "fail", 1),  # four-fifths holds, but refusals are doubled
        ((0.2, 0.1), {"measure": "selection-ratio"}, "pass", 0),
        ((0.42, 0.2), {"measure": "selection-ratio"}, "split", 3),
        ((0.72, 0.6), {}, "split", 3),
        ((0.2, 0.2), {}, "pass", 0),
        ((0.1, 0.3), {}, "pass", 0),
    ],
)
def test_the_verdict_takes_both_estimates(rates, options, standing, code):
    found = audit(applicants(2, 20_000, rates), **options)
    assert (found.groups[0].standing, found.exit_code) == (standing, code)
    assert found.groups[0].fails_four_fifths == (rates == (0.7, 0.2))


def test_redlining_is_right_by_weighting_and_gives_the_regression_an_impossible_rate():
    table = applicants(3, 20_000, shape=(2, 4))
    table["refused"] = (table.p > 0.5).astype(int)
    found = audit(table)
    (group,) = found.groups
    assert (
        group.weighted.rate_low < 1 - table.refused[table.member].mean() < group.weighted.rate_high
    )
    assert group.regression.selection_rate < 0 == group.regression.impact_ratio
    assert "an impossible" in str(found)
    json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize("spread", [0, 0.002])
def test_probabilities_that_hardly_vary_clear_nobody(spread):
    table = applicants(4)
    found = audit(table.assign(p=0.3 + spread * np.random.default_rng(0).random(len(table))))
    assert found.exit_code == 3
    assert (found.groups[0].regression is None) == (spread == 0)
    assert str(found).startswith("Inconclusive: p cannot be cleared")


@pytest.mark.parametrize("p", [[0] * 60, [1] * 60, [1] * 3 + [0] * 57])
def test_a_side_with_hardly_anyone_is_inconclusive(p):
    found = audit(pd.DataFrame({"p": p, "refused": [1] * 5 + [0] * 55}))
    assert found.exit_code == 3
    assert "too few" in " ".join(str(found).split())


def test_columns_that_sum_to_one_go_by_the_highest_or_the_reference():
    table = three_races(5, rates=(0.2, 0.4, 0.05))
    found = audit(table.round(2), protected_probability=RACES)
    assert [(line.group, line.compared_with) for line in found.impact] == [
        (r, "asian") for r in RACES
    ]
    assert found.groups[2].impact_ratio == 1
    found = audit(table, protected_probability=["black", "asian"], reference="white")
    fit = sm.OLS(1 - table.refused, sm.add_constant(table[RACES[1:]])).fit(cov_type="HC1")
    for group in found.groups:
        assert group.compared_with == "white"
        assert_gap(group.regression, fit, group.group)


def test_a_loosely_estimated_highest_group_hides_no_failure():
    table = pd.DataFrame(np.repeat(np.eye(3), 2, axis=0), columns=RACES)
    table = table.assign(refused=[1, 0] * 3, n=[300, 1700, 200, 800, 9, 61])
    white, black, asian = audit(table, protected_probability=RACES, weight="n").groups
    assert white.compared_with == asian.group
    assert (black.compared_with, black.standing) == ("white", "fail")


def test_weights():
    table = applicants(6, 500).assign(w=np.random.default_rng(0).integers(0, 4, 500))
    repeated = table.loc[table.index.repeat(table.w)]
    assert_gap(audit(table, weight="w").groups[0].regression, regression(repeated), "p")
    table["w"] += 0.5
    (group,) = audit(table, survey_weight="w").groups
    assert_gap(group.regression, regression(table, weights=table.w), "p")


def by_job(seed, rows=1900):
    """The group applies more often for the job that refuses most, and is treated alike in each."""
    table, rng = applicants(seed, rows), np.random.default_rng(seed + 1)
    hard = rng.random(rows) < np.where(table.member, 0.8, 0.2)
    refused = rng.random(rows) < np.where(hard, 0.5, 0.02)
    score = np.where(hard, 0, 1) + rng.random(rows)
    return table.assign(
        job=np.where(hard, "hard", "easy"), score=score, refused=refused.astype(int)
    )


def test_controls_and_pooling_are_fixed_effects():
    table = by_job(7)
    fit = regression(table, more=[(table.job == "hard").astype(float)])
    assert audit(table).exit_code == 1
    adjusted = audit(table, explained_by="job")
    assert_gap(adjusted.adjusted[0].regression, fit, "p")
    assert adjusted.exit_code == audit(table, explained_by="score").exit_code == 0
    split = audit(table, by="job")
    assert_gap(split.pooled[0].regression, fit, "p")
    assert [stratum.value for stratum in split.by] == ["easy", "hard"]
    for stratum in split.by:
        assert_gap(stratum.groups[0].regression, regression(table[table.job == stratum.value]), "p")


def test_a_failure_in_one_stratum_counts():
    bad = applicants(8, 1000, (0.7, 0.15)).assign(site="north")
    found = audit(
        pd.concat([bad, applicants(9, 20_000, (0.15, 0.15)).assign(site="south")]), by="site"
    )
    assert [stratum.verdict for stratum in found.by] == ["findings", "no findings"]
    assert "where site is north" in str(found)
    assert set(found.to_frame("impact").scope) == {"overall", "pooled", "stratum"}


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("-0.2", "column 'p' must hold numbers from 0 to 1, but has -0.2"),
        ("85", "has 85. If these are percentages"),
        ("85%", "has '85%'. If these are percentages"),
        ("high", "column 'p' .* has 'high'"),
        ("inf", "has 'inf'"),
        ("0.9", "'p', 'q' add up to 1.2"),
    ],
)
def test_bad_probabilities_are_an_error(cell, message):
    table = pd.DataFrame({"p": ["0.1", "0.5", cell], "q": 0.3, "refused": [0, 1, 0]})
    with pytest.raises(DpreventError, match=message):
        audit(table, protected_probability=["p", "q"])


def test_empty_probabilities_are_counted_and_left_out():
    table = applicants(10, 300).round(3)
    written = table.p.astype(str).str.replace(".", ",")
    written[:5] = ["", " ", "NA", None, "-9"]
    found = audit(table.assign(p=written), missing="p=-9")
    assert (found.rows, found.left_out) == (295, 5)
    assert "Left out 5 rows with an empty probability in 'p'." in found.notes
    assert_gap(found.groups[0].regression, regression(table[5:]), "p")


@pytest.mark.parametrize(
    "other",
    [{"protected": "member"}, {"sql": "a.sql"}, {"findings": "a.csv"}, {"all_findings": True}],
)
def test_what_needs_each_persons_group_is_refused(other):
    with pytest.raises(DpreventError, match="cannot go together"):
        audit(applicants(0, 50), **other)


def test_the_command_line_and_its_files(cli, tmp_path):
    source, impact, page, config = (tmp_path / n for n in ("a.csv", "i.csv", "r.html", "t.toml"))
    applicants(11).to_csv(source, index=False)
    run = cli(
        "audit", source, *FLAGS, "--impact", impact, "--report", page, "--save-config", config
    )
    assert run.exit_code == 1
    for text in (" ".join(run.stdout.split()), page.read_text()):
        assert "p fares worse by both estimates" in text
        assert "no findings or causes were looked for" in text
    assert "dprevent clean" not in run.output
    assert max(map(len, run.stdout.splitlines())) <= 80
    pd.testing.assert_frame_equal(
        pd.read_csv(impact)[["group", "estimate", "gap"]],
        audit(source).to_frame("impact")[["group", "estimate", "gap"]],
        check_dtype=False,
    )
    assert cli("audit", source, "--config", config).stdout == run.stdout
    assert "is for audit only" in cli("clean", source, "--config", config, "--dry-run").output


def neighbourhoods(seed, areas=30):
    """Each area has an error of its own, and the smallest have only a few rows."""
    rng = np.random.default_rng(seed)
    census = pd.DataFrame(
        {"area": [f"a{n}" for n in range(areas)], "p": rng.uniform(0, 0.5, areas)}
    )
    census = census.assign(people=1000, luck=rng.normal(0, 0.03, areas))
    table = census.loc[census.index.repeat(rng.integers(2, 300, areas))].reset_index(drop=True)
    table["refused"] = (rng.random(len(table)) < 0.15 + 0.15 * table.p + table.luck).astype(int)
    return table, census.drop(columns="luck")


def census_terms(census):
    return {
        "adverse": "refused=1",
        "protected": "p",
        "background": census,
        "background_weight": "people",
    }


def test_every_form_of_background_gives_estimates_with_errors_by_area():
    table, census = neighbourhoods(0)
    census["p"] = census.p.round(2)
    table["p"] = table.p.round(2)
    means = table.groupby("area").agg(
        p=("p", "first"), refused=("refused", "mean"), n=("p", "size")
    )
    fit = regression(means, weights=means.n, cov_type="HC3")
    inside = (100 * census.p).round().astype(int)
    counts = pd.concat([census.assign(race="b", n=inside), census.assign(race="w", n=100 - inside)])
    counts = counts[["area", "race", "n"]].reset_index(drop=True)
    people = counts.loc[counts.index.repeat(counts.n), ["area", "race"]].reset_index(drop=True)
    for terms in (
        census_terms(census),
        {"protected": "race=b", "background": counts, "background_weight": "n"},
        {"protected": "race=b", "background": people},
    ):
        found = dprevent.audit(table[["area", "refused"]], **{"adverse": "refused=1"} | terms)
        assert (found.exit_code, found.indirect) == (3, 0)
        (line,) = found.impact
        assert_gap(line.regression, fit, "p")
        assert line.weighted.selection_rate == pytest.approx(
            1 - np.average(table.refused, weights=table.p)
        )
        assert "only an estimate" in " ".join(str(found).split())
        assert list(found.to_frame("impact").estimate) == ["weighting", "regression"]


def test_minneapolis_gets_an_estimate_beside_inconclusive(data):
    stops, census = data / "MplsStops.csv.gz", data / "MplsDemo.csv"
    found = dprevent.audit(
        stops,
        adverse="personSearch=YES",
        protected="black",
        background=census,
        background_weight="population",
    )
    table = (
        pd.read_csv(stops)
        .dropna(subset="personSearch")
        .merge(pd.read_csv(census), on="neighborhood")
    )
    fit = regression(table.assign(p=table.black, refused=(table.personSearch == "YES") * 1))
    assert found.exit_code == 3
    assert found.impact[0].regression.gap == pytest.approx(fit.params["p"])


def test_every_engine_gives_the_same(warehouse):
    table = by_job(12, 200).round(3)
    rows = table[["p", "job", "score", "refused"]].assign(p=table.p.astype(str))
    rows.loc[0, "p"] = "NA"
    name = warehouse.make(
        "t", "p varchar, job varchar, score double, refused int", rows.to_numpy().tolist()
    )
    found, expected = (
        audit(source, explained_by="score", **where)
        for source, where in ((name, {"con": warehouse.con}), (rows, {}))
    )
    assert found.left_out == 1
    pd.testing.assert_frame_equal(found.to_frame("impact"), expected.to_frame("impact"))
    if warehouse.dialect == "spark":  # where the rest would take long
        return
    census = pd.DataFrame({"job": ["hard", "easy"], "b": [0.6, 0.1], "people": 100})
    for terms in (TERMS | {"by": "job"}, census_terms(census) | {"protected": "b"}):
        found, expected = (
            dprevent.audit(name, con=warehouse.con, **terms),
            dprevent.audit(rows, **terms),
        )
        pd.testing.assert_frame_equal(found.to_frame("impact"), expected.to_frame("impact"))


@pytest.mark.parametrize("freedom", [1, 2, 3, 8, 85, 1999])
def test_students_t_agrees_with_scipy(freedom):
    assert two_sided_p(2.3, freedom) == pytest.approx(2 * stats.t.sf(2.3, freedom))
    assert errors_for_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom))
