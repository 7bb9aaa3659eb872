"""Results as plain text, for a terminal or a pipe. It uses no colour and fits 80 columns."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from dprevent.model.privacy_results import AnonymizeResult, RiskResult
from dprevent.model.results import AuditResult, CompareResult, Result, UndoResult
from dprevent.model.sharing_results import (
    AgentResult,
    AgentsResult,
    KeyResult,
    LedgerResult,
    PublishResult,
)
from dprevent.model.text import counted, printable
from dprevent.report import privacy_wording, sharing_wording, wording
from dprevent.report.wording import number, percent, ratio

WIDTH = 80
_MOST_GROUPS = 40


def render(result: Result) -> str:
    blocks: Iterable[str]
    if isinstance(result, AuditResult):
        blocks = _audit(result)
    elif isinstance(result, CompareResult):
        blocks = _repair(result)
    elif isinstance(result, AnonymizeResult | RiskResult):
        blocks = _privacy(result)
    elif isinstance(result, PublishResult):
        blocks = _publish(result)
    elif isinstance(result, AgentsResult | LedgerResult):
        blocks = [_listing(*sharing_wording.listing(result))]
    elif isinstance(result, AgentResult):
        blocks = ["\n".join(sharing_wording.agent_lines(result))]
    elif isinstance(result, KeyResult):
        blocks = [result.public_key]
    elif isinstance(result, UndoResult):
        blocks = [paragraph(f"Restored {counted(result.restored, 'cell')} in {result.target}.")]
    else:
        blocks = [_written(result)]
    return "\n\n".join(filter(None, blocks))


def paragraph(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest or " " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def command(purpose: str, words: Sequence[str]) -> str:
    """A command that can be pasted, however many lines it takes."""
    lines = [" "]
    for word in map(printable, words):
        if len(lines[-1]) + len(word) > WIDTH - 3 and lines[-1].strip():
            lines.append("   ")
        lines[-1] += f" {word}"
    return f"{purpose}:\n" + " \\\n".join(lines)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is text, and goes on a line of its own where it is too long."""
    cells = [header, *([printable(cell) for cell in row] for row in rows[:_MOST_GROUPS])]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    widths[0] = min(widths[0], WIDTH - sum(width + 2 for width in widths[1:]))
    lines = []
    for name, *numbers in cells:
        fits = len(name) <= widths[0]
        start = (
            name.ljust(widths[0]) if fits else f"{paragraph(name, rest='  ')}\n{' ' * widths[0]}"
        )
        lines.append("  ".join([start, *map(str.rjust, numbers, widths[1:])]))
    if len(rows) > _MOST_GROUPS:
        lines.append(f"and {len(rows) - _MOST_GROUPS:,} more, which --json lists")
    return "\n".join(lines)


def _bullets(heading: str, sentences: Iterable[str]) -> str:
    lines = [paragraph(sentence, "  - ") for sentence in sentences]
    return "\n".join([heading, *lines]) if lines else ""


def _audit(result: AuditResult) -> Iterator[str]:
    yield paragraph(f"{wording.verdict(result)} {wording.set_aside(result)}")
    yield _table(
        ["Group", "Rows", "Adverse", "Selection ratio", "Findings"],
        [
            [
                g.group,
                number(g.rows),
                percent(g.adverse_rate),
                ratio(g.selection_ratio),
                number(g.direct + g.indirect),
            ]
            for g in result.groups
        ],
    )
    yield from _details(result, result, "Leading findings")
    yield _bullets("Proxies:", map(wording.proxy_sentence, result.proxies[:5]))
    yield paragraph(wording.terms(result))


def _details(doubted: AuditResult, found: AuditResult, heading: str) -> Iterator[str]:
    yield "\n".join(paragraph(doubt, rest="  ") for doubt in wording.doubts(doubted))
    if found.findings:
        numbered = enumerate(found.findings, 1)
        sentences = (
            paragraph(wording.sentence(finding, found), f"{n:>2}. ") for n, finding in numbered
        )
        yield "\n".join([paragraph(f"{heading}. {wording.coverage(found)}"), *sentences])


def _repair(result: CompareResult) -> Iterator[str]:
    before, after = result.before, result.after
    yield paragraph(wording.repair_verdict(result))
    yield _table(
        ["Group, before -> after", "Rows", "Adverse", "Selection ratio"],
        [
            [
                old.group,
                number(old.rows),
                f"{percent(old.adverse_rate)} -> {percent(new.adverse_rate):>5}",
                f"{ratio(old.selection_ratio)} -> {ratio(new.selection_ratio)}",
            ]
            for old, new in zip(before.groups, after.groups, strict=True)
        ],
    )
    yield "\n".join(paragraph(effect, rest="  ") for effect in wording.after_effects(result))
    yield from _details(before, after, "Findings that remain")
    yield paragraph(wording.quality(result))
    yield paragraph(wording.terms(before))
    yield _written(result)


def _privacy(result: AnonymizeResult | RiskResult) -> Iterator[str]:
    yield paragraph(privacy_wording.verdict(result))
    yield "\n".join(map(paragraph, privacy_wording.details(result)))
    yield _table(*privacy_wording.table(result))
    if result.sensitive:
        yield _table(*privacy_wording.sensitive_table(result))
    yield _written(result)


def _publish(result: PublishResult) -> Iterator[str]:
    yield paragraph(sharing_wording.verdict(result))
    for _, levels in sharing_wording.by_table(result):
        yield paragraph(sharing_wording.summary(levels))
        yield _table(*sharing_wording.figures(levels))


def _listing(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Every row on one line, for `grep`."""
    cells = [header, *(list(map(printable, row)) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _written(result: Result) -> str:
    written = getattr(result, "written", ())
    more = [f"and {len(written) - 10:,} more"] * (len(written) > 10)
    return "\n".join([*(printable(f"Wrote {name}") for name in written[:10]), *more])
