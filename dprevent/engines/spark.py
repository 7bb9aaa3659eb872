"""Spark, through a SparkSession. Scratch tables are checkpoints on the executors."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from dprevent.engines.base import Engine, Relation, Row
from dprevent.engines.names import TableName
from dprevent.engines.transpile import transpile
from dprevent.errors import EngineError, needing_extra

_PARTITION_ROWS = 250_000
# The settings that bear on results. All but the time zone are Spark 4's defaults.
_SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",
    "spark.sql.ansi.enforceReservedKeywords": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.parser.quotedRegexColumnNames": "false",
    "spark.sql.groupByOrdinal": "true",
    "spark.sql.groupByAliases": "true",
    "spark.sql.orderByOrdinal": "true",
    "spark.sql.decimalOperations.allowPrecisionLoss": "true",
    "spark.sql.legacy.ctePrecedencePolicy": "CORRECTED",
    "spark.sql.timestampType": "TIMESTAMP_LTZ",
}


class SparkEngine(Engine):
    dialect = "spark"
    failures = (PySparkException, Py4JError)

    def __init__(self, session: SparkSession, *, show_sql: bool = False) -> None:
        super().__init__(show_sql=show_sql)
        self.spark = session
        self._created: list[str] = []

    @contextlib.contextmanager
    def session(self, *, write: bool) -> Iterator[None]:
        with self._failing("settings", ""):
            former = self.spark.conf.getAll
        try:
            with self._failing("settings", ""):
                for name, value in _SETTINGS.items():
                    self.spark.conf.set(name, value)
            with self.scope():
                yield
        finally:
            with self._failing("settings", ""):
                for name in _SETTINGS:
                    if name in former:
                        self.spark.conf.set(name, former[name])
                    else:
                        self.spark.conf.unset(name)

    def _execute(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        frame = self.spark.sql(sql)
        return frame.columns, [tuple(row) for row in frame.collect()]

    def _create(self, kind: str, template: str, parameters: Mapping[str, Any]) -> Relation:
        """A temporary view is lazy, so a table must be computed now and its lineage cut."""
        name, sql, rows = self._new_name(template), self._render(template, parameters), -1
        with self._running(template, sql):
            frame = self.spark.sql(sql)
            if kind == "table":
                frame = frame.localCheckpoint(eager=False)
                rows = frame.count()
                frame = frame.coalesce(1 + rows // _PARTITION_ROWS)  # or each union adds more
                # A checkpoint inherits its plan's size estimate, and each join multiplies those until
                # Spark spends minutes on the arithmetic. A cached frame has its true size instead.
                frame.persist().count()
            frame.createOrReplaceTempView(name)
        self._scratch[name] = Relation(name, kind, rows)
        return self._scratch[name]

    def _drop(self, relation: Relation) -> None:
        self.spark.catalog.dropTempView(relation.name)

    def describe(self, table: Relation | str) -> list[Row]:
        sql = self._render("engines/relations.everything", {"relation": table})
        with self._running("engines/relations.columns", sql):
            fields = self.spark.sql(sql).schema.fields
        names = {"string": "varchar"}
        types = (
            "STRUCT(...)" if f.dataType.typeName() == "struct" else f.dataType.simpleString()
            for f in fields
        )
        return [
            Row(
                column_name=field.name,
                column_type="varchar[]" if "<" in kind else names.get(kind, kind),
            )
            for field, kind in zip(fields, types, strict=True)
        ]

    def update(self, target: str, **parameters: Any) -> int:
        """Plain tables have no UPDATE, so the scratch table is made again with the step applied."""
        columns = self.spark.table(target).columns
        matched = self.table(
            "engines/update.as_select", target=target, columns=columns, **parameters
        )
        frame = self.spark.table(matched.name)
        self.spark.catalog.dropTempView(target)
        frame.drop("updated").createOrReplaceTempView(target)
        with self._running("engines/update.as_select", "-- count the updated rows"):
            return int(frame.where("updated").count())

    def create(self, name: str, rows: Relation) -> None:
        super().create(name, rows)
        self._created.append(name)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Spark has none, but all that we write are new tables, which a failure drops again."""
        try:
            yield
        except BaseException:
            for name in self._created:
                with contextlib.suppress(EngineError):
                    self.execute("engines/relations.drop", name=name)
            raise

    def name_parts(self, name: str) -> tuple[str, ...]:
        return super().name_parts(name.replace("`", '"'))

    def find_table(self, wanted: tuple[str, ...]) -> TableName | None:
        """Spark's catalogs cannot all be listed, so it is asked for the one name."""
        name = TableName(wanted)
        quoted = transpile(name.sql, self.dialect)
        with self._failing("engines/catalog", name.sql):
            found = quoted.startswith("`parquet`.") or self.spark.catalog.tableExists(quoted)
        return name if found else None

    def _no_such_table(self, name: str) -> str:
        return f"There is no table '{name}' that Spark can read."


def connect(url: str) -> SparkSession:
    """`spark` alone takes the master from Spark's own configuration."""
    builder = SparkSession.builder.appName("dprevent")
    if url.startswith("sc://") or (url == "spark" and "SPARK_REMOTE" in os.environ):
        with needing_extra("spark-connect"):
            return (builder if url == "spark" else builder.remote(url)).getOrCreate()
    builder = builder.config("spark.ui.showConsoleProgress", "false")
    if url.startswith("spark://"):
        builder = builder.master(url)
    session = builder.enableHiveSupport().getOrCreate()
    if hasattr(session, "sparkContext"):  # Spark's configuration may have chosen Connect
        session.sparkContext.setLogLevel("OFF")
    return session
