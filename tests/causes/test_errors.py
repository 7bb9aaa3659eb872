"""With a truth, the audit is of a model's errors."""

import json
import tomllib

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate
from helpers import read_csv
from sklearn.metrics import precision_score
from statsmodels.stats.proportion import confint_proportions_2indep

import dprevent

TERMS = {"adverse": "loan=refused", "truth": "unpaid=yes", "protected": "sex=F"}
WORDS = ["--adverse", "loan=refused", "--protected", "sex=F", "--truth", "unpaid=yes"]
RATES = {
    "false_positive_rate": false_positive_rate,
    "false_negative_rate": false_negative_rate,
    "precision": precision_score,
}


def scored(seed, rows=12_000, *, refused=lambda t: 0.1, let_off=lambda t: 0.2):
    """Women fail to repay twice as often. The two functions give each row's error rates."""
    rng = np.random.default_rng(seed)
    values = {"sex": "F M", "race": "a b c", "purpose": "car home shop", "region": "n e s w"}
    table = pd.DataFrame({name: rng.choice(own.split(), rows) for name, own in values.items()})
    unpaid = rng.random(rows) < np.where(table.sex == "F", 0.5, 0.25)
    adverse = rng.random(rows) < np.where(unpaid, 1 - let_off(table), refused(table))
    return table.assign(
        unpaid=np.where(unpaid, "yes", "no"), loan=np.where(adverse, "refused", "granted")
    )


def women_in(column, value, inside, outside):
    return lambda t: np.where((t.sex == "F") & (t[column] == value), inside, outside)


@pytest.fixture(scope="module")
def planted():
    return scored(1, refused=women_in("purpose", "shop", 0.2, 0.1))


@pytest.mark.parametrize("weight", [None, "weight", "survey_weight"])
def test_the_rates_are_fairlearns(weight):
    table = scored(2, 1500, refused=women_in("race", "a", 0.3, 0.1)).drop(columns="region")
    weights = np.random.default_rng(2).integers(1, 5, len(table)) / (
        4 if weight == "survey_weight" else 1
    )
    options = {weight: "w"} if weight else {"ignore": "w"}
    result = dprevent.audit(
        table.assign(w=weights), **TERMS | {"protected": ["sex", "race"]}, **options
    )
    assert len(result.groups) == 2 + 3 + 6
    for group in result.groups:
        is_member = np.all(
            [table[c] == v for c, v in (p.split("=") for p in group.group.split(" & "))], axis=0
        )
        theirs = MetricFrame(
            metrics=RATES,
            y_true=table.unpaid == "yes",
            y_pred=table.loan == "refused",
            sensitive_features=np.where(is_member, "group", "control"),
            sample_params={name: {"sample_weight": weights} for name in RATES} if weight else None,
        ).by_group
        for name in RATES:
            own, control = theirs[name]["group"], theirs[name]["control"]
            assert (group[name], group.ratios[name].ratio) == pytest.approx((own, own / control))


def test_the_intervals_are_those_of_statsmodels_and_keep_to_the_reference(planted):
    result = dprevent.audit(planted, **TERMS | {"protected": "race=a"}, reference="race=b")
    refused, unpaid = planted.loan == "refused", planted.unpaid == "yes"
    shares = {
        "false_positive_rate": refused[~unpaid],
        "false_negative_rate": ~refused[unpaid],
        "precision": unpaid[refused],
    }
    for name, flags in shares.items():
        own, control = (flags[planted.race == race] for race in "ab")
        expected = confint_proportions_2indep(
            own.sum(), len(own), control.sum(), len(control), method="log", compare="ratio"
        )
        found = result.groups[0].ratios[name]
        assert (found.rows, found.low, found.high) == pytest.approx((len(own), *expected))


def test_a_doubled_false_positive_rate_is_the_cause(planted, tmp_path):
    files = {name: tmp_path / f"{name}.csv" for name in ("findings", "impact")}
    result = dprevent.audit(planted, **TERMS, **files, report=tmp_path / "page.html")
    assert [(c.error, c.name) for c in result.causes] == [
        ("false_positive", "sex=F among purpose=shop")
    ]
    assert result.exit_code == 1
    assert "unpaid" not in result.settings["context"]
    assert set(result.to_frame("causes").error) == {"false_positive"}
    findings = read_csv(files["findings"])
    assert [row["error"] for row in findings] == list(result.to_frame("findings").error)
    assert (
        [row["error"] for row in findings]
        == ["false_positive"] * (result.direct + result.indirect)
        != []
    )
    women = [row for row in read_csv(files["impact"]) if row["group"] == "sex=F"]
    assert {f"{row['error']}_rate": float(row["error_rate"]) for row in women} == pytest.approx(
        {name: result.groups[0][name] for name in list(RATES)[:2]}
    )
    for shown in (str(result)[:60], (tmp_path / "page.html").read_text()):
        assert "sex=F is wrongly refused more often" in shown
    assert "Wrongly let off (false negatives)" in (tmp_path / "page.html").read_text()


