"""`dprevent.undo`."""

from pathlib import Path
from typing import Any

from dprevent.api.python_call import python_call
from dprevent.errors import OptionError, TableError, flag
from dprevent.options.declarations import UndoOptions
from dprevent.options.gather import gather
from dprevent.outputs.plans import plan_undo
from dprevent.outputs.writer import writing
from dprevent.results.repairs import UndoResult
from dprevent.tables.session import session
from dprevent.tables.undoing import cleaned_parts


@python_call(UndoOptions)
def undo(target: Any, **options: Any) -> UndoResult:
    """Restore what `clean` changed, from its change log.

    A data frame is left as it is, and the result's `table` is the restored one.
    """
    given = gather(options, UndoOptions)
    if "changes" not in given:
        raise OptionError(flag("changes") + " is required: the log that clean wrote.")
    with session(given, write=True) as run, writing() as writer:
        log = run.read_log(given["changes"])
        source = run.locate(target, log.about["key"] if log.about.get("table") else None)
        label = str(target) if isinstance(target, str | Path) else "the table"
        if not log.rows.rows:
            return UndoResult(label, 0, None if isinstance(target, str | Path) else target)
        if not log.about["parts"]:
            raise TableError(
                f"{given['changes']} is from a dry run or a conversion, which changed no table "
                "that could be restored."
            )
        plan = plan_undo(run, source, log.about)
        cells, delivered = writer.undo(plan, log, cleaned_parts(source, log, label))
        return UndoResult(str(plan.target.table or label), cells, delivered.frame)
