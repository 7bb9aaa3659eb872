"""The results about privacy and releases, as plain text."""

from collections.abc import Iterable, Iterator

from dprevent.report import privacy_wording, sharing_wording
from dprevent.report.plain_text import listing, paragraph, table, written
from dprevent.results.base import Result
from dprevent.results.privacy import AnonymizeResult, RiskResult
from dprevent.results.sharing import (
    AgentResult,
    AgentsResult,
    KeyResult,
    LedgerResult,
    PublishResult,
)


def blocks(result: Result) -> Iterable[str]:
    if isinstance(result, AnonymizeResult | RiskResult):
        return _privacy(result)
    if isinstance(result, PublishResult):
        return _publish(result)
    if isinstance(result, AgentsResult | LedgerResult):
        return [listing(*sharing_wording.listing(result))]
    if isinstance(result, AgentResult):
        return ["\n".join(sharing_wording.agent_lines(result))]
    return [result.public_key if isinstance(result, KeyResult) else written(result)]


def _privacy(result: AnonymizeResult | RiskResult) -> Iterator[str]:
    yield paragraph(privacy_wording.verdict(result))
    yield "\n".join(map(paragraph, privacy_wording.details(result)))
    yield table(*privacy_wording.table(result))
    if result.sensitive:
        yield table(*privacy_wording.sensitive_table(result))
    yield written(result)


def _publish(result: PublishResult) -> Iterator[str]:
    yield paragraph(sharing_wording.verdict(result))
    for _, levels in sharing_wording.by_table(result):
        yield paragraph(sharing_wording.summary(levels))
        yield table(*sharing_wording.figures(levels))
