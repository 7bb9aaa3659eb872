"""What the calls about releases return. Each attribute is also a key of the JSON output."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dprevent.results.base import Record, Result


@dataclass(frozen=True)
class ReleaseSummary(Record):
    """One table at one level. The store keeps these, so a new field needs a default."""

    table: str
    level: str
    method: str
    asked: str
    rows: int
    k: int
    l: float | None  # noqa: E741
    t: float | None
    diversity: str
    classes: int
    information_loss: float  # a hidden quasi-identifier counts 1
    findings_in_source: int | None  # None where nothing is audited
    findings_anonymized: int | None  # with the source's decisions
    findings_repaired: int | None
    changed: int
    columns: Mapping[str, str]  # what was done to each
    column_groups: Sequence[Sequence[str]]
    seconds: float  # its own, and an even share of the work that all levels have in common


@dataclass(frozen=True)
class PublishResult(Result):
    schema = "dprevent.publish/1"

    edition: int
    rebuilt: bool  # false if the store already held these releases
    releases: tuple[ReleaseSummary, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Agent(Record):
    name: str
    level: str
    public_key: str
    added: str
    revoked: str | None


@dataclass(frozen=True)
class AgentResult(Agent, Result):
    schema = "dprevent.agent/1"

    token: str | None = dataclasses.field(repr=False)  # only when the agent is added
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class AgentsResult(Result):
    schema = "dprevent.agents/1"

    agents: tuple[Agent, ...]


@dataclass(frozen=True)
class Entry(Record):
    """A line of the ledger."""

    at: str
    outcome: str  # granted or refused
    agent: str | None
    table: str | None
    level: str | None
    edition: int | None
    via: str  # `release`, or the address that an HTTP request came from
    reason: str | None


@dataclass(frozen=True)
class LedgerResult(Result):
    schema = "dprevent.ledger/1"

    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class KeyResult(Result):
    schema = "dprevent.keygen/1"

    public_key: str
    written: tuple[str, ...]


@dataclass(frozen=True)
class FileResult(Result):
    """Of `release`, `open` and `decrypt`."""

    schema = "dprevent.file/1"

    rows: int
    written: tuple[str, ...]
