"""What the executor does on every engine."""

import duckdb
import pytest

from dprevent.engines.duck import DuckEngine
from dprevent.engines.transpile import transpile


@pytest.mark.parametrize("pretty", [False, True])
@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "spark"])
def test_the_purpose_of_a_step_survives_transpiling(dialect, pretty):
    heading = "-- Count the rows.\n-- It's all of them.\n"
    body = "select count(*) as n from t where x <> '\n-- text\n'"
    assert transpile(heading + body, dialect, pretty=pretty) == heading + transpile(
        body, dialect, pretty=pretty
    )


def test_a_union_keeps_every_row():
    engine = DuckEngine(duckdb.connect())
    parts = [engine.load({"x": "integer"}, rows) for rows in ([[1], [2]], [[2]])]
    assert engine.count(engine.union(parts)) == engine.union_table(parts).rows == 3
