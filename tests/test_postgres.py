"""The same templates on a real PostgreSQL."""

import psycopg
from helpers import LOAN_TERMS, LOANS, read_csv

import dprevent
from dprevent.discovery.audit import run_audit
from dprevent.discovery.decision import resolve_decision
from dprevent.discovery.summary import summarize
from dprevent.discovery.terms import resolve_terms
from dprevent.engines.base import Relation
from dprevent.engines.postgres import PostgresEngine
from dprevent.model.settings import RepairSettings, Settings
from dprevent.repair.method import Job
from dprevent.repair.minimal import minimal
from dprevent.tables.source import Table, name_fields


def test_the_sweep_and_the_repair(postgres_url):
    rows = read_csv(LOANS)
    fields = name_fields(list(rows[0]), ["VARCHAR"] * len(rows[0]))
    with psycopg.connect(postgres_url) as con:
        con.execute(
            f"create table t (row_id int, {', '.join(f'c{f.position} text' for f in fields)})"
        )
        with con.cursor().copy("copy t from stdin") as copy:
            for number, row in enumerate(rows, 1):
                copy.write_row([number, *row.values()])
        engine, settings = PostgresEngine(con), Settings.parse(LOAN_TERMS)
        table = Table(str(LOANS), fields, Relation("t"), len(rows))
        decision = resolve_decision(engine, table, settings)
        terms = resolve_terms(engine, table, settings, decision)
        audit = run_audit(engine, table, terms)
        expected = dprevent.clean(LOANS, **LOAN_TERMS, dry_run=True)
        assert summarize(audit) == expected.before
        job = Job(audit, RepairSettings.parse({}, []), decision)
        assert minimal(job).changes.rows == expected.changed
