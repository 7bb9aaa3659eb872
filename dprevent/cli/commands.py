"""The commands: what each is for, and what it takes."""

from collections.abc import Mapping
from typing import NamedTuple

from dprevent.options import declarations as options
from dprevent.options import sharing as sharing_options
from dprevent.options.option import Options


class Command(NamedTuple):
    name: str
    arguments: Mapping[str, str]
    options: type[Options]
    text: str
    example: str

    @property
    def call(self) -> str:
        return self.name.replace(" ", "_")

    @property
    def help(self) -> str:
        return f"{self.text}\n\n\b\nExample:\n  dprevent {self.name} {self.example}"


_TABLE = "A CSV or Parquet file, a folder or glob of Parquet files, or a table in --database."
_SOURCE = {"source": _TABLE}
_AGENT = {"name": "The agent's name."}
_TERMS = "--adverse loan=refused --protected sex=F"
_ROLES = "--quasi age --quasi sex --sensitive loan"

COMMANDS = [
    Command(
        "audit",
        _SOURCE,
        options.AuditOptions,
        "Say who is treated worse, and why.\n\nExits with 1 for a cause, a group that fails the four-fifths rule or has too wide a gap in an amount, or a finding, and with 3 if the table cannot clear a group.",
        f"loans.csv {_TERMS}",
    ),
    Command(
        "clean",
        _SOURCE,
        options.CleanOptions,
        "Give back the decisions that discrimination took.\n\nBy default it undoes each cause, and then grants the fewest further decisions that an audit needs. Exits with 1 if the method could not finish, or the repair was refused.",
        f"loans.csv {_TERMS} -o out.csv",
    ),
    Command(
        "compare",
        {"before": _TABLE, "after": "The same table, repaired."},
        options.CompareOptions,
        "Measure what a repair removed, preserved, lost and created.",
        f"old.csv new.csv {_TERMS}",
    ),
    Command(
        "undo",
        {"target": "The table that was cleaned."},
        options.UndoOptions,
        "Restore what clean changed.",
        "loans.csv --changes loans.csv.changes.csv",
    ),
    Command(
        "anonymize",
        _SOURCE,
        options.AnonymizeOptions,
        "Write a table that meets k, l and t.\n\nColumns with no role are left out. By default k is 5. With bucketize and slice, no sensitive value is over 1/l of a bucket; l is 2 by default, and k is l.",
        f"in.csv {_ROLES} -o out.csv",
    ),
    Command(
        "risk",
        _SOURCE,
        options.RiskOptions,
        "Measure k, l, t and the risk of re-identification.\n\nExits with 1 if the table misses a -k, -l or -t that is given.",
        f"loans.csv {_ROLES}",
    ),
    Command(
        "publish",
        {"policy": "A TOML file of tables and levels."},
        sharing_options.PublishOptions,
        "Build one clean, anonymous release for each level of trust.",
        "policy.toml --store store",
    ),
    Command(
        "release",
        {"table": "Its name in the policy."},
        sharing_options.ReleaseOptions,
        "Seal an agent's release to their public key.",
        "loans --agent lab --store store -o loans.age",
    ),
    Command(
        "serve",
        {},
        sharing_options.ServeOptions,
        "Hand releases to registered agents over HTTP.",
        "--store store --port 8080",
    ),
    Command(
        "ledger",
        {},
        sharing_options.LedgerOptions,
        "Show who received, or was refused, what and when.",
        "--store store",
    ),
    Command(
        "decrypt",
        {"source": "A CSV or Parquet file with encrypted columns."},
        sharing_options.DecryptOptions,
        "Restore the columns that a level encrypted.",
        "scored.csv --column email --store store -o out.csv",
    ),
    Command(
        "keygen",
        {},
        sharing_options.KeygenOptions,
        "Make a recipient's key pair, and print its public half.",
        "-o lab.key",
    ),
    Command(
        "open",
        {"file": "A sealed release."},
        sharing_options.OpenOptions,
        "Open a sealed release.",
        "loans.age --identity lab.key -o loans.csv",
    ),
    Command(
        "agent add",
        _AGENT,
        sharing_options.AgentOptions,
        "Register a recipient, and show its token once.",
        "lab --level research --public-key age1... --store store",
    ),
    Command(
        "agent list", {}, sharing_options.StoreOptions, "List the recipients.", "--store store"
    ),
    Command(
        "agent revoke",
        _AGENT,
        sharing_options.RevokeOptions,
        "Give a recipient nothing more.",
        "lab --store store",
    ),
]
