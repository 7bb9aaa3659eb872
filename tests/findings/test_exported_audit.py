"""The exported audit must fail, and not pass as a test, on a table that the command refuses."""

import pytest

import dprevent

COLUMNS = "sex varchar, origin varchar, loan varchar"
FAIR = [(s, o, loan) for s in "FMX" for o in "ab" for loan in ("refused", "granted")] * 5
NAMED = {"protected": ["sex=F", "sex=X", "origin"], "reference": "sex=M"}
SPOILED = [
    (NAMED, "replace(sex, 'F', 'woman'), origin, loan", "no row has sex=F"),
    (NAMED, "sex, cast(null as varchar), loan", "no values are in origin"),
    (NAMED, "replace(sex, 'M', 'man'), origin, loan", "no row has sex=M"),
    (NAMED, "sex, origin, 'declined'", "no decision is adverse"),
    (NAMED, "sex, origin, 'refused'", "every decision is adverse"),
    ({"protected": "sex=F"}, "cast(null as varchar), origin, loan", "no row has sex=F"),
    ({"protected": "sex!=M"}, "replace(sex, 'M', 'man'), origin, loan", "no row has sex=M"),
    ({"protected": ["sex", "sex=F"]}, "replace(sex, 'F', 'w'), origin, loan", "no row has sex=F"),
    ({"protected": "sex", "reference": "sex=M"}, "'M', origin, loan", "any protected group"),
]


def test_it_fails_where_the_command_does(warehouse, tmp_path):
    table, on_spark = warehouse.make("t", COLUMNS, FAIR), warehouse.dialect == "spark"
    file, query = tmp_path / "t.csv", tmp_path / "audit.sql"
    file.write_text("sex,origin,loan\n" + "".join(",".join(row) + "\n" for row in FAIR))
    for number, (terms, spoiled, message) in enumerate(SPOILED[:1] if on_spark else SPOILED):
        name, terms = f"{warehouse.schema}.v{number}", {**terms, "adverse": "loan=refused"}
        dprevent.audit(file, **terms, sql=query, sql_table=name, dialect=warehouse.dialect)
        if not on_spark:  # where it is slow, and tests/test_engines.py runs one
            assert warehouse.raw(query.read_text().replace(name, table)) == []
        warehouse.run(f"create table {name} ({COLUMNS})")
        warehouse.run(f"insert into {name} select {spoiled} from {table}")
        with pytest.raises(Exception, match=f"dprevent: .*{message}"):
            warehouse.raw(query.read_text())
        if not on_spark:
            with pytest.raises(dprevent.DpreventError):
                dprevent.audit(name, con=warehouse.con, **terms)
