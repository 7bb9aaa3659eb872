"""Settle where everything will be written, and refuse what cannot be, before any work is spent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dprevent.engines.dialects import DIALECTS
from dprevent.engines.names import TableName
from dprevent.errors import OptionError, flag
from dprevent.model.columns import Field
from dprevent.options.gather import required
from dprevent.options.parsing import files_by_column
from dprevent.outputs.overwriting import check_files
from dprevent.tables.session import Session
from dprevent.tables.source import Source, Target

# The options that name a file to write beside the result.
SIDE_FILES = ("findings", "impact", "save_config", "sql", "report")
# The options that may name a file to read.
_INPUTS = ("database", "config", "background", "background_rules", "secret")


@dataclass(frozen=True)
class Plan:
    """Where a table that is made from `source` goes, and its change log."""

    session: Session
    source: Source
    target: Target
    log_file: Path | None = None
    log_table: TableName | None = None
    key: Field | None = None  # the column by which the log and the script name rows


def check_side_files(session: Session, *sources: Source) -> None:
    """For a command that changes nothing, and so may replace its own earlier results."""
    options = session.options
    inputs = [path for source in sources for path in _input_files(source, options)]
    force = options.get("force", False)
    check_files(_side_files(options), inputs, force=force, renewable=SIDE_FILES)


def plan_repair(session: Session, source: Source, *, reshapes: bool) -> Plan:
    options = session.options
    key = source.table.field(options["key"], flag("key")) if "key" in options else None
    output, force = options.get("output"), options.get("force", False)
    if options.get("in_place"):
        target = source.target_in_place()
    elif output and not reshapes:
        target = source.target_of_copy(output, force=force)
    else:
        target = source.target_named(output) if output else Target()
    log: Path | TableName | None = None
    if "changes" in options:
        log = source.place_named(options["changes"], "changes")
    elif target.in_place:
        log = source.default_log()
    if log and log == target.table:
        raise OptionError(flag("output") + " and " + flag("changes") + " name the same table.")
    log_file, log_table = (log, None) if isinstance(log, Path) else (None, log)
    if "sql" in options and not key and not _script_can_number_rows(session, source):
        raise OptionError(flag("sql") + " needs " + flag("key") + " here, to find the rows by.")
    files = _side_files(options)
    if log_file:
        files["changes"] = log_file
    if output and output in (target.file, target.copies.get(0)):
        files["output"] = output
    check_files(files, _input_files(source, options), force=force)
    source.prepare_change(target)
    return Plan(session, source, target, log_file, log_table, key)


def plan_new_table(session: Session, source: Source) -> Plan:
    """For a table that is made from the source, but is no copy of it."""
    options = session.options
    target = source.target_named(options["output"]) if "output" in options else Target()
    files = _side_files(options)
    if target.file:
        files["o"] = target.file
    force = options.get("force", False)
    check_files(files, _input_files(source, options), force=force, renewable=SIDE_FILES)
    return Plan(session, source, target)


def plan_undo(session: Session, source: Source, about: Mapping[str, Any]) -> Plan:
    """`about` is the log's description of its run."""
    target = source.target_of_undo(about, session.options.get("output"))
    source.prepare_change(target)
    return Plan(session, source, target)


def plan_file(options: Mapping[str, Any], inputs: Sequence[Path]) -> Path:
    """The output of a command that writes just one file."""
    output: Path = required(options, "output")
    check_files({"o": output}, inputs, force=options.get("force", False))
    return output


def _script_can_number_rows(session: Session, source: Source) -> bool:
    return source.has_record_numbers and DIALECTS[session.script_dialect].has_rowid


def _side_files(options: Mapping[str, Any]) -> dict[str, Path]:
    return {name: options[name] for name in SIDE_FILES if name in options}


def _input_files(source: Source, options: Mapping[str, Any]) -> list[Path]:
    hierarchies = files_by_column("hierarchy", options.get("hierarchy")).values()
    named = [*map(options.get, _INPUTS), *hierarchies]
    files = [Path(name) for name in named if isinstance(name, str | Path)]
    return [*source.paths, *filter(Path.is_file, files)]
