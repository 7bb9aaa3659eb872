"""The releases in the store. Those of one `publish` are an edition, and replace the last one whole."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dprevent.errors import OptionError, flag
from dprevent.results.sharing import PublishResult, ReleaseSummary
from dprevent.sharing.store import Store, Transaction, now
from dprevent.text import listed

_CHUNK = 2**20


@dataclass(frozen=True)
class Release:
    id: int
    edition: int
    summary: ReleaseSummary


def releases(store: Transaction) -> list[Release]:
    return [
        Release(number, edition, ReleaseSummary(**json.loads(summary)))
        for number, edition, summary in store.rows("sharing/store.releases")
    ]


def unchanged(
    store: Transaction, fingerprints: Mapping[str, str], *, accept_risk: bool
) -> PublishResult | None:
    """The current edition, if it was made from just this. Or else, whether another may be made."""
    edition, stored, notes = store.first("sharing/store.edition") or (0, "{}", "[]")
    if (former := json.loads(stored)) == fingerprints:
        summaries = tuple(release.summary for release in releases(store))
        return PublishResult(edition, False, summaries, tuple(json.loads(notes)))
    if not accept_risk and (agents := [name for (name,) in store.rows("sharing/store.recipients")]):
        changed = sorted({name for name, _ in former.items() ^ fingerprints.items()})
        raise OptionError(
            f"The source or policy of {listed(changed)} has changed, and releases have gone out to "
            f"{listed(agents, 5)}. New releases group people differently. Whoever pools old and new "
            "can intersect the groups to single people out, and compare decisions to see which were "
            "changed. Nothing was published. To publish all the same, add "
            + flag("accept_risk")
            + "."
        )
    return None


def replace_all(
    store: Store,
    made: Mapping[Path, ReleaseSummary],
    fingerprints: Mapping[str, str],
    notes: Sequence[str],
    *,
    accept_risk: bool,
) -> PublishResult:
    with store.writing() as writing:
        # A release may have gone out, or another `publish` finished, while these were built.
        if same := unchanged(writing, fingerprints, accept_risk=accept_risk):
            return same
        (edition,) = writing.first(
            "sharing/store.add_edition", now(), json.dumps(fingerprints), json.dumps(notes)
        )
        writing.rows("sharing/store.withdraw")
        for path, summary in made.items():
            text = json.dumps(dataclasses.asdict(summary))
            (number,) = writing.first(
                "sharing/store.add_release", edition, summary.table, summary.level, text
            )
            with path.open("rb") as file:
                for place, data in enumerate(iter(lambda: file.read(_CHUNK), b"")):
                    writing.rows("sharing/store.add_chunk", number, place, data)
        summaries = tuple(release.summary for release in releases(writing))
    return PublishResult(edition, True, summaries, tuple(notes))
