"""List the steps of a repair whose Spark plan sends rows to one partition, and how many they put out."""

import re
import tempfile

from warehouse import TERMS, load

import dprevent
from dprevent.engines.spark import SparkEngine

create, serial = SparkEngine._create, {}


def watched(engine, kind, template, parameters):
    relation = create(engine, kind, template, parameters)
    if kind == "table":
        query = engine.spark.sql(engine._render(template, parameters))
        plan = query._jdf.queryExecution().executedPlan().toString()
        if "SinglePartition" in plan or re.search(
            r"Window \[\w+\(\) windowspecdefinition\([^,]*(ASC|DESC)", plan
        ):
            serial[template] = max(serial.get(template, 0), relation.rows)
    return relation


with tempfile.TemporaryDirectory() as folder:
    SparkEngine._create = watched
    spark = load("spark", 50_000, folder)
    options = TERMS | {"show_sql": False, "context": ["education", "occupation", "hours"]}
    dprevent.clean("big", con=spark, **options, method="minimal", output="cleaned")
    for template, rows in serial.items():
        print(f"| {template} | {rows:,} |")
