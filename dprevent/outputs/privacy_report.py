"""The report of `anonymize` and `risk`."""

from dprevent.outputs.writer import Writer
from dprevent.results.privacy import AnonymizeResult, RiskResult
from dprevent.tables.session import Session


def stage_privacy_report(
    session: Session, writer: Writer, result: AnonymizeResult | RiskResult
) -> None:
    if path := session.options.get("report"):
        from dprevent.report.html import privacy_page

        page = privacy_page(result, session.engine.stages.seconds())
        writer.stage(path).write_text(page, encoding="utf-8")
