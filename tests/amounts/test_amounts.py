"""Pay and prices: against statsmodels and scipy, and on tables whose causes were planted."""

import json
import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import dprevent
from dprevent.causes.least_squares import z_of_t

WOMEN = {"amount": "pay", "protected": "sex=F"}


def staff(seed, rows=1500, noise=0.1):
    """Pay goes by years and department. Women have fewer years."""
    random = np.random.default_rng(seed)
    sex = random.choice(["F", "M"], rows)
    table = pd.DataFrame(
        {
            "sex": sex,
            "dept": random.choice(["law", "ops", "sales", "tech"], rows),
            "site": random.choice(["east", "north", "west"], rows),
            "years": np.round(random.uniform(0, 20, rows) + 5 * (sex == "M"), 1),
        }
    )
    level = 10.5 + 0.03 * table.years + 0.2 * (table.dept == "tech")
    return table.assign(pay=np.exp(level + random.normal(0, noise, rows)).round(2))


def with_gap_in_sales(table, factor=0.85):
    hit = (table.sex == "F") & (table.dept == "sales")
    return table.assign(pay=table.pay.where(~hit, (factor * table.pay).round(2))), hit


def named(result):
    return [(cause.kind, cause.group, cause.context, cause.proxy) for cause in result.causes]


@pytest.mark.parametrize(
    ("log", "gap", "adjusted"), [(False, -2.116, -2.338), (True, -0.2312, -0.2559)]
)
def test_the_wage_gap_of_1985(data, log, gap, adjusted):
    result = dprevent.audit(
        data / "cps1985.csv",
        amount="wage",
        log=log,
        protected="gender=female",
        explained_by=["education", "experience"],
    )
    (women,) = result.groups
    assert (women.gap, women.adjusted.gap) == pytest.approx((gap, adjusted), rel=3e-4)
    assert result.exit_code == 1
    if log:
        error = (women.adjusted.high - women.adjusted.gap) / stats.t.ppf(0.975, 530)
        assert error == pytest.approx(0.0394, abs=5e-5)


@pytest.mark.parametrize(("log", "weight"), [(False, None), (True, None), (True, "copies")])
def test_the_figures_are_those_of_statsmodels(log, weight):
    table, _ = with_gap_in_sales(staff(1, 150))
    table["copies"] = np.random.default_rng(1).integers(0, 4, len(table)) if weight else 1
    result = dprevent.audit(
        table, **WOMEN, log=log, weight=weight, explained_by=["years", "dept"], by="site"
    )
    (women,) = result.groups
    every = table.loc[table.index.repeat(table.copies)].reset_index(drop=True)
    every = every.assign(y=np.log(every.pay) if log else every.pay, f=(every.sex == "F") * 1)
    for ours, others in ((women, ""), (women.adjusted, "+ years + dept"), (women.pooled, "+ site")):
        fit = smf.ols(f"y ~ f {others}", every).fit()
        expected = (fit.params.f, *fit.conf_int().loc["f"])
        assert (ours.gap, ours.low, ours.high) == pytest.approx(expected, rel=1e-4)
        assert ours.p == pytest.approx(fit.pvalues.f, rel=2e-3)
        assert ours.robust_p >= ours.p
        pay = every.pay[every.f == 1]
        closed = pay * math.exp(-fit.params.f) if log else pay - fit.params.f
        assert ours.shortfall == pytest.approx((closed - pay).sum(), rel=1e-4)
        if not others:
            assert women.standardized_gap == pytest.approx(fit.params.f / fit.scale**0.5)
            percent = math.expm1(fit.params.f) if log else fit.params.f / fit.params.Intercept
            assert (women.mean, women.percent) == pytest.approx((pay.mean(), 100 * percent))


def test_survey_weights_move_the_gap_and_add_no_evidence():
    table = staff(2, 400)
    table["w"] = np.random.default_rng(2).uniform(500, 3000, len(table)).round(2)
    (women,) = dprevent.audit(table, **WOMEN, survey_weight="w", explained_by="years").groups
    table["f"] = (table.sex == "F") * 1
    for ours, others in ((women, ""), (women.adjusted, "+ years")):
        fit = smf.wls(f"pay ~ f {others}", table, weights=table.w).fit(cov_type="HC1")
        assert ours.gap == pytest.approx(fit.params.f, rel=1e-4)
        assert (ours.high - ours.low) / 2 == pytest.approx(1.96 * fit.bse.f, rel=0.1)


@pytest.mark.parametrize("freedom", [2, 5, 19, 500])
def test_the_tail_of_t_is_scipys(freedom):
    for t in (0.5, 2, 5):
        assert z_of_t(t, freedom) == pytest.approx(stats.norm.isf(stats.t.sf(t, freedom)), rel=2e-3)


