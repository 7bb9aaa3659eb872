"""The files that a call can write beside their result."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dprevent.api.options import save_config
from dprevent.api.session import Session
from dprevent.discovery.audit import Audit
from dprevent.engines.base import Relation
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError
from dprevent.model.evidence import Evidence
from dprevent.model.privacy import hierarchy_files
from dprevent.model.privacy_results import AnonymizeResult, RiskResult
from dprevent.model.results import AuditResult, CompareResult
from dprevent.model.settings import choice, flag
from dprevent.tables.database import DatabaseSource
from dprevent.tables.export import MARKED, export
from dprevent.tables.files import FileSource, is_parquet_name, unglobbed
from dprevent.tables.outputs import Outputs, check_targets
from dprevent.tables.script import PLACEHOLDER, QUERY_HEADING, write_query
from dprevent.tables.source import Source


def input_files(source: Source, options: Mapping[str, Any]) -> list[Path]:
    files = source.paths if isinstance(source, FileSource) else []
    named = map(options.get, ("database", "config", "background", "background_rules", "secret"))
    trees = hierarchy_files(options.get("hierarchy")).values()
    return files + [
        Path(name)
        for name in (*named, *trees)
        if isinstance(name, str | Path) and Path(name).is_file()
    ]


def script_dialect(session: Session) -> str:
    return choice(
        session.options, "dialect", ("duckdb", "postgres", "spark"), session.engine.dialect
    )


def table_name(source: Source) -> str:
    """What exported SQL calls the table, quoted."""
    if isinstance(source, DatabaseSource):
        return source.name.local.sql
    return identifier(
        source.root.absolute().name.partition(".")[0]
        if isinstance(source, FileSource)
        else "decisions"
    )


def check_side_files(session: Session, *sources: Source) -> None:
    options = session.options
    check_targets(
        (
            (
                flag(name),
                options[name],
                options.get("force") or _is_earlier_result(session, options[name]),
            )
            for name in ("findings", "save_config", "sql", "report")
            if name in options
        ),
        [path for source in sources for path in input_files(source, options)],
    )


def _is_earlier_result(session: Session, path: Path) -> bool:
    """Whether an existing file is one that an audit wrote, and so may be written again."""
    if not path.is_file():
        return False
    if is_parquet_name(path):
        try:
            columns = session.files.fetch("tables/parquet_columns", paths=[unglobbed(path)])
        except EngineError:
            return False
        start = ",".join(column.column_name for column in columns)
    else:
        with path.open(encoding="utf-8", errors="replace") as file:
            start = file.read(100)
    from dprevent.report.html import PAGE_START

    return not start or start.startswith(("kind,group,context,proxy,", QUERY_HEADING, PAGE_START))


def stage_side_files(session: Session, outputs: Outputs, audit: Audit, result: AuditResult) -> None:
    engine, options = session.engine, session.options
    if path := options.get("findings"):
        rows = engine.view(
            "discovery/described", findings=audit.findings, terms=audit.terms, most=None
        )
        export(session.files, session.local(rows), outputs.stage(path), path, inert=MARKED)
    if path := options.get("save_config"):
        save_config(options, result.settings, outputs.stage(path))


def stage_query(session: Session, outputs: Outputs, source: Source, audit: Audit) -> None:
    """The audit as one SQL query."""
    if path := session.options.get("sql"):
        from dprevent.discovery.standalone import standalone_query

        verbatim = session.options.get("sql_table")
        query = standalone_query(
            audit.table, audit.terms, PLACEHOLDER if verbatim else table_name(source)
        )
        write_query(query, outputs.stage(path), verbatim=verbatim, dialect=script_dialect(session))


def stage_report(
    session: Session,
    outputs: Outputs,
    result: AuditResult | CompareResult,
    sources: Sequence[Source],
    audits: Sequence[Audit],
    changes: Relation | None = None,
) -> None:
    """`audits` are the first, and for a repair the one afterwards."""
    if not (path := session.options.get("report")):
        return
    from dprevent.discovery.evidence import finding_table, finding_values
    from dprevent.report.html import page

    first, seconds = audits[0], session.engine.stages.seconds()
    session.engine.stages.begin("Writing the report")
    evidence = Evidence(
        finding_table(first),
        [finding_values(first, audit) for audit in audits],
        {source.table.label: source.identity() for source in sources},
        seconds,
        session.engine.numbers("repair/change_counts", changes=changes) if changes else [],
        first.table.records * len(first.table.fields),
    )
    outputs.stage(path).write_text(page(result, evidence), encoding="utf-8")


def stage_privacy_report(
    session: Session, outputs: Outputs, result: AnonymizeResult | RiskResult
) -> None:
    if path := session.options.get("report"):
        from dprevent.report.html import privacy_page

        page = privacy_page(result, session.engine.stages.seconds())
        outputs.stage(path).write_text(page, encoding="utf-8")
