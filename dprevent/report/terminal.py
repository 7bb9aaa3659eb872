"""Results as plain text."""

from collections.abc import Iterable, Iterator

from dprevent.report import wording
from dprevent.report.plain_text import bullets, paragraph, table, written
from dprevent.report.wording import number, percent, ratio
from dprevent.results.audits import AuditResult
from dprevent.results.base import Result
from dprevent.results.repairs import CompareResult, UndoResult
from dprevent.text import counted


def render(result: Result) -> str:
    blocks: Iterable[str]
    if isinstance(result, AuditResult):
        blocks = _audit(result)
    elif isinstance(result, CompareResult):
        blocks = _repair(result)
    elif isinstance(result, UndoResult):
        blocks = [paragraph(f"Restored {counted(result.restored, 'cell')} in {result.target}.")]
    else:
        from dprevent.report import privacy_terminal  # which an audit need not wait for

        blocks = privacy_terminal.blocks(result)
    return "\n\n".join(filter(None, blocks))


def _audit(result: AuditResult) -> Iterator[str]:
    yield paragraph(f"{wording.verdict(result)} {wording.set_aside(result)}")
    yield table(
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
    yield bullets("Proxies:", map(wording.proxy_sentence, result.proxies[:5]))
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
    yield table(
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
    yield written(result)
