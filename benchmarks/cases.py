"""The benchmarks. Each prints a Markdown table. Name some to run only those."""

import shutil
import subprocess
import sys
from pathlib import Path

import against_peers
import against_truth
import interfaces
from downloads import downloads
from downstream import downstream
from false_alarms import false_alarms
from tables import DATA, FOLDER, large, people
from terms import DEFAULT_YOUNG, MINIMAL, OUT, QUASI, TIGHT, USUAL, YOUNG
from timing import dprevent, ratio

from dprevent.repair.run import METHODS


def scaling():
    last = {}
    runs = {
        "audit of all findings": ["audit", *YOUNG, *USUAL],
        "minimal": ["clean", *YOUNG, *USUAL, *MINIMAL, *OUT],
        "default audit": ["audit", *DEFAULT_YOUNG],
        "default clean": ["clean", *DEFAULT_YOUNG, *OUT],
    }
    for millions in (1, 10, 100):
        table, limit = large(millions * 1_000_000), ["--memory-limit", "8GB"]
        for name, (command, *terms) in runs.items():
            seconds, _ = dprevent(f"{name}, {millions}M rows", command, table, *terms, *limit)
            if name in last:
                ratio("against a tenth of the rows", seconds, last[name])
            last[name] = seconds
    dprevent("minimal, 1M rows, 1%, 1.1", "clean", large(1_000_000), *YOUNG, *TIGHT, *MINIMAL, *OUT)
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

        for name, terms in (("minimal", [*YOUNG, *USUAL, *MINIMAL]), ("default", DEFAULT_YOUNG)):
            label = f"{name} clean --in-place, {table.stat().st_size / 1e9:.1f} GB CSV"
            dprevent(label, "clean", copy, *terms, "--in-place", *limit, before=fresh)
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
        if method == "restore":  # it has no causes to undo under --all-findings
            continue
        more = ["--explained-by", "hours"] if method == "rule-generalization" else []
        cleaned, _ = dprevent(
            method, "clean", table, *YOUNG, *USUAL, *OUT, "--method", method, *more
        )
        ratio("clean / audit", cleaned, audited)
    audited, _ = dprevent("default audit", "audit", table, *DEFAULT_YOUNG)
    cleaned, _ = dprevent("restore", "clean", table, *DEFAULT_YOUNG, *OUT)
    ratio("clean / audit", cleaned, audited)


def warehouses():
    runs = [
        (engine, 1_000_000, *commands)
        for commands in (("audit", "risk", "anonymize", "clean"), ("default", "audit", "clean"))
        for engine in ("duckdb", "postgres", "spark")
    ]
    for run in [*runs, ("duckdb", 10_000_000, "audit"), ("spark", 10_000_000, "audit")]:
        subprocess.run(
            [sys.executable, Path(__file__).with_name("warehouse.py"), *map(str, run)], check=True
        )


def downstream_findings():
    subprocess.run([sys.executable, Path(__file__).with_name("downstream_findings.py")], check=True)


TIMED = [
    against_peers.peers,
    against_peers.verdict,
    against_peers.errors,
    against_peers.privacy,
    against_peers.shapes,
    scaling,
]
TIMED += [interfaces.commands, interfaces.calls, downloads]
TIMED += [in_place, wide, methods, warehouses]
SCORED = [
    against_truth.causes,
    false_alarms,
    against_truth.restored,
    downstream,
    downstream_findings,
]

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for case in TIMED + SCORED:
        if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n### {case.__name__}\n", flush=True)
            if case in TIMED:
                print(
                    "| Run | Time | Peak memory | Result |\n| --- | --- | --- | --- |", flush=True
                )
            case()
