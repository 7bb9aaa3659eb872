"""The repair as a script of UPDATE statements that needs no dprevent."""

from pathlib import Path

from dprevent.engines.base import Engine
from dprevent.engines.templates import render
from dprevent.model.terms import Field
from dprevent.model.text import printable
from dprevent.tables.source import Edits, Table

_ROWS_PER_STATEMENT = 1_000


def write_script(
    engine: Engine, table: Table, edits: Edits, path: Path, *, name: str, key: Field | None
) -> None:
    """`name` is the table's, already quoted."""
    batches = engine.fetch(
        "tables/script_batches", table=table, edits=edits, key=key, size=_ROWS_PER_STATEMENT
    )
    for batch in batches:
        batch.reason = printable(batch.reason)
    script = render("tables/script", name=name, key=key, fields=table.fields, batches=batches)
    path.write_text(script + "\n", encoding="utf-8", newline="")
