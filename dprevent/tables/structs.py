"""A struct's fields as columns of their own, such as `applicant.sex`, whatever the source.

Counting and anonymizing see only the flat table. Fingerprints, logs and cleaned tables see only the
stored one, so a repair is carried over to that before it is written.
"""

from dataclasses import replace

from dprevent.engines.base import Engine
from dprevent.errors import WriteError
from dprevent.model.columns import Field
from dprevent.tables.source import Edits, Table, name_fields
from dprevent.tables.updates import apply_changes


def flatten(engine: Engine, stored: Table) -> Table:
    if not any(map(_is_struct, stored.fields)):
        return stored
    leaves = [leaf for field in stored.fields for leaf in _leaves(engine, stored, field)]
    named = name_fields([".".join(leaf.path) for leaf in leaves], [f.sql_type for f in leaves])
    fields = tuple(
        replace(field, path=leaf.path, home=leaf.home)
        for field, leaf in zip(named, leaves, strict=True)
    )
    rows = engine.view("tables/structs.flattened", rows=stored.rows, fields=fields)
    return replace(stored, fields=fields, rows=rows)


def _is_struct(field: Field) -> bool:
    return field.sql_type.startswith("STRUCT(") and field.sql_type.endswith(")")


def _leaves(engine: Engine, stored: Table, field: Field) -> list[Field]:
    if not _is_struct(field):
        return [field]
    members = engine.describe(engine.view("tables/structs.members", rows=stored.rows, field=field))
    return [
        leaf
        for member in members
        for leaf in _leaves(
            engine,
            stored,
            replace(field, path=(*field.path, member.column_name), sql_type=member.column_type),
        )
    ]


def as_stored(engine: Engine, made: Edits | Table, flat: Table, stored: Table) -> Edits | Table:
    """A repair of the flat table, as the same repair of the stored one."""
    if flat is stored:
        return made
    if isinstance(made, Table):
        return _with_structs(engine, made, flat, stored)
    for field in made.fields:
        if len(field.path) > 1:
            raise _cannot("change", field)
    changes = engine.table(
        "tables/structs.stored_changes", changes=made.changes, fields=flat.fields
    )
    return apply_changes(engine, stored, changes)


def _with_structs(engine: Engine, made: Table, flat: Table, stored: Table) -> Table:
    """A struct is kept whole, or else dropped whole."""
    homes = sorted({field.home for field in made.fields if field.path})
    paths = {field.path for field in made.fields}
    for field in flat.fields:
        if field.home in homes and field.path not in paths:
            raise _cannot("drop", field)
    kept = [stored.fields[home] for home in homes]
    added = [field for field in made.fields if not field.path]
    rows = engine.view(
        "tables/structs.unflattened", made=made.rows, stored=stored.rows, kept=kept, added=added
    )
    fields = tuple(replace(field, position=n) for n, field in enumerate([*kept, *added]))
    return replace(made, fields=fields, rows=rows)


def _cannot(verb: str, field: Field) -> WriteError:
    return WriteError(
        f"The repair would {verb} '{field.name}', but the struct '{field.path[0]}' can only be "
        "written as it is. Nothing was written. Make that field a column of its own first."
    )