def test_false_negatives_are_judged_on_their_own_scale():
    """96% refused against 88% is no gap by any measure of refusals."""
    result = dprevent.audit(
        scored(3, 24_000, let_off=women_in("purpose", "car", 0.04, 0.12)), **TERMS
    )
    assert [(c.error, c.name) for c in result.causes] == [
        ("false_negative", "sex=F among purpose=car")
    ]
    assert result.findings[0].error == "false_negative"
    assert result.findings[0].value < 0.8
    assert str(result).startswith("sex=F is wrongly let off less often")


def test_a_group_with_fewer_errors_of_the_harmful_kind_passes():
    table = scored(
        4,
        refused=lambda t: np.where(t.sex == "F", 0.05, 0.1),
        let_off=lambda t: np.where(t.sex == "F", 0.4, 0.2),
    )
    assert dprevent.audit(table, **TERMS).exit_code == 0
    men = dprevent.audit(table, **TERMS | {"protected": "sex=M"}).groups[0]
    assert [side.fails_four_fifths for side in men.errors] == [True, True]
    assert men.errors[0].impact_ratio == pytest.approx(1 / men.ratios["false_positive_rate"].ratio)
    assert dprevent.audit(table, **TERMS | {"protected": "sex=M"}, alpha=5).exit_code == 0


@pytest.mark.parametrize("seed", [5, 6, 7])
def test_equal_error_rates_exit_0_though_adverse_rates_differ(seed):
    table = scored(seed, 6000)
    is_unpaid = table.unpaid == "yes"
    is_wrong = table.groupby(["sex", "unpaid"]).cumcount() % np.where(is_unpaid, 5, 10) == 0
    table["loan"] = np.where(is_unpaid != is_wrong, "refused", "granted")
    assert dprevent.audit(table, **TERMS).exit_code == 0
    assert dprevent.audit(table.drop(columns="unpaid"), **TERMS | {"truth": None}).exit_code == 1


def test_the_two_sides_share_the_level(planted):
    plain = dprevent.audit(planted, **TERMS | {"truth": None}, max_context=0).groups[0]
    sides = dprevent.audit(planted, **TERMS, max_context=0).groups[0].errors
    assert sum(side.level for side in sides) == pytest.approx(plain.level)


@pytest.mark.parametrize("truth", ["unpaid=yes", "days>=90"])
def test_rows_with_no_known_truth_are_counted_and_left_out(truth, planted):
    table = planted[:3000].assign(days=np.where(planted.unpaid[:3000] == "yes", "120", "0"))
    column = truth[:4] if truth.startswith("days") else "unpaid"
    options = TERMS | {"truth": truth, "context": "purpose"}
    gaps = table.copy()
    gaps.loc[:299, column] = ["", "NA", None] * 100
    result, known = (dprevent.audit(one, **options) for one in (gaps, table[300:]))
    assert (result.unknown_truth, result.rows, known.unknown_truth) == (300, 2700, 0)
    assert result.groups == known.groups
    assert "Left out: 300 decisions with no known truth." in str(result)


@pytest.mark.parametrize(("refused", "let_off"), [(0, 0.2), (0.1, 0), (0, 0), (1, 0.2)])
def test_a_side_with_one_decision(refused, let_off):
    table = scored(8, 1500, refused=lambda t: refused, let_off=lambda t: let_off)
    result = dprevent.audit(table, **TERMS, by="region", explained_by="purpose")
    assert result.exit_code == 0
    assert json.dumps(result.to_dict(), allow_nan=False)
    assert str(result).startswith("No group")
    group = result.groups[0]
    assert (group.false_positive_rate == refused) or (group.false_negative_rate == let_off)


def test_a_group_with_too_few_rows_on_one_side_is_not_cleared():
    table = scored(9, 1500)
    result = dprevent.audit(table[(table.sex == "M") | (table.unpaid == "no")], **TERMS)
    assert (result.exit_code, result.groups[0].false_negative_rate) == (3, None)
    assert result.groups[0].inconclusive.startswith("for false negatives, it has 0 rows")


