"""One way to drive each real engine from a test."""

import os
import sys
import uuid

import duckdb

from dprevent.engines.templates import literal
from dprevent.engines.transpile import transpile


class Warehouse:
    """Takes SQL in DuckDB's dialect. `schema` is its own, and empty at first."""

    def __init__(self, dialect, con):
        self.dialect, self.con, self.schema = dialect, con, f"s{uuid.uuid4().hex[:8]}"
        self.run(f"create schema {self.schema}")

    def raw(self, sql):
        if self.dialect == "spark":
            return [tuple(row) for row in self.con.sql(sql).collect()]
        cursor = self.con.execute(sql)
        return cursor.fetchall() if cursor.description else []

    def run(self, sql):
        return self.raw(transpile(sql, self.dialect))

    def make(self, name, columns, rows):
        """`columns` is the SQL between the brackets of CREATE TABLE. Gives the table's full name."""
        table = f"{self.schema}.{name}"
        self.run(f"create table {table} ({columns})")
        self.run(
            f"insert into {table} values " + ", ".join(f"({literal(list(row))})" for row in rows)
        )
        return table

    def rows(self, table):
        return self.run(f"select * from {table} order by 1")

    def tables(self):
        """All but those of other tests, scratch tables included."""
        if self.dialect == "spark":
            return sorted(name for _, name, _ in self.raw(f"show tables in {self.schema}"))
        system = "('pg_catalog', 'information_schema')"
        found = self.raw(
            f"select table_name from information_schema.tables where table_schema not in {system}"
        )
        return sorted(name for (name,) in found)


def duck():
    return Warehouse("duckdb", duckdb.connect())


# Three times as fast on tiny tables. The test on a cluster keeps Spark's own defaults.
WITHOUT_COMPILING = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
}


def spark_session(folder, master, more=None):
    from pyspark.sql import SparkSession

    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    settings = {
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "2",
        # On tiny tables, optimizing the JVM's code costs more than it saves.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
    }
    return SparkSession.builder.master(master).config(map=settings | (more or {})).getOrCreate()
