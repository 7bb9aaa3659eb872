"""One suite on DuckDB, PostgreSQL and Spark. A CSV file of the same rows gives the expected results."""

import datetime
import decimal
import random

import pytest
from helpers import findings_of, read_csv, write_csv
from privacy_oracle import people

import dprevent

ODD = "O'Neil \\ ${user.name} %s {{x}}"
COLUMNS = '"Id" integer, "Sex" varchar, "order" varchar, amount varchar, loan varchar'
TERMS = {"adverse": "loan=refused", "protected": "sex=F", "min_support": 12, "all_findings": True}


def applications():
    rng = random.Random(4)
    for number in range(300):
        sex = rng.choice(["F", "F", " f", "M", "M", "M", "M", "M", "M", None])
        area = (
            ODD
            if rng.random() < (0.8 if sex in ("F", " f") else 0.1)
            else rng.choice(["north", "North ", ""])
        )
        loan = "refused" if rng.random() < (0.85 if area == ODD else 0.2) else "granted"
        yield number, sex, area, rng.choice([f"{rng.randrange(5000):,}"] * 9 + ["N"]), loan


ROWS = list(applications())


@pytest.fixture
def file(tmp_path):
    return write_csv(
        tmp_path / "t.csv",
        [dict(zip(["Id", "Sex", "order", "amount", "loan"], row, strict=True)) for row in ROWS],
    )


def rounded(findings):
    return {
        key: [
            pytest.approx(float(v)) if k in ("value", "low", "high", "control_rate") and v else v
            for k, v in row.items()
        ]
        for key, row in findings.items()
    }


def numbers(findings):
    return {key: [getattr(v, "expected", v) for v in row] for key, row in rounded(findings).items()}


def test_audit_and_its_exported_query(warehouse, file, tmp_path):
    table = warehouse.make('"Loans"', COLUMNS, ROWS)
    expected = findings_of(file, tmp_path, **TERMS)
    assert {key[0] for key in expected} == {"direct", "indirect"}
    options = {**TERMS, "con": warehouse.con, "ignore": "id", "decimal": "point"}
    assert numbers(findings_of(table, tmp_path, **options, sql=tmp_path / "audit.sql")) == rounded(
        expected
    )
    assert [name.lower() for name in warehouse.tables()] == ["loans"]

    def exported():
        return {
            tuple(part.lower() for part in row[:4]): row[5:9]
            for row in warehouse.raw((tmp_path / "audit.sql").read_text())
            if row[0] != "four-fifths"  # tests/findings/test_impact_engines.py checks those
        }

    counts = ("group_rows", "group_adverse", "context_rows", "context_adverse")
    assert exported() == {
        tuple(map(str.lower, key)): tuple(int(row[c]) for c in counts)
        for key, row in expected.items()
    }
    later = [
        (1000 + n, "FM"[n % 2], "Newtown", "7", ["refused", "granted"][n % 2]) for n in range(40)
    ]
    warehouse.run(f"insert into {table} select * from {warehouse.make('later', COLUMNS, later)}")
    assert exported()["direct", "sex=f", "order=newtown", ""] == (20, 20, 40, 20)


def test_clean_compare_and_undo(warehouse, file, tmp_path):
    table, schema = warehouse.make("loans", COLUMNS, ROWS), warehouse.schema
    options = {**TERMS, "key": "id", "max_changes": "100%", "decimal": "point"}
    expected = dprevent.clean(file, **options, output=tmp_path / "o.csv")
    done = dprevent.clean(table, **options, con=warehouse.con, output="cleaned", changes="log")
    assert (done.changed, done.lower_bound, done.quality) == (
        expected.changed,
        expected.lower_bound,
        expected.quality,
    )
    assert [row[4] for row in warehouse.rows(f"{schema}.cleaned")] == [
        row["loan"] for row in read_csv(tmp_path / "o.csv")
    ]

    del options["max_changes"]
    compared = dprevent.compare(table, f"{schema}.cleaned", **options, con=warehouse.con)
    assert (compared.changed, compared.quality, compared.exit_code) == (
        done.changed,
        done.quality,
        0,
    )
    dprevent.undo(
        f"{schema}.cleaned", changes=f"{schema}.log", con=warehouse.con, output="restored"
    )
    assert warehouse.rows(f"{schema}.restored") == warehouse.rows(table) == ROWS
    assert warehouse.tables() == ["cleaned", "loans", "log", "restored"]


