"""Every engine gives the same impact table, and the exported audit fails the same groups."""

import datetime
import random

import pytest
import warehouses

import dprevent

COLUMNS = "race varchar, sex varchar, age integer, applied date, w integer, y varchar"
RACES = ["White"] * 30 + ["white "] * 5 + ["Black"] * 15 + ["Asian"] * 9 + ["Other", "NA", None]
TERMS = [
    {"protected": ["race=Black", "sex", "age>=50"], "survey_weight": "w"},
    {"protected": "race"},
    {"protected": ["race", "sex=F"], "reference": "race=White", "weight": "w"},
    {"protected": ["race!=White", "sex=F"], "reference": "sex=M"},
    {"protected": "sex=F", "reference": "race=White"},
    {"protected": ["age", "age>=55"], "bins": "age=30,50"},
    {"protected": ["race", "race=Black"], "measure": "selection-ratio", "alpha": 0.9},
]


def people(seed, size=600):
    rng, rows = random.Random(seed), []
    for _ in range(size):
        race, sex, age = rng.choice(RACES), rng.choice([*"FFFFMMMM", None]), rng.randint(20, 64)
        chance = 0.8 - 0.22 * (race == "Black") - 0.16 * (sex == "F") - 0.18 * (age >= 50)
        applied = datetime.date(2024, 12, 20) + datetime.timedelta(days=rng.randrange(20))
        decision = "yes" if rng.random() < chance else "no"
        rows.append((race, sex, age, str(applied), rng.randint(1, 3), decision))
    return rows


def load(warehouse, rows):
    raw = warehouse.make("raw", COLUMNS.replace(" date", " varchar"), rows)
    table = f"{warehouse.schema}.t"
    warehouse.run(
        f"create table {table} as select race, sex, age, cast(applied as date) as applied, w, y from {raw}"
    )
    return table


def audit(warehouse, table, **terms):
    return dprevent.audit(table, con=warehouse.con, adverse="y=no", context=[], **terms)


def failing_in_both(warehouse, table, terms, query, copy=None):
    """Checks that the exported audit agrees with the command, and gives how many groups fail.

    The command reads `copy`, a DuckDB warehouse and its table, if that is given.
    """
    export = {"sql": query, "sql_table": table, "dialect": warehouse.dialect}
    result = audit(*(copy or (warehouse, table)), **terms, **export)
    exported = {
        row[1].lower(): row[4:7]
        for row in warehouse.raw(query.read_text())
        if row[0] == "four-fifths"
    }
    assert exported == {
        group.group.lower(): (pytest.approx(group.impact_ratio), group.rows, group.adverse)
        for group in result.groups
        if group.fails_four_fifths
    }
    return len(exported)


def test_the_engines_agree(warehouse):
    duck, rows, terms = warehouses.duck(), people(0), TERMS[0] | {"by": "applied:week"}
    terms["all_findings"] = True  # the same table, without the wait for causes
    found, expected = (
        audit(own, load(own, rows), **terms).to_frame("impact", "arrow").to_pylist()
        for own in (warehouse, duck)
    )
    assert {row["by"] for row in found} == {None, "2024-W51", "2024-W52", "2025-W01", "2025-W02"}
    assert found == [pytest.approx(row) for row in expected]


def test_the_exported_audit_fails_the_same_groups(warehouse, tmp_path):
    duck = warehouses.duck()
    table, copy = load(warehouse, people(1)), (duck, load(duck, people(1)))
    on_spark = warehouse.dialect == "spark"  # which takes minutes to plan many kinds of group
    for terms in TERMS[1:2] if on_spark else TERMS:
        assert failing_in_both(warehouse, table, terms, tmp_path / "audit.sql", copy)


def test_the_exported_audit_draws_the_line_where_the_command_does(tmp_path):
    """Ricci's Hispanic candidates fail with 6 of 23 selected, and only just."""
    for selected, failing in ((6, 1), (7, 0)):
        duck, counts = warehouses.duck(), {"B": (9, 27), "H": (selected, 23), "W": (41, 68)}
        rows = [(g, "yes" if n < k else "no") for g, (k, of) in counts.items() for n in range(of)]
        table = duck.make("t", "g varchar, y varchar", rows)
        assert failing_in_both(duck, table, {"protected": "g"}, tmp_path / "a.sql") == failing
    assert "looks for no causes" in (tmp_path / "a.sql").read_text()[:300]


def test_another_standard_exports_no_four_fifths_test(tmp_path):
    duck, query = warehouses.duck(), tmp_path / "audit.sql"
    audit(duck, load(duck, people(1)), protected="race", measure="elift", sql=query)
    assert "four-fifths" not in query.read_text()