@pytest.mark.parametrize("log", [False, True])
def test_a_gap_in_one_department_is_found_as_such(log):
    fair = staff(3)
    table, hit = with_gap_in_sales(fair)
    result = dprevent.audit(table, amount="pay", protected="sex", log=log)
    assert named(result) == [("direct", "sex=F", "dept=sales", "")]
    (cause,) = result.causes
    assert cause.rows == result.harmed == hit.sum()
    assert cause.percent == pytest.approx(-15, abs=2.5)
    assert (
        cause.shortfall == result.shortfall == pytest.approx((fair.pay - table.pay).sum(), rel=0.15)
    )
    assert result.groups[0].through[0].column == "years"
    assert result.to_frame("causes").context.tolist() == ["dept=sales"]


@pytest.mark.parametrize("noise", [0, 0.1])
def test_pay_that_goes_by_a_number_has_no_direct_cause(noise):
    table = staff(4, noise=noise)
    result = dprevent.audit(table, **WOMEN)
    assert (named(result), result.groups[0].outcome, result.exit_code) == ([], "fail", 1)
    result = dprevent.audit(table, **WOMEN, log=True, explained_by=["years", "dept"])
    assert (named(result), result.groups[0].outcome, result.exit_code) == ([], "explained", 0)


def test_a_grade_that_settles_the_pay_stays_in_the_model():
    random = np.random.default_rng(5)
    sex = random.choice(["F", "M"], 800)
    is_senior = random.random(800) < np.where(sex == "F", 0.35, 0.6)
    pay = np.where(is_senior, 80, 40) + random.normal(0, 2, 800)
    table = pd.DataFrame({"sex": sex, "title": np.where(is_senior, "senior", ""), "pay": pay})
    result = dprevent.audit(table, **WOMEN)
    assert [cause for cause in result.causes if cause.kind == "direct"] == []
    assert result.groups[0].through[0].share > 0.95


def test_pay_with_no_noise_has_just_its_one_cause():
    table = staff(15, 400)
    table["pay"] = np.where(table.dept == "tech", 200, 100) * np.where(table.sex == "F", 0.95, 1)
    result = dprevent.audit(table, **WOMEN, log=True)
    assert named(result) == [("direct", "sex=F", "", "")]
    assert result.causes[0].percent == pytest.approx(-5, abs=1e-4)


def test_twin_columns_split_their_share_of_a_gap():
    table = staff(16, 400)
    (women,) = dprevent.audit(table.assign(months=12 * table.years), **WOMEN, log=True).groups
    assert {one.column: one.share for one in women.through} == pytest.approx(
        {"years": 0.5, "months": 0.5}, abs=0.12
    )


def test_an_amount_that_drowns_the_rest_is_named():
    table = staff(17, 200)
    table.loc[0, "pay"] = 123456789
    (note,) = dprevent.audit(table, **WOMEN).notes
    assert "123456789, makes most of its spread" in note
    result = dprevent.audit(table, amount="pay", protected="years<median", exclude="pay>1e8")
    assert (result.notes[1:], result.groups[0].rows) == (
        (),
        (table.years[1:] < table.years[1:].median()).sum(),
    )


def test_a_gap_within_one_stratum_fails_the_audit():
    table = staff(1, 400).assign(pay=lambda t: t.pay / np.exp(0.03 * t.years))
    result = dprevent.audit(with_gap_in_sales(table, 0.88)[0], **WOMEN, by="dept", ignore="dept")
    assert [one.value for one in result.by if one.verdict == "findings"] == ["sales"]
    assert (result.groups[0].outcome, result.exit_code) == ("pass", 1)
    assert "sex=F fares worse where dept is sales" in str(result)


def test_a_price_by_proxy():
    random = np.random.default_rng(6)
    origin = random.choice(["minority", "other"], 2000, p=[0.2, 0.8])
    in_harbour = random.random(2000) < np.where(origin == "minority", 0.7, 0.05)
    area = np.where(in_harbour, "harbour", random.choice(["hill", "park"], 2000))
    price = 500 + 100 * in_harbour + random.normal(0, 40, 2000)
    table = pd.DataFrame({"origin": origin, "area": area, "price": price})
    terms = {"amount": "price", "protected": "origin=minority"}
    with pytest.raises(dprevent.OptionError, match="named like a cost"):
        dprevent.audit(table, **terms)
    result = dprevent.audit(table, **terms, worse="higher")
    assert named(result) == [("proxy", "origin=minority", "", "area=harbour")]
    (cause,) = result.causes
    assert cause.low < 100 < cause.high
    assert cause.shortfall == pytest.approx(cause.gap * in_harbour.sum(), rel=1e-4)
    assert str(result).startswith("Taking higher price as worse, origin=minority is treated worse")
    assert dprevent.audit(table, **terms, worse="lower").exit_code == 0


def test_a_few_huge_amounts_in_a_small_group_raise_no_alarm():
    random = np.random.default_rng(7)
    group = np.repeat(["small", "large"], [25, 1000])
    cost = random.lognormal(0, 0.3, 1025)
    cost[:2] = 40
    table = pd.DataFrame({"group": group, "cost": cost})
    result = dprevent.audit(table, amount="cost", worse="higher", protected="group=small")
    assert result.groups[0].p < 1e-9
    assert result.exit_code == 0


