"""Redlining in a table that lacks the protected columns."""

from collections import Counter
from fractions import Fraction

import oracle
import pandas as pd
import pytest
from helpers import ROOT, counted_rows, differences, findings_of, random_rows, read_csv, write_csv

import dprevent

ONE = {"adverse": "y=no", "protected": "g=a"}


def without(rows, *columns):
    return [{k: v for k, v in row.items() if k not in columns} for row in rows]


@pytest.mark.parametrize("seed", range(8))
def test_the_table_as_its_own_background_gives_its_indirect_findings(seed, tmp_path):
    rows = [row for row in without(random_rows(seed, size=300), "h") if row["y"]]
    rows = [
        row | {"g": row["g"] or "c"} for row in rows
    ]  # a background knows no decisions to set aside
    measure, alpha = [("elift", "1.2"), ("risk-ratio", "1.2"), ("selection-ratio", "0.9")][seed % 3]
    every = oracle.Counted(rows, [("g", "a")]).findings(alpha, 4, measure=measure)
    expected = {key: float(value) for key, value in every.items() if key[0] == "indirect"}
    assert expected
    people = Counter(tuple(row.items()) for row in without(rows, "y"))
    source = write_csv(tmp_path / "t.csv", without(rows, "g"))
    terms = {**ONE, "min_support": 4, "all_findings": True, "measure": measure, "alpha": alpha}
    counts = [dict(key) | {"people": n} for key, n in people.items()]
    for background, weight in ((rows, None), (counts, "people")):
        outside = {
            "background": write_csv(tmp_path / "b.csv", background),
            "background_weight": weight,
        }
        found = findings_of(source, tmp_path, **terms, **outside)
        assert {key: float(row["value"]) for key, row in found.items()} == pytest.approx(expected)
    for method in ("minimal", "proxy"):
        done = dprevent.clean(
            source, **terms, **outside, method=method, dry_run=True, max_changes=999
        )
        assert done.changed
        assert bool(done.after.indirect) == bool(done.unfinished)


TABLE = counted_rows(
    "zip age y",
    (90, "1", "30", "no"),
    (10, "1", "50", "yes"),
    (60, "2", "30", "no"),
    (340, "2", "50", "yes"),
)


def rules(folder, *rows):
    columns = ("group", "proxy", "context", "beta1", "beta2")
    return write_csv(folder / "rules.csv", [dict(zip(columns, row, strict=True)) for row in rows])


@pytest.mark.parametrize("method", ["minimal", "proxy", "rule-protection"])
def test_given_rules_by_hand(method, tmp_path):
    """elb = (0.7 / 0.85) * (0.85 + 0.9 - 1) / 0.3 = 2.06."""
    known = rules(
        tmp_path,
        ("race=black", "zip=1", "", 0.7, 0.85),
        ("race=black", "zip=9", "", 0.1, 0.9),
        ("race=black", "age>=40 & age<60", "zip=2", 0.5, 0.5),
        ("sex=F", "zip=2", "", 0.9, 0.99),
    )
    source, output = write_csv(tmp_path / "t.csv", TABLE), tmp_path / "o.csv"
    terms = {"adverse": "y=no", "protected": "race=black", "background_rules": known, "alpha": 1.25}
    done = dprevent.clean(source, **terms, method=method, output=output, max_changes=999)
    (finding,) = done.before.findings
    assert (finding.proxy, finding.value) == ("zip=1", pytest.approx(0.7 / 0.85 * 0.75 / 0.3))
    assert (done.before.background.unmatched, done.before.background.rows_covered) == (
        ("zip=9",),
        440,
    )

    def elb(granted=0, joined=0, refused=0):
        gamma, delta = Fraction(90 - granted, 100 + joined), Fraction(150 - granted + refused, 500)
        return Fraction(70, 85) * (Fraction("0.85") + gamma - 1) / delta

    step = {"minimal": "granted", "proxy": "joined", "rule-protection": "refused"}[method]
    assert done.changed == next(n for n in range(400) if elb(**{step: n}) < Fraction("1.25"))
    touched = {
        (TABLE[n - 1]["zip"], column) for n, column, *_ in differences(TABLE, read_csv(output))
    }
    assert touched == {
        {"minimal": ("1", "y"), "proxy": ("2", "zip"), "rule-protection": ("2", "y")}[method]
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("race=black", "zip=1", "", 1.7, 0.8), "from 0 to 1"),
        (("race=black", "town=1", "", 0.7, 0.8), "no column 'town'"),
        (("race=black", "", "zip=1", 0.7, 0.8), "needs a proxy"),
        (("race=white", "zip=1", "", 0.7, 0.8), "Its groups are 'race=white'"),
    ],
)
def test_bad_rules(row, message, tmp_path):
    with pytest.raises(dprevent.DpreventError, match=message):
        dprevent.audit(
            write_csv(tmp_path / "t.csv", TABLE),
            adverse="y=no",
            protected="race=black",
            background_rules=rules(tmp_path, row),
        )


def test_a_background_with_no_column_in_common(tmp_path):
    background = write_csv(
        tmp_path / "b.csv", counted_rows("g town", (30, "a", "x"), (30, "c", "z"))
    )
    with pytest.raises(dprevent.DpreventError, match="share no column"):
        dprevent.audit(write_csv(tmp_path / "t.csv", TABLE), **ONE, background=background)


def test_redlined_without_origin(data, tmp_path):
    terms = {
        "adverse": "loan=refused",
        "protected": "origin=minority",
        "min_support": 100,
        "all_findings": True,
    }
    seen = findings_of(data / "redlined.csv", tmp_path, **terms)
    source = write_csv(tmp_path / "t.csv", without(read_csv(data / "redlined.csv"), "origin"))
    terms["background"] = data / "redlined.csv"
    found = findings_of(source, tmp_path, **terms)
    assert len(found) == 52
    assert found.keys() == {key for key in seen if key[0] == "indirect"}
    for method in ("minimal", "proxy"):
        output = tmp_path / f"{method}.csv"
        assert (
            dprevent.clean(
                source, **terms, method=method, output=output, max_changes="100%"
            ).exit_code
            == 0
        )
        assert dprevent.audit(output, **terms).indirect == 0


def test_minneapolis_is_inconclusive(data):
    found = dprevent.audit(
        data / "MplsStops.csv.gz",
        adverse="personSearch=YES",
        protected="black",
        background=data / "MplsDemo.csv",
        background_weight="population",
    )
    assert found.exit_code == 3
    assert "no proxy has beta2 + gamma > 1" in found.groups[0].inconclusive
    stops = pd.read_csv(data / "MplsStops.csv.gz").dropna(subset="personSearch")
    known = stops["neighborhood"].isin(pd.read_csv(data / "MplsDemo.csv")["neighborhood"])
    assert found.background.rows_covered == known.sum()
    assert set(found.background.unmatched) == {
        f"neighborhood={name}" for name in stops["neighborhood"][~known]
    }
    assert found.background.unmatched_count == 3


def test_the_census_example():
    folder = ROOT / "examples" / "census"
    found = dprevent.audit(folder / "loans.csv", config=folder / "terms.toml")
    assert [(f.group, f.context, f.proxy) for f in found.findings] == [
        ("origin=minority", "", "postcode=4107")
    ]
