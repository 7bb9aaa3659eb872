"""The files that `audit` and `clean` can write beside their result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dprevent.api.options import CONFIG_HEADING, save_config
from dprevent.api.session import Session
from dprevent.discovery.audit import Audit
from dprevent.errors import EngineError
from dprevent.model.results import AuditResult
from dprevent.model.settings import flag
from dprevent.tables.export import export
from dprevent.tables.files import FileSource, is_parquet_name, unglobbed
from dprevent.tables.outputs import Outputs, check_targets
from dprevent.tables.source import Source


def input_files(source: Source, options: Mapping[str, Any]) -> list[Path]:
    files = source.paths if isinstance(source, FileSource) else []
    return files + [
        options[name]
        for name in ("database", "config", "background", "background_rules")
        if name in options
    ]


def check_side_files(session: Session, *sources: Source) -> None:
    options = session.options
    check_targets(
        (
            (
                flag(name),
                options[name],
                options.get("force") or _is_earlier_result(session, options[name]),
            )
            for name in ("findings", "save_config")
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
            columns = session.engine.fetch("tables/parquet_columns", paths=[unglobbed(path)])
        except EngineError:
            return False
        start = ",".join(column.column_name for column in columns)
    else:
        with path.open(encoding="utf-8", errors="replace") as file:
            start = file.read(100)
    return not start or start.startswith(("kind,group,context,proxy,", CONFIG_HEADING))


def stage_side_files(session: Session, outputs: Outputs, audit: Audit, result: AuditResult) -> None:
    engine, options = session.engine, session.options
    if path := options.get("findings"):
        rows = engine.view(
            "discovery/described", findings=audit.findings, terms=audit.terms, most=None
        )
        export(engine, rows, outputs.stage(path), path, inert=True)
    if path := options.get("save_config"):
        save_config(options, result.settings, outputs.stage(path))
