"""The register of agents, and the ledger."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from dprevent.errors import OptionError, flag
from dprevent.results.sharing import Agent, AgentResult, Entry
from dprevent.sharing.editions import releases
from dprevent.sharing.store import Store, Transaction, now
from dprevent.text import listed


@dataclass(frozen=True)
class Registered(Agent):
    salt: str = field(repr=False)
    token_hash: str = field(repr=False)


def _hashed(token: str) -> str:
    """A token is 256 random bits, so a plain hash hides it."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def by_name(store: Transaction, name: str) -> Registered | None:
    return (row := store.first("sharing/store.agent_by_name", name)) and Registered(*row)


def by_token(store: Transaction, token: str) -> Registered | None:
    return (row := store.first("sharing/store.agent_by_token", _hashed(token))) and Registered(*row)


def agents(store: Transaction) -> list[Agent]:
    return [Agent(*row) for row in store.rows("sharing/store.agents")]


def add(store: Store, name: str, level: str, public_key: str) -> AgentResult:
    """An agent that was revoked may be added again, and keeps its pseudonyms."""
    token, added = f"dpv_{secrets.token_urlsafe(32)}", now()
    with store.writing() as writing:
        if (known := by_name(writing, name)) and not known.revoked:
            raise OptionError(f"The agent '{name}' exists. Revoke it first, to change or renew it.")
        levels = dict.fromkeys(release.summary.level for release in releases(writing))
        if levels and level not in levels:
            raise OptionError(flag("level") + f": '{level}' is not one of {listed(levels)}.")
        salt = secrets.token_hex(16)
        writing.rows(
            "sharing/store.add_agent", name, level, public_key, added, _hashed(token), salt
        )
    notes = (
        () if levels else (f"Nothing is published yet, so the level '{level}' was not checked.",)
    )
    return AgentResult(name, level, public_key, added, None, token, notes)


def revoke(store: Store, name: str) -> AgentResult:
    with store.writing() as writing:
        writing.rows("sharing/store.revoke", now(), name)
        known = {agent.name: agent for agent in agents(writing)}
    if name not in known:
        raise _unknown(known.values())
    return AgentResult(**vars(known[name]), token=None)


def _unknown(known: Iterable[Agent]) -> OptionError:
    names = listed(agent.name for agent in known)
    return OptionError(f"There is no such agent. The agents are {names or 'none'}.")


def ledger(store: Transaction, agent: str | None) -> list[Entry]:
    if agent is not None and not by_name(store, agent):
        raise _unknown(agents(store))
    return [Entry(*row) for row in store.rows("sharing/store.ledger", agent)]


def record(store: Transaction, entry: Entry) -> None:
    store.rows("sharing/store.record", *vars(entry).values())