@pytest.mark.parametrize(
    ("method", "kind", "bad", "good", "condition"),
    [
        ("rule-protection", "boolean", False, True, "y=false"),
        ("massage", "decimal(4, 2)", decimal.Decimal("0.50"), decimal.Decimal("1.25"), "y<1"),
    ],
)
def test_other_methods_and_types(method, kind, bad, good, condition, warehouse, tmp_path):
    day = datetime.date(2024, 1, 1)
    rows = [
        (n, sex, day + datetime.timedelta(n % 50), bad if loan == "refused" else good)
        for n, sex, *_, loan in ROWS
    ]
    table = warehouse.make(
        "t",
        "id integer, sex varchar, applied varchar, y varchar",
        [(n, s, str(d), str(y)) for n, s, d, y in rows],
    )
    typed = f"{warehouse.schema}.typed"
    warehouse.run(
        f"create table {typed} as select id, sex, cast(applied as date) as applied, cast(y as {kind}) as y from {table}"
    )
    options = {
        "adverse": condition,
        "protected": "sex=F",
        "key": "id",
        "method": method,
        "max_changes": 300,
    }
    file = write_csv(
        tmp_path / "t.csv",
        [dict(zip(["id", "sex", "applied", "y"], row, strict=True)) for row in rows],
    )
    assert dprevent.clean(file, **options, output=tmp_path / "o.csv").changed
    dprevent.clean(typed, **options, con=warehouse.con, output="cleaned")
    assert [str(row[3]) for row in warehouse.rows(f"{warehouse.schema}.cleaned")] == [
        row["y"] for row in read_csv(tmp_path / "o.csv")
    ]


def test_a_background_file(warehouse, file, tmp_path):
    table = warehouse.make("t", '"order" varchar, loan varchar', [(row[2], row[4]) for row in ROWS])
    terms = {**TERMS, "background": file}
    plain = write_csv(tmp_path / "plain.csv", [{"order": row[2], "loan": row[4]} for row in ROWS])
    expected = findings_of(plain, tmp_path, **terms)
    assert expected
    assert numbers(findings_of(table, tmp_path, **terms, con=warehouse.con)) == rounded(expected)


@pytest.mark.parametrize(("key", "message"), [("loan", "not unique"), ("sex", "is empty in")])
def test_the_key_is_checked(key, message, warehouse):
    table = warehouse.make("t", COLUMNS, ROWS)
    with pytest.raises(dprevent.DpreventError, match=message):
        dprevent.clean(table, **TERMS, con=warehouse.con, key=key, output="cleaned")
    assert warehouse.tables() == ["t"]


def test_in_place(warehouse):
    table = warehouse.make("t", COLUMNS, ROWS)
    options = {
        **TERMS,
        "con": warehouse.con,
        "key": "id",
        "in_place": True,
        "max_changes": 300,
        "decimal": "point",
    }
    if warehouse.dialect == "spark":
        with pytest.raises(dprevent.DpreventError, match="Write a new table with output"):
            dprevent.clean(table, **options)
        return
    done = dprevent.clean(table, **options)
    assert done.written == (f"{table}_changes", table)
    assert sum(a != b for a, b in zip(ROWS, warehouse.rows(table), strict=True)) == done.changed > 0
    assert dprevent.clean(table, **options).written[0] == f"{table}_changes_2"
    assert dprevent.undo(table, changes=done.written[0], con=warehouse.con).restored == done.changed
    assert warehouse.rows(table) == ROWS


def test_generalize_and_risk(warehouse, tmp_path):
    rows = people(4, 90)
    for number, row in enumerate(rows):
        row |= {
            "id": number,
            "pay": int(row["pay"]),
            "born": f"19{90 + number % 9}-03-0{1 + number % 7}",
        }
    types = {"id": "integer", "pay": "integer"}
    table = warehouse.make(
        "people",
        ", ".join(f"{name} {types.get(name, 'varchar')}" for name in rows[0]),
        [row.values() for row in rows],
    )
    (tmp_path / "shifts.csv").write_text("day;light\nlate;dark\nnight;dark\n")
    quasi = ["age", "town", "shift", "score", "born"]
    asked = {"quasi": quasi, "sensitive": ["illness", "pay"], "k": 12, "l": 2, "t": 0.5}
    more = {"keep": "id", "hierarchy": {"shift": tmp_path / "shifts.csv"}}
    made = dprevent.anonymize(table, con=warehouse.con, output="safe", **asked, **more)
    source, output = write_csv(tmp_path / "in.csv", rows), tmp_path / "out.csv"
    expected = dprevent.anonymize(source, output=output, **asked, **more)
    assert made.classes == expected.classes > 2
    assert made.information_loss == pytest.approx(expected.information_loss)
    published = sorted(read_csv(output), key=lambda row: int(row["id"]))
    assert [
        [set(("" if cell is None else str(cell)).split("|")) for cell in row]
        for row in warehouse.rows(f"{warehouse.schema}.safe")
    ] == [[set(cell.split("|")) for cell in row.values()] for row in published]
    assert warehouse.tables() == ["people", "safe"]
    found, wanted = dprevent.risk(table, con=warehouse.con, **asked), dprevent.risk(source, **asked)
    assert (found.classes, found.columns, found.missed) == (
        wanted.classes,
        wanted.columns,
        wanted.missed,
    )


def test_counting_by_bitmaps(warehouse, file, tmp_path, by_bitmaps):
    table, terms = warehouse.make("loans", COLUMNS, ROWS), TERMS | {"key": "Id", "decimal": "point"}
    expected = findings_of(file, tmp_path, **terms)
    assert numbers(findings_of(table, tmp_path, con=warehouse.con, **terms)) == rounded(expected)
    if warehouse.dialect != "spark":  # where a whole repair is slow, and this step is no different
        done = dprevent.clean(table, con=warehouse.con, dry_run=True, **terms)
        assert done.changed == dprevent.clean(file, dry_run=True, **terms).changed > 0
