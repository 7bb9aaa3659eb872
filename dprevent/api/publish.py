"""`dprevent.publish`."""

import contextlib
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from dprevent.api.python_call import python_call
from dprevent.errors import OptionError, flag
from dprevent.options.gather import gather, required
from dprevent.options.option import File
from dprevent.options.sharing import PublishOptions
from dprevent.outputs.plans import check_side_files
from dprevent.outputs.writer import writing
from dprevent.results.sharing import PublishResult, ReleaseSummary
from dprevent.sharing import editions, register
from dprevent.sharing.build import build
from dprevent.sharing.policy import Policy, about, read_policy, with_keys
from dprevent.sharing.pooling import nested
from dprevent.sharing.store import Store
from dprevent.sharing.subject import Subject
from dprevent.tables.session import Session, session
from dprevent.tables.source import Source


@python_call(PublishOptions)
def publish(policy: File, **options: Any) -> PublishResult:
    """Build one clean, anonymous release of each table for each level of trust, into the store."""
    given = gather(options, PublishOptions)
    folder, accept_risk = required(given, "store"), given.get("accept_risk", False)
    path = Path(policy).expanduser()
    rules = nested(read_policy(path))
    if "report" in given and given["report"].resolve().parent == folder.resolve():
        raise OptionError(flag("report") + " cannot be inside the store.")
    with contextlib.ExitStack() as stack:
        writer = stack.enter_context(writing())
        sources, subjects, fingerprints = _open(rules, {**given, "config": path}, stack)
        store = Store(folder, create=True)
        with store.reading() as reading:
            result = editions.unchanged(reading, fingerprints, accept_risk=accept_risk)
        report = writer.stage(given["report"]) if "report" in given else None
        if not result:
            made: dict[Path, ReleaseSummary] = {}
            notes = []
            for name, subject in subjects.items():
                scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="dprevent-"))
                with about(f"Table '{name}'"):
                    files, said = build(subject, store.secret, Path(scratch))
                    sources[name].check_unchanged()
                made |= files
                notes += [f"{name}: {with_keys(note)}" for note in said]
            result = editions.replace_all(store, made, fingerprints, notes, accept_risk=accept_risk)
        result = replace(result, notes=(*result.notes, *_stranded(store, rules)))
        if report:
            from dprevent.report.html import publish_page

            report.write_text(publish_page(result), encoding="utf-8")
        writer.commit()
        return result


def _open(
    policy: Policy, options: Mapping[str, Any], stack: contextlib.ExitStack
) -> tuple[dict[str, Source], dict[str, Subject], dict[str, str]]:
    """Each table's source, subject and fingerprint."""
    sources, subjects, fingerprints = {}, {}, {}
    sessions: dict[Path | None, Session] = {}  # a database takes only one
    for table in policy.tables:
        with about(f"Table '{table.name}'"):
            own = {**options, **table.reading, "hierarchy": table.privacy.hierarchy}
            if (home := own.get("database") and own["database"].resolve()) not in sessions:
                sessions[home] = stack.enter_context(session(own))
            run = replace(sessions[home], options=own)
            sources[table.name] = opened = run.open(table.source, table.privacy.wanted, None)
            check_side_files(run, opened)
            subject = Subject.of(run.files, opened.flat, table, policy.levels_of(table))
            subjects[table.name], fingerprints[table.name] = subject, subject.fingerprint()
    _check_sources_differ(sources)
    return sources, subjects, fingerprints


def _check_sources_differ(sources: Mapping[str, Source]) -> None:
    seen: dict[object, str] = {}
    for name, source in sources.items():
        for place in source.places:
            if (other := seen.setdefault(place, name)) != name:
                raise OptionError(
                    f"The tables '{other}' and '{name}' have the same source. They would be "
                    "grouped apart, so pooling them could single people out. Publish it once."
                )


def _stranded(store: Store, policy: Policy) -> list[str]:
    levels = {level.name for level in policy.levels}
    with store.reading() as reading:
        return [
            f"The agent '{agent.name}' gets nothing, since the policy has no level '{agent.level}'."
            for agent in register.agents(reading)
            if agent.level not in levels and not agent.revoked
        ]
