"""`restore`: the fair decisions come back, and nobody else is harmed."""

import re
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from helpers import LOAN_TERMS, LOANS, counted_rows, differences, random_rows, read_csv, write_csv
from helpers import TERMS as RANDOM_TERMS
from planted import planted
from public_cases import BERKELEY, BOSTON

import dprevent

ADULT = {"adverse": "income=low", "protected": "sex=Female"}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("restored")
    files = {"output": folder / "out.csv", "changes": folder / "log.csv"}
    return dprevent.clean(LOANS, **LOAN_TERMS, key="application_id", **files), *files.values()


def test_the_example_ends_level_for_everyone(example):
    done, output, _ = example
    loans = pd.read_csv(output).assign(refused=lambda table: table.loan == "refused")
    business = loans.query("purpose == 'business'").groupby("sex").refused.mean()
    assert abs(business["F"] - business["M"]) < 0.03
    areas = loans.groupby(["origin", loans.postcode == 4107]).refused.mean().unstack()
    assert (abs(areas[True] - areas[False]) < 0.05).all()
    assert (
        dprevent.audit(output, adverse="loan=refused", protected=["sex", "origin"]).exit_code == 0
    )
    assert (done.method, done.exit_code, done.quality.created) == ("restore", 0, 0)
    assert 0 < done.lower_bound <= done.changed == done.granted["causes"]
    for cause in done.causes:
        assert cause.rate_before - cause.control_rate_before > 0.3 and not cause.remains
        assert cause.rate_after == pytest.approx(cause.control_rate_after, abs=0.03)


def test_it_only_grants_and_says_why(example, tmp_path):
    done, output, log = example
    changes = differences(read_csv(LOANS), read_csv(output))
    assert {change[1:] for change in changes} == {("loan", "refused", "granted")}
    assert [(v.old, v.new, v.cells) for v in done.values] == [("refused", "granted", len(changes))]
    reasons = re.findall(r"(\S+ (?:among|through) \S+); likely harmed: \d+%", log.read_text())
    assert len(reasons) == len(changes)
    assert {reason.rpartition(",")[2] for reason in reasons} == {c.name for c in done.before.causes}
    dprevent.undo(shutil.copy(output, tmp_path / "back.csv"), changes=log)
    assert (tmp_path / "back.csv").read_bytes() == LOANS.read_bytes()


def test_its_script_makes_the_same_table(example, tmp_path):
    con = duckdb.connect()
    con.execute("create table loans as from read_csv(?)", [str(LOANS)])
    options = {**LOAN_TERMS, "key": "application_id", "con": con}
    dprevent.clean("loans", **options, dry_run=True, sql=tmp_path / "repair.sql")
    con.execute((tmp_path / "repair.sql").read_text())
    decisions = con.execute("select loan from loans order by application_id").fetchall()
    assert [loan for (loan,) in decisions] == [row["loan"] for row in read_csv(example[1])]


@pytest.mark.parametrize("seed", range(12))
def test_the_promise(seed, tmp_path):
    path = write_csv(tmp_path / "t.csv", random_rows(seed, size=300 + 100 * seed))
    terms = {**RANDOM_TERMS, "protected": ["g=a", "h=x"]}
    done = dprevent.clean(path, **terms, output=tmp_path / "out.csv", max_changes="100%")
    assert done.changed and done.exit_code in (0, 3)
    assert dprevent.audit(tmp_path / "out.csv", **terms).exit_code in (0, 3)
    assert dprevent.clean(tmp_path / "out.csv", **terms, dry_run=True).changed == 0


def test_the_rates_of_the_fair_decisions_come_back():
    made = planted(2)
    done = dprevent.clean(made.table, **made.terms, max_changes="100%")
    both = done.table.assign(restored=done.table.y == "no", fair=made.fair == "no")
    for columns in (["origin", both.area == "a0"], *(["sex", f"k{n}"] for n in range(8))):
        rates = both.groupby(columns)[["restored", "fair"]].mean()
        assert (abs(rates.restored - rates.fair) < 0.04).all()


def test_more_rows_take_back_few_grants():
    made = planted(3, 10_400)
    table = made.table.assign(id=range(len(made.table)))

    def granted(rows):
        cleaned = dprevent.clean(rows, **made.terms, key="id", max_changes="100%").table
        return set(rows.id[cleaned.y.to_numpy() != rows.y.to_numpy()])

    earlier = granted(table[:10_000])
    assert len(earlier - granted(table)) <= 0.05 * len(earlier) and len(earlier) > 300


