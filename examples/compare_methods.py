"""Print every repair method side by side, on Adult and German Credit.

Usage: python examples/compare_methods.py FOLDER [adult] [german]

FOLDER holds adult_discrete.csv and german_discrete.csv: the UCI tables, with their numbers in bins.
The methods go by every finding, as the papers count them. Only `restore` goes by the default
verdict, since it has no causes to undo otherwise: its shares are of the findings beyond chance.
"""

import sys
import time
from pathlib import Path

import dprevent

TABLES = {
    "adult": {
        "adverse": "income=low",
        "protected": ["sex=Female", "age=young"],
        "min_support": "2%",
    },
    "german": {
        "adverse": "class=bad",
        "protected": [
            "foreign_worker=yes",
            "personal_status=female_div_or_dep_or_mar",
            "age=gt_52d6",
        ],
        "min_support": 50,
    },
}
METHODS = ["restore", "minimal", "rule-protection", "group-swap", "proxy", "rule-generalization"]
METHODS += ["massage", "reweigh", "resample", "suppress"]
SHARES = ["ddpd", "ddpp", "idpd", "idpp", "misses_cost", "ghost_cost", "data_loss"]


def line(name, *cells):
    print(f"{name:<20}" + "".join(f"{cell:>8}" for cell in cells))


folder, *names = sys.argv[1:]
for name in names or TABLES:
    print(name)
    line("method", "changed", "left", "created", *(s.partition("_")[0] for s in SHARES), "seconds")
    for method in METHODS:
        start = time.perf_counter()
        done = dprevent.clean(
            Path(folder, f"{name}_discrete.csv"),
            **TABLES[name],
            min_confidence="10%",
            all_findings=method != "restore",
            method=method,
            max_changes=1_000_000,
            dry_run=True,
        )
        shares = ("-" if done.quality[s] is None else f"{done.quality[s]:.1%}" for s in SHARES)
        left, seconds = done.after.direct + done.after.indirect, time.perf_counter() - start
        line(method, done.changed, left, done.quality.created, *shares, f"{seconds:.1f}")
