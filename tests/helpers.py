"""Tables to test on, and ways to read what dprevent wrote."""

import csv
import os
import random
import subprocess
import sys
from pathlib import Path

import dprevent

ROOT = Path(__file__).parent.parent
LOANS = ROOT / "examples" / "loans.csv"
LOAN_TERMS = {"adverse": "loan=refused", "protected": ["sex=F", "origin=minority"]}
LOAN = ["--adverse", "loan=refused", "--protected", "sex=F", "--protected", "origin=minority"]
ONE = ["--adverse", "y=no", "--protected", "g=a"]
PROTECTED = [("g", "a"), ("g", "b"), ("h", "x")]
TERMS = {"adverse": "y=no", "protected": [f"{column}={value}" for column, value in PROTECTED]}


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], **{"lineterminator": "\n", **dialect})
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def random_rows(seed, *, size=None, widths=None):
    """A table with a biased group, a proxy for it, empty cells, and a group of one row (g=b)."""
    rng = random.Random(seed)
    widths = widths or [rng.randint(2, 4) for _ in range(rng.randint(1, 4))]
    bias, empty = rng.uniform(0, 0.5), rng.choice([0, 0.1])
    rows = []
    for _ in range(size or rng.randint(20, 160)):
        row = {"g": rng.choice("acc"), "h": rng.choice("xz")}
        row |= {f"k{i}": f"v{rng.randrange(width)}" for i, width in enumerate(widths)}
        if row["g"] == "a" and rng.random() < 0.7:
            row["k0"] = "proxy"
        risk = 0.15 + bias * (row["g"] == "a") + 0.5 * (row["k0"] == "proxy")
        row["y"] = "no" if rng.random() < risk else "yes"
        rows.append({column: "" if rng.random() < empty else v for column, v in row.items()})
    rows[0] |= {"g": "a", "h": "x", "y": "no"}
    rows[1] |= {"g": "b", "y": rng.choice(["yes", "no"])}
    rows[2] |= {"g": "c", "h": "z", "y": "yes"}
    rows[3] |= {"g": "c", "h": "z", "y": "no"}
    return rows


def counted_rows(columns, *blocks):
    """A table from blocks of (how many, value, value, ...)."""
    names = columns.split()
    return [dict(zip(names, values, strict=True)) for n, *values in blocks for _ in range(n)]


def findings_of(source, folder, **options):
    """The full findings of an audit, by (kind, group, context, proxy)."""
    path = folder / "findings.csv"
    result = dprevent.audit(source, findings=path, **options)
    found = {(r["kind"], r["group"], r["context"], r["proxy"]): r for r in read_csv(path)}
    assert len(found) == result.direct + result.indirect
    return found


def differences(before, after):
    """Each (row number, column, old, new) in which two tables differ."""
    return [
        (number, column, old[column], new[column])
        for number, (old, new) in enumerate(zip(before, after, strict=True), 1)
        for column in old
        if old[column] != new[column]
    ]


def shell(command, folder):
    """Run a script that calls the `dprevent` program."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
