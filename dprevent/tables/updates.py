"""Apply a change table as ordered UPDATE statements."""

from collections.abc import Mapping
from dataclasses import replace

from dprevent.engines.base import Engine, Relation
from dprevent.errors import WriteError
from dprevent.model.columns import Field
from dprevent.tables.source import Edits, Table


def apply_changes(engine: Engine, table: Table, changes: Relation) -> Edits:
    """Update a scratch copy of the rows that change. The source itself is not touched."""
    steps = engine.fetch("tables/edits.steps", changes=changes)
    fields = tuple(table.fields[place] for place in sorted({step.place for step in steps}))
    edited = engine.table("tables/edits.to_edit", rows=table.rows, changes=changes, fields=fields)
    run_updates(engine, edited.name, changes, "row_id", {f: f"c{f.position}" for f in fields})
    rows = engine.view(
        "tables/edits.overlay", rows=table.rows, fields=table.fields, edited=edited, changed=fields
    )
    return Edits(changes, edited, fields, replace(table, rows=rows))


def run_updates(
    engine: Engine, target: str, changes: Relation, row: str, columns: Mapping[Field, str]
) -> None:
    """One statement for each step and column, guarded by the old value."""
    by_place = {field.position: field for field in columns}
    for step in engine.fetch("tables/edits.steps", changes=changes):
        field = by_place[step.place]
        updated = engine.update(
            target,
            changes=changes,
            row=row,
            step=step.step,
            field=field,
            column=columns[field],
        )
        if updated != step.cells:
            raise WriteError(
                f"{abs(step.cells - updated):,} cells of '{field.name}' do not hold the value that "
                "was expected, so nothing was changed."
            )
