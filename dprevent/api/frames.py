"""The whole tables behind a result, kept for `to_frame`. As Arrow, they outlive the connection.

To offer another of an audit, add a line to `AUDIT_FRAMES`, and its name to `FrameName`.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any, get_args

from dprevent.api.python_call import keeping_frames
from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit
from dprevent.findings.impact.flat import impact_rows
from dprevent.findings.summary import all_findings
from dprevent.outputs.plans import Plan
from dprevent.results.audits import AuditResult
from dprevent.results.causes import Cause
from dprevent.results.errors import ErrorCause, ErrorsResult
from dprevent.tables.change_log import log_rows
from dprevent.tables.session import Session
from dprevent.tables.source import Edits, Table

AUDIT_FRAMES: dict[str, Callable[[Audit], Relation]] = {"findings": all_findings}
_CHANGE_COLUMNS = ["step", "row", "column", "old", "new", "reason", "file"]


def with_frames(run: Session, result: AuditResult, audit: Audit | None) -> AuditResult:
    """`audit` is None where no findings were looked for."""
    if not keeping_frames.get():
        return result
    frames = {name: _fetch(run, rows(audit)) for name, rows in AUDIT_FRAMES.items() if audit}
    if audit and not audit.terms.settings.all_findings:
        kind = ErrorCause if isinstance(result, ErrorsResult) else Cause
        frames["causes"] = records_frame(result.causes, kind)
    if result.impact:
        rows = impact_rows(run.files, result)
        frames["impact"] = run.files.arrow("engines/relations.everything", relation=rows)
    return replace(result, frames=frames)


def change_frames(plan: Plan, repair: Edits | Table) -> dict[str, Any]:
    """The change log, less what only `undo` needs. A repair that reshapes the table has none."""
    if not keeping_frames.get() or not isinstance(repair, Edits):
        return {}
    source, table = plan.source, plan.source.table
    parts = source.parts if table.ordered else None
    log = log_rows(source.engine, table, repair, about={}, key=plan.key, parts=parts, old_text=None)
    return {"changes": _fetch(plan.session, log).select(_CHANGE_COLUMNS)}


def records_frame(records: Sequence[Any], kind: type[Any]) -> Any:
    """Dataclasses of one kind, as an Arrow table."""
    import pyarrow as pa

    kinds: dict[object, Any] = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = [(one.name, kinds[(get_args(one.type) or [one.type])[0]]) for one in fields(kind)]
    return pa.Table.from_pylist([vars(record) for record in records], pa.schema(schema))


def _fetch(run: Session, rows: Relation) -> Any:
    return run.files.arrow("engines/relations.everything", relation=run.local(rows))
