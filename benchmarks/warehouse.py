"""Time calls inside one engine, and count their statements.

Usage: warehouse.py duckdb|postgres|spark ROWS [default] [audit] [risk] [anonymize] [clean]

With `default`, audit and clean run on default settings, and otherwise on all findings by `minimal`.
The table is loaded and the engine started beforehand. PostgreSQL is at $DPREVENT_POSTGRES.
"""

import contextlib
import io
import os
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from tables import large

import dprevent

DEFAULT_TERMS = {
    "adverse": "income=low",
    "protected": ["sex=Female", "age=young"],
    "key": "id",
    "show_sql": True,
}
TERMS = DEFAULT_TERMS | {"min_support": "2%", "all_findings": True}
ROLES = {"quasi": ["age", "education", "marital_status", "occupation", "race", "sex"]}
ROLES |= {"sensitive": "income", "k": 10, "l": 2, "show_sql": True}


def load(engine, rows, folder):
    keyed = f"select row_number() over () as id, * from '{large(rows)}'"
    con = duckdb.connect(f"{folder}/bench.duckdb")
    if engine == "duckdb":
        return con.execute(f"create table big as {keyed}")
    if engine == "spark":
        from pyspark.sql import SparkSession

        con.execute(f"copy ({keyed}) to '{folder}/big' (format parquet, per_thread_output)")
        settings = {
            "spark.driver.memory": "8g",
            "spark.sql.shuffle.partitions": "4",
            "spark.sql.warehouse.dir": f"{folder}/warehouse",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
        }
        spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        spark.read.parquet(f"{folder}/big").createTempView("big")
        return spark
    import psycopg

    con.execute(f"copy ({keyed}) to '{folder}/big.csv' (header false)")
    columns = ", ".join(f"{name} text" for name in con.sql(keyed).columns[1:])
    server = psycopg.connect(os.environ["DPREVENT_POSTGRES"], autocommit=True)
    server.execute(f"create temporary table big (id bigint primary key, {columns})")
    with server.cursor().copy("copy big from stdin csv") as copy:
        copy.write(Path(folder, "big.csv").read_bytes())
    server.execute("analyze big")
    return server


def main(engine, rows, *commands):
    with tempfile.TemporaryDirectory() as folder:
        con = load(engine, int(rows), folder)
        write = {"output": "cleaned"} if engine == "spark" else {"in_place": True}
        options = {"audit": TERMS, "clean": TERMS | write | {"method": "minimal"}, "risk": ROLES}
        settings = ""
        if commands[0] == "default":
            options = {"audit": DEFAULT_TERMS, "clean": DEFAULT_TERMS | write}
            settings, commands = "default ", commands[1:]
        options["anonymize"] = ROLES | {"output": f"safe{os.getpid()}"}
        for command in commands:
            log, start = io.StringIO(), time.perf_counter()
            with contextlib.redirect_stderr(log):
                result = getattr(dprevent, command)("big", con=con, **options[command])
            seconds = time.perf_counter() - start
            statements = sum(
                line.startswith("-- ") and "/" in line for line in log.getvalue().splitlines()
            )
            key = {"audit": "direct", "clean": "changed"}.get(command, "classes")
            said = f"{key} {result[key]:,}"
            print(
                f"| {settings}{command}, {engine}, {int(rows):,} rows | {seconds:.1f} s | | {said}, {statements} statements |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
