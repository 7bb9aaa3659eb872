"""How columns become items, and the options that steer it."""

import dataclasses
import random

import duckdb
import pytest
from helpers import LOAN_TERMS, LOANS, counted_rows, findings_of, read_csv, write_csv

import dprevent

TERMS = {"adverse": "y=no", "protected": "g=a"}


def table(folder, size=400, **columns):
    """Each column is a function of the row's number and decision."""
    rng, rows = random.Random(1), []
    for n in range(size):
        group = rng.choice("acc")
        y = "no" if rng.random() < (0.7 if group == "a" else 0.2) else "yes"
        rows.append({"g": group, "y": y} | {name: make(n, y) for name, make in columns.items()})
    return write_csv(folder / "t.csv", rows)


def contexts(path, **options):
    found = findings_of(path, path.parent, **TERMS, min_support=2, all_findings=True, **options)
    return {context: int(row["context_rows"]) for (*_, context, _), row in found.items() if context}


def readings(path, **options):
    return {column.column: column for column in dprevent.audit(path, **TERMS, **options).columns}


def test_quartiles(tmp_path):
    expected = {"x<100": 100, "x>=100 & x<200": 100, "x>=200 & x<300": 100, "x>=300": 100}
    assert contexts(table(tmp_path, x=lambda n, _: n)) == expected


def test_twelve_numbers_are_items_as_they_stand(tmp_path):
    path = table(tmp_path, size=1200, x=lambda n, _: [n % 12, f"{n % 12}.0"][n % 5 == 0])
    assert contexts(path) == {f"x={value}": 100 for value in range(12)}


def test_a_dominant_value_and_markers_stand_apart(tmp_path):
    path = table(
        tmp_path,
        size=1000,
        x=lambda n, _: n if n < 400 else 150.5 if n < 800 else "N" if n < 950 else "",
    )
    assert contexts(path) == {
        "x=150.5": 400,
        "x=N": 150,
        "x<100": 100,
        "x>=100 & x<200 & x!=150.5": 100,
        "x>=200 & x<300": 100,
        "x>=300": 100,
    }


def test_negative_numbers_as_people_write_them(tmp_path):
    path = table(tmp_path, x=lambda n, _: ["-{}", "\u2212{}", "({})", "{}-"][n % 4].format(n + 1))
    assert readings(path)["x"].cuts == ("-300", "-200", "-100")


def test_own_bins(tmp_path):
    path = table(tmp_path, x=lambda n, _: n)
    assert contexts(path, bins="x=300,50") == {"x<50": 50, "x>=50 & x<300": 250, "x>=300": 100}


def test_what_each_column_is_taken_for(tmp_path):
    path = table(
        tmp_path,
        padded=lambda n, _: f"{n % 20:04}",
        homeZip=lambda n, _: 9000 + n % 20,
        branch_id=lambda n, _: n % 20,
        grade=lambda n, _: n % 20,
        tract_population=lambda n, _: n % 20,
        rownames=lambda n, _: n,
        email=lambda n, _: f"p{n}@example.org",
        year=lambda n, _: ["2024", "2024.0"][n % 2],
        blank=lambda *_: "",
        rate=lambda n, y: "NA" if y == "no" else n % 30,
        status=lambda _, y: "closed" if y == "no" else "open",
    )
    read = readings(path, categorical="grade")
    assert {name: column.kind or column.role for name, column in read.items()} == {
        "g": "protected",
        "y": "decision",
        **dict.fromkeys(["padded", "homeZip", "branch_id", "grade"], "code"),
        "tract_population": "number",
        **dict.fromkeys(["rownames", "email"], "identifier"),
        **dict.fromkeys(["year", "blank"], "constant"),
        "rate": "outcome",
        "status": "category",
    }
    assert [name for name, column in read.items() if column.gives_decision_away] == ["status"]
    notes = " ".join(dprevent.audit(path, **TERMS).notes)
    assert "after the decision: 'rate'" in notes
    assert "give the decision away: 'status'" in notes
    assert readings(path, context="rate")["rate"].role == "context"
    assert readings(path, ignore="status")["status"].role == "ignored"


def test_a_reason_for_refusal_is_still_an_outcome_after_the_repair(tmp_path):
    """Taken for a context, it would call for granting every refusal that has one."""
    rng = random.Random(3)
    rows = [
        {"g": g, "h": h, "y": y, "reason": rng.choice("pq") if y == "no" else ""}
        for g, h in ((rng.choice("acc"), rng.choice("xzz")) for _ in range(3000))
        for y in ["no" if rng.random() < (0.8 if g == "a" else 0.2) else "yes"]
    ]
    terms = {"adverse": "y=no", "protected": ["g=a", "h=x"], "alpha": 1.1}
    source, output = write_csv(tmp_path / "t.csv", rows), tmp_path / "o.csv"
    done = dprevent.clean(source, **terms, output=output, max_changes="100%")
    fresh = dprevent.audit(output, **terms)
    assert (done.before.columns[3].role, fresh.columns[3].role) == ("outcome", "outcome")
    assert done.changed <= 1.1 * done.lower_bound
    assert (done.exit_code, fresh.exit_code) == (0, 0)


@pytest.mark.parametrize(("columns", "length"), [(15, 15), (16, 7), (58, 3), (59, 2)])
def test_default_context_length(columns, length, tmp_path):
    path = table(tmp_path, size=40, **{f"k{i}": lambda n, _: n % 2 for i in range(columns)})
    assert dprevent.audit(path, **TERMS).settings["max_context"] == length


