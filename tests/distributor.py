"""A policy, a store and recipients, for the tests of releases."""

import random

import tomli_w
from helpers import read_csv, write_csv

import dprevent

QUASI = ["age", "zip", "sex"]
TABLE = {
    "source": "people.csv",
    "quasi": QUASI,
    "sensitive": ["job"],
    "keep": ["channel"],
    "adverse": "loan=refused",
    "protected": ["sex=F"],
}
LEVELS = [
    {"name": "staff", "k": 4, "l": 2},
    {"name": "partner", "k": 12, "l": 3},
    {"name": "public", "k": 30, "l": 4},
]


def applicants(seed=0, size=900):
    rng, rows = random.Random(seed), []
    for number in range(size):
        sex, age, channel = rng.choice("FM"), rng.randint(20, 69), rng.choice(["web", "branch"])
        refused = rng.random() < 0.25 + 0.4 * (sex == "F" and channel == "branch")
        rows.append(
            {
                "email": f"person{number}@example.org",
                "age": str(age),
                "zip": f"0{rng.randrange(410, 418)}",
                "sex": sex,
                "job": f"job{(age // 25 + rng.randrange(8)) % 9}",
                "channel": channel,
                "rate": "" if refused else str(rng.randint(3, 9)),
                "letter": "B" if refused else "A",
                "score": str(number % 499 + 501 * (not refused)),
                "loan": "refused" if refused else "granted",
            }
        )
    return rows


class Distributor:
    def __init__(self, folder, rows=None):
        self.folder, self.store, self.policy = folder, folder / "store", folder / "policy.toml"
        self.rows = rows or applicants()
        write_csv(folder / "people.csv", self.rows)

    def write(self, levels=LEVELS, **table):
        keys = {key: value for key, value in (TABLE | table).items() if value is not None}
        self.policy.write_text(tomli_w.dumps({"tables": {"people": keys}, "levels": levels}))

    def publish(self, levels=LEVELS, *, accept_risk=False, **table):
        self.write(levels, **table)
        return dprevent.publish(self.policy, store=self.store, accept_risk=accept_risk)

    def add(self, name, level=None):
        """Gives the token."""
        key = dprevent.keygen(output=self.folder / f"{name}.key").public_key
        return dprevent.agent_add(name, level=level or name, public_key=key, store=self.store).token

    def opened(self, name, sealed):
        output = self.folder / f"{name}.csv"
        dprevent.open(sealed, identity=self.folder / f"{name}.key", output=output, force=True)
        return read_csv(output)

    def received(self, name, level=None):
        if not (self.folder / f"{name}.key").exists():
            self.add(name, level)
        sealed = self.folder / f"{name}.age"
        dprevent.release("people", agent=name, store=self.store, output=sealed, force=True)
        return self.opened(name, sealed)

    def ledger(self):
        entries = dprevent.ledger(store=self.store).entries
        return [(entry.outcome, entry.agent, entry.table, entry.reason) for entry in entries]
