"""Whom a group is compared with."""

import duckdb
import pytest
from helpers import LOANS, counted_rows, read_csv, write_csv

import dprevent


def table(folder, columns, *blocks):
    """Each block is its rows, how many of them are refused, and its values."""
    rows = [
        part
        for rows, refused, *values in blocks
        for part in ((refused, *values, "no"), (rows - refused, *values, "yes"))
    ]
    return write_csv(folder / "t.csv", counted_rows(f"{columns} y", *rows))


@pytest.mark.parametrize("unknown", ["", " "])
def test_rows_of_unknown_sex_are_no_control_but_stay_in_elift(unknown, tmp_path):
    source = table(tmp_path, "sex", (400, 160, "F"), (400, 100, "M"), (400, 240, unknown))
    terms = {"adverse": "y=no", "protected": "sex=F"}
    result = dprevent.audit(source, **terms, measure="risk-ratio", alpha=1.25)
    assert (result.direct, result.groups[0].value) == (1, pytest.approx(1.6))
    (women,) = dprevent.audit(source, **terms).groups
    assert (women.value, women.selection_ratio) == pytest.approx((0.4 / (500 / 1200), 0.8))


def test_the_reference_counts_under_elift(tmp_path):
    source = table(tmp_path, "race", (1000, 400, "B"), (1000, 200, "W"), (1000, 600, "H"))
    terms = {"adverse": "y=no", "protected": "race=B", "reference": "race=W"}
    result = dprevent.audit(source, **terms, sql=tmp_path / "audit.sql")
    (group,) = result.groups
    assert (group.selection_ratio, group.value) == pytest.approx((0.75, 0.4 / 0.3))
    assert result.direct == 1
    con = duckdb.connect()
    con.read_csv(str(source), all_varchar=True).create("t")
    assert [
        (row[0], row[4]) for row in con.sql((tmp_path / "audit.sql").read_text()).fetchall()
    ] == [("direct", pytest.approx(0.4 / 0.3)), ("four-fifths", pytest.approx(0.75))]
    dprevent.clean(source, **terms, method="minimal", output=tmp_path / "o.csv")
    refused = sum(r["race"] == "B" and r["y"] == "no" for r in read_csv(tmp_path / "o.csv"))
    assert refused == 299, "300 of 1,000 beside 200 of 1,000 is exactly 1.2"


def test_each_protected_column_has_its_own_reference(tmp_path):
    source = table(
        tmp_path,
        "sex race",
        *[(100, 50, "F", "B"), (100, 30, "F", "W"), (100, 70, "F", "H")],
        *[(100, 40, "M", "B"), (100, 10, "M", "W"), (100, 25, "M", "H")],
    )
    result = dprevent.audit(
        source,
        adverse="y=no",
        protected=["sex=F", "race=B"],
        reference=["sex=M", "race=W"],
        measure="risk-ratio",
    )
    assert {group.group: group.value for group in result.groups} == pytest.approx(
        {"sex=F": 150 / 75, "race=B": 90 / 40, "race=B & sex=F": 50 / 10}
    )


def test_a_mapping_gives_conditions():
    result = dprevent.audit(
        LOANS, adverse={"loan": "refused"}, protected={"sex": "F"}, context="purpose"
    )
    assert [group.group for group in result.groups] == ["sex=F"]


def test_cut_points_for_one_column_add_up():
    terms = {"adverse": "loan=refused", "protected": "sex=F", "context": "age"}
    assert dprevent.audit(LOANS, **terms, bins={"age": [30, 50]}).settings["bins"] == ["age=30,50"]


def test_a_share_of_support_is_shown_in_rows():
    result = dprevent.audit(LOANS, adverse="loan=refused", protected="sex=F", min_support="2%")
    assert "support 2% of the whole table (120 rows)" in " ".join(str(result).split())