def test_excluded_rows_are_neither_counted_nor_changed(tmp_path):
    blocks = [
        (60, "a", "no", "x"),
        (40, "a", "yes", "x"),
        (50, "c", "no", "x"),
        (150, "c", "yes", "x"),
    ]
    others = [(30, "a", "no", "test"), (20, "a", "withdrawn", "x"), (5, "a", " ", "x")]
    rows = counted_rows("g y batch", *blocks, *others)
    source, output = write_csv(tmp_path / "t.csv", rows), tmp_path / "o.csv"
    with pytest.raises(dprevent.DpreventError, match="several favourable values.*change_to"):
        dprevent.clean(source, **TERMS, output=output)
    done = dprevent.clean(source, **TERMS, output=output, exclude=["y=withdrawn", "batch=test"])
    assert done.before.rows == 300
    assert "Left out 55 rows" in done.notes[0]
    assert read_csv(output)[300:] == rows[300:]


def test_a_numeric_decision(tmp_path):
    blocks = [(60, "a", "7"), (40, "a", "12"), (50, "c", "9.5"), (150, "c", "15"), (8, "a", "N")]
    source, output = write_csv(tmp_path / "t.csv", counted_rows("g y", *blocks)), tmp_path / "o.csv"
    terms = {"adverse": "y<10", "protected": "g=a", "output": output}
    with pytest.raises(dprevent.DpreventError, match="not a favourable value"):
        dprevent.clean(source, **terms, change_to=9)
    done = dprevent.clean(source, **terms, change_to=10)
    assert done.notes == ("Left out 8 rows where 'y' is empty or 'N'.",)
    assert sum(row["y"] == "10" for row in read_csv(output)) == done.changed > 0


def test_frequencies_equal_the_expanded_table(tmp_path):
    rng = random.Random(2)
    rows = [
        {"g": g, "x": x, "y": y, "w": rng.randrange(8 if (g == "a") == (y == "yes") else 20)}
        for g in "ac"
        for x in range(30)
        for y in ("no", "yes")
    ]
    expanded = [{k: row[k] for k in "gxy"} for row in rows for _ in range(row["w"])]
    weighted = findings_of(
        write_csv(tmp_path / "w.csv", rows), tmp_path, **TERMS, weight="w", alpha=1.1
    )
    assert weighted == findings_of(
        write_csv(tmp_path / "e.csv", expanded), tmp_path, **TERMS, alpha=1.1
    )
    assert len(weighted) > 1
    with pytest.raises(dprevent.DpreventError, match="neither weight"):
        dprevent.clean(tmp_path / "w.csv", **TERMS, weight="w", dry_run=True)


def test_survey_weights_move_rates_but_add_no_evidence(tmp_path):
    blocks = [
        (12, "a", "no", 1500.5),
        (12, "a", "yes", 1000),
        (20, "c", "no", 1000),
        (30, "c", "yes", 1000),
    ]
    path = write_csv(tmp_path / "t.csv", counted_rows("g y w", *blocks))
    found = dprevent.audit(path, **TERMS, survey_weight="w")
    assert (found.rows, found.direct, found.not_significant) == (74, 0, 1)
    assert found.groups[0].value == pytest.approx((18006 / 30006) / (38006 / 80006))
    with pytest.raises(dprevent.DpreventError, match="survey_weight"):
        dprevent.audit(path, **TERMS, weight="w")


def test_saved_terms_give_the_same_audit_and_hold_on_another_table(tmp_path):
    config = tmp_path / "terms.toml"
    first = dprevent.audit(LOANS, **LOAN_TERMS, alpha=1.3, max_context=2, save_config=config)
    second = dprevent.audit(LOANS, config=config)
    assert dataclasses.replace(second, columns=first.columns) == first
    half = write_csv(tmp_path / "half.csv", read_csv(LOANS)[::2])
    again = dprevent.audit(half, config=config, alpha=1.25).settings
    assert (again["bins"], again["alpha"]) == (first.settings["bins"], 1.25)
    config.write_text('advers = "loan=refused"\n')
    with pytest.raises(dprevent.DpreventError, match="unknown key 'advers'"):
        dprevent.audit(LOANS, config=config)


def test_a_large_table_takes_the_faster_paths_to_the_same_findings(tmp_path, monkeypatch):
    """Columns are surveyed in batches, and the groups are swept before the other rows."""
    big = tmp_path / "big.parquet"
    duckdb.sql(f"copy (select loans.* from '{LOANS}' as loans, range(20)) to '{big}'")
    terms = {**LOAN_TERMS, "all_findings": True, "ignore": "application_id"}
    expected = findings_of(LOANS, tmp_path, **terms, min_support=30)
    monkeypatch.setattr("dprevent.counting.choose._WORTH_TWO_SWEEPS", 0)
    terms["ignore"] = ["application_id", "origin"]
    for protected in (LOAN_TERMS["protected"], ["sex=F"]):
        found = findings_of(big, tmp_path, **terms | {"protected": protected}, min_support=600)
        values = {
            key: float(row["value"])
            for key, row in expected.items()
            if len(protected) > 1 or key[1] == "sex=F"
        }
        assert {key: float(row["value"]) for key, row in found.items()} == pytest.approx(values)
