"""The benchmarks. Each prints a Markdown table. Name some to run only those."""

import shutil
import subprocess
import sys
from pathlib import Path

import against_peers
import interfaces
from downloads import downloads
from tables import DATA, FOLDER, large, people
from terms import OUT, QUASI, TIGHT, USUAL, YOUNG
from timing import dprevent, ratio

from dprevent.repair.run import METHODS


def scaling():
    last = {}
    for millions in (1, 10, 100):
        table, limit = large(millions * 1_000_000), ["--memory-limit", "8GB"]
        for command, more in (("audit", []), ("clean", OUT)):
            label = f"{command}, {millions}M rows"
            seconds, _ = dprevent(label, command, table, *YOUNG, *USUAL, *limit, *more)
            if command in last:
                ratio("against a tenth of the rows", seconds, last[command])
            last[command] = seconds
    dprevent("clean, 1M rows, 1%, 1.1", "clean", large(1_000_000), *YOUNG, *TIGHT, *OUT)
    limit = ["--memory-limit", "2GB"]
    dprevent("anonymize, 10M rows", "anonymize", people(10_000_000), *QUASI, "-k", 10, *limit, *OUT)


def in_place():
    copy, log = FOLDER / "copy.csv", FOLDER / "copy.log.csv"
    for rows in (850_000, 8_500_000):
        table = large(rows, ".csv")
        limit = ["--changes", log, "--memory-limit", "1GB"]

        def fresh(table=table):
            shutil.copy(table, copy)
            log.unlink(missing_ok=True)

        label = f"clean --in-place, {table.stat().st_size / 1e9:.1f} GB CSV"
        dprevent(label, "clean", copy, *YOUNG, *USUAL, "--in-place", *limit, before=fresh)
    copy.unlink()


def wide():
    diabetic = [DATA / "diabetic_data.csv.gz", "--adverse", "readmitted=<30"]
    hmda = [DATA / "hmda_2024_sample.csv", "--adverse", "action_taken=3"]
    for name, table, groups, value in (
        ("diabetic_data", diabetic, ["race=AfricanAmerican"], "NO"),
        ("diabetic_data", diabetic, ["race", "gender"], "NO"),
        ("hmda_2024_sample", hmda, ["derived_sex=Female"], "1"),
        ("hmda_2024_sample", hmda, ["derived_race", "derived_sex"], "1"),
    ):
        terms = [*table, *(part for group in groups for part in ("--protected", group))]
        write = ["--change-to", value, "-o", FOLDER / "out.csv", "--force"]
        for command, more in (("audit", []), ("clean", write)):
            dprevent(
                f"{command}, {name}, {' '.join(groups)}",
                command,
                *terms,
                *more,
                quiet=table is hmda,
            )


def methods():
    table = large(1_000_000)
    audited, _ = dprevent("audit, 1M rows, 2%, 1.2", "audit", table, *YOUNG, *USUAL)
    for method in METHODS:
        more = ["--explained-by", "hours"] * (method == "rule-generalization")
        cleaned, _ = dprevent(
            method, "clean", table, *YOUNG, *USUAL, *OUT, "--method", method, *more
        )
        ratio("clean / audit", cleaned, audited)


def warehouses():
    runs = [
        (engine, 1_000_000, "audit", "risk", "anonymize", "clean")
        for engine in ("duckdb", "postgres", "spark")
    ]
    for run in [*runs, ("duckdb", 10_000_000, "audit"), ("spark", 10_000_000, "audit")]:
        subprocess.run(
            [sys.executable, Path(__file__).with_name("warehouse.py"), *map(str, run)], check=True
        )


def downstream():
    subprocess.run([sys.executable, Path(__file__).with_name("downstream.py")], check=True)


CASES = [against_peers.peers, against_peers.privacy, against_peers.shapes, scaling]
CASES += [interfaces.commands, interfaces.calls, downloads]
CASES += [in_place, wide, methods, warehouses, downstream]

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for case in CASES:
        if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(
                f"\n### {case.__name__}\n\n| Run | Time | Peak memory | Result |\n| --- | --- | --- | --- |"
            )
            case()
