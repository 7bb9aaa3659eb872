"""Refuse, before any work, a side file that would replace an input or a stranger's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dprevent.errors import EngineError
from dprevent.options.parsing import files_by_column, flag
from dprevent.tables.files import FileSource, is_parquet_name, unglobbed
from dprevent.tables.outputs import check_targets
from dprevent.tables.script import QUERY_HEADING
from dprevent.tables.session import Session
from dprevent.tables.source import Source


def input_files(source: Source, options: Mapping[str, Any]) -> list[Path]:
    files = source.paths if isinstance(source, FileSource) else []
    named = map(options.get, ("database", "config", "background", "background_rules", "secret"))
    trees = files_by_column("hierarchy", options.get("hierarchy")).values()
    return files + [
        Path(name)
        for name in (*named, *trees)
        if isinstance(name, str | Path) and Path(name).is_file()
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
