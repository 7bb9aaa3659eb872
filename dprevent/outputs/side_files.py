"""The files that a call can write beside their result."""

from collections.abc import Sequence

from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit
from dprevent.findings.impact.flat import impact_rows
from dprevent.findings.summary import all_findings
from dprevent.options.gather import save_config
from dprevent.outputs.writer import Writer
from dprevent.results.audits import AuditResult
from dprevent.results.causes import HOW_LIKELY
from dprevent.results.evidence import Evidence, FindingTable
from dprevent.results.repairs import CompareResult
from dprevent.tables.export import MARKED, export
from dprevent.tables.session import Session
from dprevent.tables.source import Source


def stage_side_files(
    session: Session, writer: Writer, audit: Audit | None, result: AuditResult
) -> None:
    options = session.options
    if audit and (path := options.get("findings")):
        rows = all_findings(audit)
        export(session.files, session.local(rows), writer.stage(path), path, inert=MARKED)
    if path := options.get("impact"):
        rows = impact_rows(session.files, result)
        export(session.files, rows, writer.stage(path), path, inert=MARKED)
    if path := options.get("save_config"):
        save_config(options, result.settings, writer.stage(path))


def stage_query(session: Session, writer: Writer, source: Source, audit: Audit) -> None:
    """The audit as one SQL query."""
    if path := session.options.get("sql"):
        from dprevent.findings.standalone.query import standalone_query

        query = standalone_query(
            audit.table,
            audit.terms,
            source.sql_name,
            verbatim=session.options.get("sql_table"),
            dialect=session.script_dialect,
        )
        writer.stage(path).write_text(query, encoding="utf-8")


def stage_report(
    session: Session,
    writer: Writer,
    result: AuditResult | CompareResult,
    sources: Sequence[Source],
    audits: Sequence[Audit],
    changes: Relation | None = None,
) -> None:
    """`audits` are the first, and for a repair the one afterwards. Estimates have none."""
    if not (path := session.options.get("report")):
        return
    from dprevent.findings.evidence import finding_table, finding_values
    from dprevent.report.html import page

    table = audits[0].table if audits else sources[0].table
    seconds = session.engine.stages.seconds()
    session.engine.stages.begin("Writing the report")
    evidence = Evidence(
        finding_table(audits[0]) if audits else FindingTable([], [], "", []),
        [finding_values(audits[0], audit) for audit in audits],
        {source.table.label: source.identity() for source in sources},
        seconds,
        session.engine.numbers("repair/changes.counts", changes=changes, own_part=HOW_LIKELY)
        if changes
        else [],
        table.records * len(table.fields),
    )
    writer.stage(path).write_text(page(result, evidence), encoding="utf-8")