def test_small_groups_of_a_bare_column_share_a_line():
    table = scored(9, 1500)
    table.loc[:59, "race"] = ["x", "y"] * 30
    said = " ".join(str(dprevent.audit(table, **TERMS | {"protected": "race"})).split())
    assert "too few rows to be cleared of one error or both: race=x and race=y." in said


def test_by_finds_the_site():
    table = scored(10, refused=women_in("region", "w", 0.25, 0.1))
    result = dprevent.audit(table, **TERMS, by="region", ignore="region")
    failing = [(s.value, x.error) for s in result.by for x in s.groups if x.fails_four_fifths]
    assert failing == [("w", "false_positive")]
    pooled = result.to_frame("impact").query("scope == 'pooled'")
    assert list(pooled.error) == ["false_positive", "false_negative"]
    ratio = result.groups[0].ratios["false_positive_rate"].ratio
    assert pooled.impact_ratio.iloc[0] == pytest.approx(1 / ratio, abs=0.03)


def test_a_control_explains_a_gap_and_no_hint_is_to_clean(cli, tmp_path):
    table = scored(11)
    rng = np.random.default_rng(11)
    is_thin = rng.random(len(table)) < np.where(table.sex == "F", 0.7, 0.48)
    wrongly = rng.random(len(table)) < np.where(is_thin, 0.3, 0.02)
    table["file"] = np.where(is_thin, "thin", "full")
    table["loan"] = table.loan.where(table.unpaid == "yes", np.where(wrongly, "refused", "granted"))
    table.to_csv(path := tmp_path / "t.csv", index=False)
    run = cli("audit", path, *WORDS)
    assert run.exit_code == 1
    assert "dprevent clean" not in run.stdout
    hint = run.stdout.partition("If decisions may rest on file:")[2]
    assert "--truth unpaid=yes" in hint
    saved = tmp_path / "terms.toml"
    run = cli("audit", path, *WORDS, "--explained-by", "file", "--json", "--save-config", saved)
    side = json.loads(run.stdout)["groups"][0]["errors"][0]
    assert (run.exit_code, side["four_fifths"]) == (0, "explained")
    assert side["adjusted"]["impact_ratio"] == pytest.approx(1, abs=0.12)
    assert tomllib.loads(saved.read_text())["truth"] == ["unpaid=yes"]
    assert (
        json.loads(cli("audit", path, "--config", saved, "--json").stdout)["groups"]
        == json.loads(run.stdout)["groups"]
    )


def test_postgres_agrees(postgres_url):
    import psycopg
    import warehouses

    table = scored(12, 3000, refused=women_in("purpose", "shop", 0.4, 0.1)).drop(
        columns=["race", "region"]
    )
    table.loc[:49, "unpaid"] = "NA"
    columns = ", ".join(f"{name} varchar(9)" for name in table)
    with psycopg.connect(postgres_url, autocommit=True) as con:
        name = warehouses.Warehouse("postgres", con).make("t", columns, table.to_numpy().tolist())
        there = dprevent.audit(name, con=con, **TERMS)
    here = dprevent.audit(table, **TERMS)
    assert there.groups[0].ratios == here.groups[0].ratios
    assert there.unknown_truth == 50
    assert (
        [(c.error, c.name) for c in there.causes] == [(c.error, c.name) for c in here.causes] != []
    )
    named = ["error", "group", "context", "group_rows"]
    assert there.to_frame("findings")[named].equals(here.to_frame("findings")[named])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"sql": "q.sql"}, "truth and sql cannot go together"),
        ({"background": "b.csv"}, "truth and background cannot go together"),
        ({"measure": "elift"}, "truth and measure cannot go together"),
        ({"truth": "loan=granted"}, "'loan' is the decision"),
        ({"truth": ["unpaid=yes", "race=a"]}, "the truth is one column"),
        ({"truth": "unpaid=maybe"}, "truth: column 'unpaid' has no value 'maybe'"),
        ({"truth": ["unpaid=yes", "unpaid=no"]}, "the truth has only one value"),
        ({"protected": "unpaid"}, "'unpaid' is the truth"),
        ({"explained_by": "unpaid"}, "is the truth column"),
    ],
)
def test_what_cannot_be_audited(options, said, planted):
    with pytest.raises(dprevent.DpreventError, match=said):
        dprevent.audit(planted[:200], **TERMS | options)


def test_outcomes_of_granted_loans_alone(planted):
    table = planted[:200].assign(unpaid=planted.unpaid.where(planted.loan == "granted"))
    with pytest.raises(dprevent.TableError, match="no counted row with a known truth meets"):
        dprevent.audit(table, **TERMS)
