"""False alarms and speed of `audit --amount`: `python benchmarks/amounts.py alarms|speed [RUNS]`."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import dprevent


def staff(random: np.random.Generator, rows: int) -> pd.DataFrame:
    """Pay is lognormal, with a Pareto tail, and its spread differs by department."""
    table = pd.DataFrame(
        {
            "sex": random.choice(["F", "M"], rows),
            "origin": random.choice(["a", "b", "c"], rows, p=[0.8, 0.15, 0.05]),
            "dept": random.choice(["law", "ops", "sales", "tech"], rows),
            "site": random.choice(["east", "north", "west"], rows),
            "years": random.integers(0, 40, rows),
        }
    )
    spread = table.dept.map({"law": 0.2, "ops": 0.3, "sales": 1.0, "tech": 0.5})
    tail = 1 + random.pareto(2.5, rows)
    level = 10 + 0.02 * table.years + spread * random.normal(size=rows)
    return table.assign(pay=(np.exp(level) * tail).round(2))


def shuffled(random: np.random.Generator) -> pd.DataFrame:
    table = staff(random, 1000)
    return table.assign(pay=random.permutation(table.pay))


def unrelated_groups(random: np.random.Generator) -> pd.DataFrame:
    return staff(random, 1000)


def wider_in_small_group(random: np.random.Generator) -> pd.DataFrame:
    """All have the same mean, and one in twenty has over twice the spread."""
    table = staff(random, 1000)
    spread = np.where(table.origin == "c", 0.9, 0.4)
    return table.assign(pay=3e4 * random.lognormal(-(spread**2) / 2, spread))


def alarms(runs: int) -> None:
    for make in (shuffled, unrelated_groups, wider_in_small_group):
        for worse in ("lower", "higher"):
            results = [
                dprevent.audit(
                    make(np.random.default_rng(seed)),
                    amount="pay",
                    worse=worse,
                    protected=["sex", "origin"],
                    threads=1,
                )
                for seed in range(runs)
            ]
            raised = sum(result.exit_code == 1 for result in results)
            causes = sum(bool(result.causes) for result in results)
            print(
                f"{make.__name__}, {worse}: {raised} of {runs}, {causes} with a cause", flush=True
            )


def speed() -> None:
    table = staff(np.random.default_rng(0), 1_000_000)
    table.loc[(table.sex == "F") & (table.dept == "ops"), "pay"] *= 0.9
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "staff.parquet"
        table.to_parquet(path)
        start, cpu = time.perf_counter(), time.process_time()
        result = dprevent.audit(
            path, amount="pay", log=True, protected=["sex", "origin"], explained_by="years"
        )
        print(f"{time.perf_counter() - start:.1f} s, {time.process_time() - cpu:.1f} s of CPU")
        print(result.causes)


if __name__ == "__main__":
    if sys.argv[1] == "speed":
        speed()
    else:
        alarms(int(sys.argv[2]) if sys.argv[2:] else 100)
