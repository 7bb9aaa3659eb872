"""Every command and every Python call, on a small and a large table of loans in every form.

Run as a script, it times one call on a data frame or table that is already loaded.
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb
from tables import FOLDER, applications
from timing import PROGRAM, dprevent, measure

SIZES = (5_000, 1_000_000)
WORK = FOLDER / "work"
TERMS = {"adverse": "loan=refused", "protected": ["sex=F", "origin=minority"]}
ROLES = {"quasi": ["age", "postcode", "sex", "employment"], "sensitive": "credit_history"}
EXAMPLE = Path(__file__).parent.parent / "examples/releases/policy.toml"
STORE = ["--store", WORK / "store"]


def flags(options):
    return [
        part
        for name, values in options.items()
        for value in ([values] if isinstance(values, str) else values)
        for part in (f"--{name}", value)
    ]


def fresh():
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()


def publish(label, source):
    """The example's policy, on another source."""
    (WORK / "policy.toml").write_text(EXAMPLE.read_text().replace("../loans.csv", str(source)))
    dprevent(
        label, "publish", WORK / "policy.toml", *STORE, before=lambda: shutil.rmtree(STORE[1], True)
    )


def commands():
    measure("--help", [PROGRAM, "--help"])
    for rows in SIZES:
        for form in ("csv", "parquet", "table"):
            fresh()
            _on_tables(rows, form)
        _on_releases(rows)


def _on_tables(rows, form):
    source, where = applications(rows, ".csv" if form == "csv" else ".parquet"), []
    cleaned, copy, safe = (WORK / f"{name}.{form}" for name in ("cleaned", "copy", "safe"))
    database, log = WORK / "loans.duckdb", WORK / "log.csv"

    def run(command, *arguments, before=None):
        label = " ".join([command, *map(str, arguments[-1:] * ("--method" in arguments))])
        dprevent(f"{label}, {rows:,} rows, {form}", command, *where, *arguments, before=before)

    def without(table):
        if form == "table":
            with duckdb.connect(database) as connection:
                connection.execute(f"drop table if exists {table}")

    def restore():
        shutil.copy(copy, database if form == "table" else cleaned)

    if form == "table":
        with duckdb.connect(database) as connection:
            connection.read_parquet(str(source)).create("loans")
        source, cleaned, safe, where = "loans", "cleaned", "safe", ["--database", database]
    run("audit", source, *flags(TERMS))
    write = ["-o", cleaned, "--changes", log, "--force"]
    run("clean", source, *flags(TERMS), *write, before=lambda: without(cleaned))
    run("compare", source, cleaned, *flags(TERMS))
    shutil.copy(database if form == "table" else cleaned, copy)
    run("undo", cleaned, "--changes", log, before=restore)
    run("risk", source, *flags(ROLES))
    for method in ("generalize", "bucketize", "slice"):
        asked = [*flags(ROLES), "-k", 20, "-l", 1, "-t", 0.3, "-o", safe, "--force"]
        run("anonymize", source, *asked, "--method", method, before=lambda: without(safe))


def _on_releases(rows):
    def run(label, *arguments, before=None):
        return dprevent(f"{label}, {rows:,} rows", *arguments, before=before)[1]

    key, sealed = WORK / "key", WORK / "sealed"
    publish(f"publish, three levels, {rows:,} rows", applications(rows, ".parquet"))
    run("publish, unchanged", "publish", WORK / "policy.toml", *STORE)
    public = run("keygen", "keygen", "-o", key, before=lambda: key.unlink(True))["public_key"]
    for level in ("research", "staff"):  # the first has pseudonyms, and the second encrypted cells
        revoke = [PROGRAM, "agent", "revoke", level, *STORE]
        add = ["agent", "add", level, "--level", level, "--public-key", public, *STORE]
        run(
            "agent add",
            *add,
            before=lambda revoke=revoke: subprocess.run(revoke, capture_output=True),
        )
        run(
            f"release, {level}",
            "release",
            "loans",
            "--agent",
            level,
            *STORE,
            "-o",
            sealed,
            "--force",
        )
    for opened in (WORK / "opened.csv", WORK / "opened.parquet"):
        run(
            f"open, {opened.suffix[1:]}", "open", sealed, "--identity", key, "-o", opened, "--force"
        )
    back = ["-o", WORK / "back.parquet", "--force"]
    run("decrypt", "decrypt", opened, "--column", "application_id", *STORE, *back)
    run("agent list", "agent", "list", *STORE)
    run("agent revoke", "agent", "revoke", "staff", *STORE)
    run("ledger", "ledger", *STORE)


def calls():
    for rows in SIZES:
        source = applications(rows, ".parquet")
        for form in ("pandas", "polars", "arrow", "relation"):
            for call in ("audit", "clean", "compare", "undo", "risk", "anonymize"):
                fresh()
                label = f"{call}(), {rows:,} rows, {form}"
                measure(label, [sys.executable, __file__, source, form, call])


def _call(source, form, call):
    import pandas
    import polars
    import pyarrow.parquet

    import dprevent

    readers = {"pandas": pandas.read_parquet, "polars": polars.read_parquet}
    readers |= {"arrow": pyarrow.parquet.read_table, "relation": duckdb.read_parquet}
    frame, log = readers[form](source), WORK / "log.parquet"
    arguments, options = [frame], ROLES if call in ("risk", "anonymize") else TERMS
    if call in ("compare", "undo"):
        cleaned = dprevent.clean(frame, **TERMS, changes=log, force=True).table
        arguments = [frame, cleaned] if call == "compare" else [cleaned]
        options = TERMS if call == "compare" else {"changes": log}
    function, start = getattr(dprevent, call), time.perf_counter()
    function(*arguments, **options)
    print(json.dumps({"call_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    _call(*sys.argv[1:])
