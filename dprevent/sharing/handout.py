"""Decide what an agent gets, seal it, and enter it in the ledger: for `release` and the server alike."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from dprevent.errors import RefusedError
from dprevent.privacy.keys import derive
from dprevent.results.sharing import Entry, ReleaseSummary
from dprevent.sharing.editions import Release, releases
from dprevent.sharing.register import Registered, record
from dprevent.sharing.sealing import seal
from dprevent.sharing.store import Store, Transaction, now
from dprevent.text import listed


class Request:
    """`find` looks the agent up. It is asked again at the last moment, so that revoking holds."""

    def __init__(
        self,
        store: Store,
        find: Callable[[Transaction], Registered | None],
        *,
        via: str,
        unknown: str,
    ) -> None:
        self._store, self._find, self._via, self._unknown = store, find, via, unknown

    def offered(self, table: str | None = None) -> tuple[Registered, list[Release]]:
        """The agent's releases, or just that of `table`. A refusal is recorded and raised."""
        with self._store.reading() as store:
            agent, published = self._find(store), releases(store)
        own = [r for r in published if agent and r.summary.level == agent.level]
        wanted = [release for release in own if table in (None, release.summary.table)]
        if agent is None or agent.revoked:
            reason = "revoked" if agent else self._unknown
            refusal = RefusedError(f"Refused: {reason}.", known=False)
        elif table is not None and not wanted:
            reason, names = "no such release", listed(r.summary.table for r in own) or "none"
            text = f"There is no such table at level '{agent.level}'. The tables are {names}."
            refusal = RefusedError(text, known=True)
        else:
            return agent, wanted
        # A name that we did not publish is a stranger's text, and might even be a token.
        name = table if any(release.summary.table == table for release in published) else None
        who, level = (agent.name, agent.level) if agent else (None, None)
        with self._store.writing() as store:
            record(store, Entry(now(), "refused", who, name, level, None, self._via, reason))
        raise refusal

    def hand_out(self, table: str, sealed: BinaryIO) -> ReleaseSummary:
        """Fill `sealed`. Once this returns, the grant is in the ledger and the file may leave."""
        while True:
            agent, (release,) = self.offered(table)
            sealed.seek(0)
            sealed.truncate()
            self._seal(agent, release, sealed)
            sealed.flush()
            with self._store.writing() as store:
                if self._find(store) == agent and release in releases(store):
                    about = (agent.name, table, agent.level, release.edition)
                    record(store, Entry(now(), "granted", *about, self._via, None))
                    return release.summary

    def _seal(self, agent: Registered, release: Release, sealed: BinaryIO) -> None:
        with tempfile.TemporaryDirectory(prefix="dprevent-") as folder:
            path = Path(folder, "level.parquet")
            with self._store.reading() as store, path.open("wb") as file:
                if release not in releases(store):
                    return
                file.writelines(data for (data,) in store.rows("sharing/store.chunks", release.id))
            if names := [
                n for n, done in release.summary.columns.items() if done == "pseudonymize"
            ]:
                from dprevent.sharing.pseudonyms import with_own_pseudonyms

                secret = derive(self._store.secret, "agent", agent.salt)
                path = with_own_pseudonyms(path, names, secret)
            with path.open("rb") as file:
                seal(file, sealed, agent.public_key)
