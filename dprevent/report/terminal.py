"""Results as plain text."""

from collections.abc import Iterable, Iterator

from dprevent.report import (
    amount_wording,
    audit_wording,
    error_wording,
    finding_wording,
    repair_wording,
)
from dprevent.report.plain_text import bullets, grouped_table, paragraph, written
from dprevent.report.story import Section, Story
from dprevent.report.term_wording import terms
from dprevent.results.amounts import AmountResult
from dprevent.results.audits import AuditResult
from dprevent.results.base import Result
from dprevent.results.errors import ErrorsResult
from dprevent.results.repairs import CompareResult, UndoResult
from dprevent.text import counted

_MOST = 6  # of a list


def render(result: Result) -> str:
    blocks: Iterable[str]
    if isinstance(result, AmountResult):
        told = amount_wording.story(result, _MOST)
        blocks = [*_story(told), paragraph(amount_wording.terms(result))]
    elif isinstance(result, AuditResult):
        blocks = _audit(result)
    elif isinstance(result, CompareResult):
        blocks = _repair(result)
    elif isinstance(result, UndoResult):
        blocks = [paragraph(f"Restored {counted(result.restored, 'cell')} in {result.target}.")]
    else:
        from dprevent.report import privacy_terminal  # which an audit need not wait for

        blocks = privacy_terminal.blocks(result)
    return "\n\n".join(filter(None, blocks))


def audit_story(result: AuditResult, most: int) -> Story:
    if isinstance(result, ErrorsResult):
        return error_wording.story(result, most)
    return audit_wording.story(result, most)


def _audit(result: AuditResult) -> Iterator[str]:
    yield from _story(audit_story(result, _MOST))
    by_proxy = result.indirect or any(cause.proxy for cause in result.causes)
    if by_proxy or result.settings["all_findings"]:
        proxies = result.proxies[:3]
        yield bullets("Proxies:", (finding_wording.proxy_sentence(one, result) for one in proxies))
    yield paragraph(terms(result))


def _repair(result: CompareResult) -> Iterator[str]:
    yield from _story(repair_wording.story(result, _MOST))
    yield paragraph(terms(result.before))
    yield written(result)


def _story(story: Story) -> Iterator[str]:
    yield from map(paragraph, [story.headline, *story.opening])
    yield from map(_section, story.sections)


def _section(section: Section) -> str:
    start = f"{section.heading}. {section.intro}" if section.intro else f"{section.heading}:"
    lines = [paragraph(start)]
    for n, item in enumerate(section.items, 1):
        lines.append(paragraph(item, f"{n:>2}. " if section.numbered else "  - "))
    if section.table:
        lines.append(grouped_table(section.table))
    if section.closing:
        lines.append(paragraph(section.closing))
    return "\n".join(lines)
