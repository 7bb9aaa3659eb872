"""The repair as UPDATE statements that run without dprevent."""

import itertools
from pathlib import Path

from dprevent.engines.base import Engine
from dprevent.engines.dialects import DIALECTS
from dprevent.engines.templates import identifier, render
from dprevent.model.columns import Field
from dprevent.tables.source import Edits, Table
from dprevent.text import printable

PLACEHOLDER = identifier("dprevent table")
_ROWS_PER_STATEMENT = 1_000
_HEADING = """\
-- A repair worked out by dprevent. Each statement changes only cells that still hold the old value,
-- so running the script twice is safe.
"""
_BY_NUMBER = (
    "-- Rows go by record number: rowid + 1 in a table freshly loaded in the source's order.\n"
)


def _in_dialect(sql: str, dialect: str) -> str:
    from dprevent.engines.transpile import transpile

    return transpile(sql, dialect)


def with_table(sql: str, dialect: str, verbatim: str | None) -> str:
    """Put the user's own SQL for the table in place of the placeholder."""
    return sql.replace(_in_dialect(PLACEHOLDER, dialect), verbatim, 1) if verbatim else sql


def write_script(
    engine: Engine,
    table: Table,
    edits: Edits,
    path: Path,
    *,
    name: str,
    verbatim: str | None,
    key: Field | None,
    dialect: str,
) -> None:
    """`name` is the table's, quoted. `verbatim` overrides it."""
    changes = engine.numbers(
        "tables/script.changes", changes=edits.changes, rows=table.rows, key=key
    )
    traits = DIALECTS[dialect]
    with path.open("w", encoding="utf-8", newline="") as script:
        script.write(_HEADING if key else _HEADING + _BY_NUMBER)
        if traits.has_transactions:
            script.write("\nBEGIN;\n")
        for (_, reason, place, old, new), rows in itertools.groupby(
            changes, key=lambda row: row[:5]
        ):
            script.write(f"\n-- For the finding: {printable(reason).replace('${', '$ {')}\n")
            while ids := [row[5] for row in itertools.islice(rows, _ROWS_PER_STATEMENT)]:
                sql = render(
                    "tables/script.statement",
                    name=PLACEHOLDER if verbatim else name,
                    key=key,
                    column=table.fields[place].stored_name,
                    old=old,
                    new=new,
                    ids=ids,
                )
                if not traits.standard_quotes:
                    sql = _in_dialect(sql, dialect)
                script.write(with_table(sql, dialect, verbatim) + ";\n")
        if traits.has_transactions:
            script.write("\nCOMMIT;\n")