def test_the_threshold_is_five_percent_unless_given():
    table = staff(8, 1500, noise=0.01).assign(pay=lambda t: t.pay / np.exp(0.03 * t.years))
    table = table[table.dept != "tech"]
    table = table.assign(pay=table.pay * np.where(table.sex == "F", 0.97, 1))
    assert dprevent.audit(table, **WOMEN).exit_code == 0
    assert named(dprevent.audit(table, **WOMEN, alpha="2%")) == [("direct", "sex=F", "", "")]


@pytest.mark.parametrize("rows", [1, 6])
def test_a_small_named_group_is_not_cleared(rows):
    table = staff(9, 200).assign(sex=["X"] * rows + ["M"] * (200 - rows))
    result = dprevent.audit(table, amount="pay", protected="sex=X", explained_by="years")
    assert result.exit_code == 3
    assert "under 20 are too few" in " ".join(str(result).split())


def test_controls_that_tell_who_is_in_the_group_clear_nobody():
    table = staff(10, 300)
    table["site"] = np.where(table.sex == "F", "east", "west")
    result = dprevent.audit(table, amount="pay", protected="sex", explained_by="site")
    assert result.groups[0].adjusted.gap is None
    assert result.exit_code != 0


def test_amounts_as_people_save_them(tmp_path):
    table = staff(11, 200)
    written = [f"{pay:,.2f} €".translate(str.maketrans(",.", ".,")) for pay in table.pay]
    written[:4] = ["", "n/a", "on leave", "30-40"]
    table.assign(pay=written).to_csv(tmp_path / "staff.csv", sep=";", index=False)
    result = dprevent.audit(tmp_path / "staff.csv", **WOMEN)
    rest = table[4:]
    assert result.rows == 196
    assert result.groups[0].mean == pytest.approx(rest.pay[rest.sex == "F"].mean())
    assert "Left out 4 rows" in result.notes[0]
    assert "no number in 2 rows" in result.notes[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"amount": "dept"}, "holds no numbers"),
        ({"amount": "wage"}, "amount.*no column 'wage'"),
        ({"amount": "one"}, "is 1 in every counted row"),
        ({"amount": "bonus", "log": True}, "0 or less in 2 rows.*'bonus<=0'"),
        ({"amount": None, "adverse": "pay<5", "log": True}, "log.* needs .*amount"),
        ({"alpha": 1.2}, "least gap"),
        *(
            ({name: "x"}, f"amount.* and .*{name}.* cannot go together")
            for name in ("adverse", "truth", "sql", "findings", "background", "measure")
        ),
    ],
)
def test_what_cannot_be_audited_is_refused(options, message):
    table = staff(12, 50).assign(one=1, bonus=[0, 0, *range(1, 49)])
    with pytest.raises(dprevent.DpreventError, match=message):
        dprevent.audit(table, **WOMEN | options)


def test_the_command_line_and_its_files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    staff(13, 300).replace({"sex": {"F": "<F>"}}).to_csv("staff.csv", index=False)
    terms = ["--amount", "pay", "--log", "--protected", "sex=<F>", "--alpha", "4%"]
    files = ["--impact", "means.csv", "--report", "page.html"]
    run = cli("audit", "staff.csv", *terms, *files, "--save-config", "terms.toml")
    assert run.exit_code == 1
    page = (tmp_path / "page.html").read_text()
    assert run.stdout.startswith("Taking lower pay as worse, sex=<F> fares worse")
    assert "Taking lower pay as worse, sex=&lt;F&gt; fares worse" in page
    assert "--explained-by years" in run.stdout
    for word in ("adverse", "elift", "four-fifths", "clean"):
        assert word not in (run.output + page).lower()

    again = json.loads(cli("audit", "staff.csv", "--config", "terms.toml", *files, "--json").stdout)
    assert (again["settings"]["alpha"], again["settings"]["log"]) == (0.04, True)
    assert pd.read_csv("means.csv").gap.tolist() == [again["groups"][0]["gap"]]
    for arguments in (terms, ["--config", "terms.toml"]):
        refused = cli("clean", "staff.csv", *arguments, "--dry-run")
        assert (refused.exit_code, "--amount is for audit only" in refused.stderr) == (2, True)


def test_every_engine_gives_the_same(warehouse):
    table, _ = with_gap_in_sales(staff(14, 400), 0.7)
    table = table.drop(columns="site").assign(w=[1.5, 2.5] * 200)
    name = warehouse.make(
        "staff",
        "sex varchar, dept varchar, years double, pay double, w double",
        table.to_numpy().tolist(),
    )
    terms = WOMEN | {"log": True, "explained_by": "years", "survey_weight": "w"}
    ours, theirs = dprevent.audit(table, **terms), dprevent.audit(name, con=warehouse.con, **terms)
    assert named(ours) == named(theirs) == [("direct", "sex=F", "dept=sales", "")]
    assert vars(theirs.groups[0].adjusted) == pytest.approx(vars(ours.groups[0].adjusted), rel=1e-3)
    assert theirs.shortfall == pytest.approx(ours.shortfall, rel=1e-5)
