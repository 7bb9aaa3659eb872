"""Write loans.csv: 6,000 made-up loan applications with two kinds of planted discrimination.

- Direct: women who apply for a business loan are refused far more often than their finances explain.
- Redlining: nearly everyone in postcode 4107 is refused, and most of the minority lives there.
  The decision never looks at origin.

census/ gets the same decisions without the protected columns, and the town's residents by postcode.

Usage: python examples/make_loans.py [FOLDER]
"""

import csv
import math
import random
import sys
from pathlib import Path

ROWS = 6_000
POSTCODES = ["4101", "4102", "4103", "4104", "4105", "4106", "4107"]
POSTCODE_SHARES = {"majority": [20, 18, 16, 16, 15, 13, 2], "minority": [3, 3, 4, 4, 4, 7, 75]}
PURPOSES = {"car": 28, "home": 30, "business": 24, "education": 8, "consolidation": 10}
TYPICAL_AMOUNT = {"car": 14, "home": 60, "business": 35, "education": 9, "consolidation": 12}
EMPLOYMENT = {"permanent": 62, "temporary": 16, "self-employed": 16, "retired": 6}
HISTORY = {"good": 62, "thin": 23, "late payments": 15}


def pick(rng, shares):
    return rng.choices(list(shares), list(shares.values()))[0]


def application(rng, number):
    origin = "minority" if rng.random() < 0.14 else "majority"
    employment, purpose = pick(rng, EMPLOYMENT), pick(rng, PURPOSES)
    row = {
        "application_id": f"A{number:05}",
        "sex": rng.choice("FM"),
        "origin": origin,
        "age": rng.randint(63, 78) if employment == "retired" else int(rng.triangular(20, 66, 36)),
        "postcode": rng.choices(POSTCODES, POSTCODE_SHARES[origin])[0],
        "employment": employment,
        "income": int(round(rng.lognormvariate(10.6, 0.4), -2)),
        "credit_history": pick(rng, HISTORY),
        "purpose": purpose,
        "amount": int(round(1000 * TYPICAL_AMOUNT[purpose] * rng.lognormvariate(0, 0.4), -2)),
    }
    risk = -2.4 - 1.2 * math.log(row["income"] / 40_000) + 0.2 * row["amount"] / row["income"]
    risk += {"good": 0, "thin": 0.6, "late payments": 1.7}[row["credit_history"]]
    risk += 0.5 * (employment == "temporary")
    risk += 2.0 * (row["sex"] == "F" and purpose == "business")
    risk += 3.3 * (row["postcode"] == "4107")
    row["loan"] = "refused" if rng.random() < 1 / (1 + math.exp(-risk)) else "granted"
    return row


def write(path, rows, columns):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main(folder):
    rng = random.Random(2027)
    rows = [application(rng, number) for number in range(1, ROWS + 1)]
    write(folder / "loans.csv", rows, list(rows[0]))
    write(folder / "census" / "loans.csv", rows, ["postcode", "purpose", "loan"])
    census = [
        {"postcode": postcode, "origin": origin, "residents": share * people // 100}
        for origin, people in (("majority", 86_000), ("minority", 14_000))
        for postcode, share in zip(POSTCODES, POSTCODE_SHARES[origin], strict=True)
    ]
    write(folder / "census" / "census.csv", census, list(census[0]))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
