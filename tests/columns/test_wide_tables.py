"""Tables with very many columns."""

import psycopg

import dprevent


def test_420_numeric_columns_fit_in_a_postgres_query(postgres_url):
    numbers = ", ".join(f"(i / 2 + {n}) % 2 as n{n}" for n in range(420))
    with psycopg.connect(postgres_url, autocommit=True) as con:
        con.execute(
            "create table wide as select case when i % 2 = 0 then 'F' else 'M' end as sex, "
            f"case when i % 4 = 0 then 'no' else 'yes' end as y, {numbers} "
            "from generate_series(1, 100) as i"
        )
    result = dprevent.audit(
        "wide", database=postgres_url, adverse="y=no", protected="sex=F", min_support=60
    )
    assert (result.groups[0].rows, result.groups[0].adverse) == (50, 25)
    assert sum(column.role == "context" for column in result.columns) == 420
