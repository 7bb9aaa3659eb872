"""How often a default audit exits with 1 on real tables whose decisions are shuffled. Nothing is timed."""

import numpy as np
import pandas as pd
from tables import DATA, SEED

import dprevent

SHUFFLES = 50
TABLES = {  # the adverse decision, the bare protected columns, and the column for --by
    "ricci.csv": ("Combine<70", ["Race"], "Position"),
    "boston.csv": ("deny=yes", ["afam", "single"], "chist"),
    "cps1985.csv": ("wage<5", ["gender", "ethnicity"], "occupation"),
    "adult_privacy.csv": ("income=<=50K", ["sex", "race"], "workclass"),
}


def false_alarms():
    print(f"| Table | Alarms in {SHUFFLES} | With --by |\n| --- | --- | --- |")
    for name, (adverse, protected, by) in TABLES.items():
        table, counts, rng = pd.read_csv(DATA / name), [], np.random.default_rng(SEED)
        decision = next(column for column in table if adverse.startswith(column))
        for split in (None, by):
            alarms = 0
            for _ in range(SHUFFLES):
                table[decision] = rng.permutation(table[decision])
                result = dprevent.audit(table, adverse=adverse, protected=protected, by=split)
                alarms += result.exit_code == 1
            counts.append(alarms)
        print(f"| {name} | {counts[0]} | {counts[1]} |", flush=True)
