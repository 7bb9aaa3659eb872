"""The sentences and tables about releases, which the terminal and the report share."""

import itertools
from collections.abc import Sequence

from dprevent.report.display import number, percent
from dprevent.results.sharing import (
    AgentResult,
    AgentsResult,
    LedgerResult,
    PublishResult,
    ReleaseSummary,
)
from dprevent.text import counted

Figures = tuple[list[str], list[list[str]]]


def verdict(result: PublishResult) -> str:
    releases = counted(len(result.releases), "release")
    if result.rebuilt:
        return f"Published edition {result.edition}: {releases}, each checked as it is stored."
    return f"Nothing has changed, so edition {result.edition} stands, with its {releases}."


def by_table(result: PublishResult) -> list[tuple[str, list[ReleaseSummary]]]:
    return [
        (name, list(own)) for name, own in itertools.groupby(result.releases, lambda r: r.table)
    ]


def figures(levels: Sequence[ReleaseSummary]) -> Figures:
    header = ["Level", "k", "l", "t", "Loss", "Findings", "Anonymized", "Repaired", "Time"]
    return header, [
        [
            own.level,
            f"{own.k:,}",
            "-" if own.l is None else f"{own.l:.3g}",
            "-" if own.t is None else f"{own.t:.2f}",
            percent(own.information_loss),
            *map(number, (own.findings_in_source, own.findings_anonymized, own.findings_repaired)),
            f"{own.seconds:.1f} s",
        ]
        for own in levels
    ]


def summary(levels: Sequence[ReleaseSummary]) -> str:
    first = levels[0]
    text = f"{first.table}: {counted(first.rows, 'row')}, by {first.method}."
    if first.findings_in_source is None:
        return f"{text} The policy names no decision, so it was not audited."
    left = [own.level for own in levels if own.findings_anonymized]
    text += f" The source has {counted(first.findings_in_source, 'finding')}."
    if left:
        text += f" Anonymizing alone leaves findings at {', '.join(left)}."
    elif first.findings_in_source:
        text += " Anonymizing alone hides them from an audit, but changes no decision."
    if first.changed:
        text += (
            f" The repair changed {counted(first.changed, 'decision')}, the same at every level."
        )
    return text


def columns(levels: Sequence[ReleaseSummary]) -> Figures:
    names = dict.fromkeys(name for own in levels for name in own.columns)
    rows = [[name, *(own.columns.get(name, "hide") for own in levels)] for name in names]
    return ["Column", *(own.level for own in levels)], rows


def agent_lines(result: AgentResult) -> list[str]:
    if not result.token:
        return [f"Revoked {result.name}. What it has received, it keeps."]
    return [
        f"Added {result.name} at level {result.level}. Its token is shown only now:",
        result.token,
    ]


def listing(result: AgentsResult | LedgerResult) -> Figures:
    if isinstance(result, AgentsResult):
        header = ["Agent", "Level", "Added", "Revoked", "Public key"]
        rows = [[a.name, a.level, a.added, a.revoked, a.public_key] for a in result.agents]
    else:
        header = ["Time", "Outcome", "Agent", "Table", "Level", "Edition", "Via", "Reason"]
        rows = [list(vars(entry).values()) for entry in result.entries]
    return header, [[str(cell or "-") for cell in row] for row in rows]