def test_rank_by_overrides_the_draw():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"sex": ["F", "M"] * 500, "merit": rng.permutation(1000)})
    table["y"] = np.where(rng.random(1000) < np.where(table.sex == "F", 0.6, 0.3), "no", "yes")
    done = dprevent.clean(table, adverse="y=no", protected="sex=F", rank_by="merit", ignore="merit")
    granted = table.merit[done.table.y != table.y]
    assert granted.min() > done.table.query("sex == 'F' and y == 'no'").merit.max()


@pytest.fixture
def two_standards(tmp_path):
    """Women apply for the harder job, and within each job they fare as men do."""
    blocks = []
    for sex, hard, easy in (("F", 1200, 400), ("M", 800, 1600)):
        blocks += [(hard * 8 // 10, sex, "hard", "no"), (hard * 2 // 10, sex, "hard", "yes")]
        blocks += [(easy * 3 // 10, sex, "easy", "no"), (easy * 7 // 10, sex, "easy", "yes")]
    return write_csv(tmp_path / "jobs.csv", counted_rows("sex job y", *blocks))


def test_a_table_that_cannot_meet_both_standards(two_standards):
    options = {"adverse": "y=no", "dry_run": True, "max_changes": "100%"}
    stopped = dprevent.clean(two_standards, protected="sex", **options)
    assert stopped.exit_code == 1 and "four_fifths" not in stopped.granted
    assert stopped.choice == dprevent.Choice(("sex=F",), ("sex=M",), ("job",))
    explained = dprevent.clean(two_standards, protected="sex", explained_by="job", **options)
    assert (explained.exit_code, explained.changed) == (0, 0)
    assert dprevent.clean(two_standards, protected="sex", proxy="job", **options).exit_code == 0
    lifted = dprevent.clean(two_standards, protected="sex=F", **options)
    assert lifted.exit_code == 0 and lifted.after.groups[0].selection_ratio >= 0.8


def test_it_stops_where_the_findings_alone_would_wrong_the_others(tmp_path):
    blocks = []
    for g, hard, easy in (("a", 600, 400), ("c", 700, 2300)):
        blocks += [(hard * 4 // 5, g, "hard", "no"), (hard // 5, g, "hard", "yes")]
        blocks += [(easy // 5, g, "easy", "no"), (easy * 4 // 5, g, "easy", "yes")]
    path = write_csv(tmp_path / "t.csv", counted_rows("g job y", *blocks))
    done = dprevent.clean(path, adverse="y=no", protected="g", dry_run=True)
    assert done.exit_code == 1 and done.choice == dprevent.Choice(("g=a",), ("g=c",), ("job",))
    assert done.after.groups[1].adverse == done.before.groups[1].adverse


def test_what_minimal_creates_against_the_unnamed_is_counted():
    done = dprevent.clean(LOANS, **LOAN_TERMS, method="minimal", dry_run=True)
    against = {created.group: created.findings for created in done.quality.created_against}
    assert sum(against.values()) == done.quality.created > 0
    assert not set(against) & set(LOAN_TERMS["protected"])
    assert done.exit_code == 0 and done.after.causes


def test_a_background_is_enough(data):
    full = pd.read_csv(data / "redlined.csv")
    terms = {"adverse": "loan=refused", "protected": "origin=minority"}
    done = dprevent.clean(full.drop(columns="origin"), **terms, background=data / "redlined.csv")
    assert dprevent.audit(done.table.assign(origin=full.origin), **terms).exit_code == 0


def test_boston(data):
    done = dprevent.clean(data / "boston.csv", **BOSTON, dry_run=True)
    assert done.exit_code == 0 and 0.8 < done.after.groups[0].adjusted.odds_ratio < 1.25


def test_berkeley_is_left_alone(data):
    table = pd.read_csv(data / "UCBAdmissions.csv")
    rows = table.loc[table.index.repeat(table.Freq), ["Admit", "Gender", "Dept"]]
    terms = {name: value for name, value in BERKELEY.items() if name != "weight"}
    done = dprevent.clean(rows.reset_index(drop=True), **terms, explained_by="Dept")
    assert (done.changed, done.exit_code) == (0, 0)


def test_adult_passes_four_fifths_with_no_new_finding_against_men(data):
    done = dprevent.clean(data / "adult_discrete.csv", **ADULT, dry_run=True)
    assert done.exit_code == 0 and done.after.groups[0].selection_ratio >= 0.8
    assert done.quality.created == 0 and done.granted["four_fifths"] > done.granted["causes"]
