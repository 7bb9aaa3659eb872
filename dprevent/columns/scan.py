"""Count the distinct values of some columns, in as few scans of the table as is worthwhile."""

import math
from dataclasses import dataclass

from dprevent.columns import expressions
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine, Relation
from dprevent.model.columns import Field
from dprevent.model.terms import Roles
from dprevent.tables.source import Table

_MOST_VARIETY, _MOST_COMBINATIONS = 100, 10_000


def scan_values(engine: Engine, table: Table, fields: list[Field], roles: Roles | None) -> Relation:
    """sql/columns/values.sql, over the rows that `roles` counts, or else over all rows."""
    # For many columns of few rows, planning the view for each costs more than a copy.
    copy = table.records < 1000 * (len(fields) - 20)
    rows = counted_rows(engine, table.rows, roles, copy=copy) if roles else table.rows
    batches = _batches(engine, table, fields)
    return engine.table(
        "columns/values",
        rows=rows,
        batches=[list(map(_Scanned.of, batch)) for batch in batches],
        weighting=roles.weighting if roles else None,
    )


@dataclass(frozen=True)
class _Scanned:
    """One column of sql/columns/values.sql, in SQL."""

    place: int
    cell: str  # what its rows are grouped by
    raw: str = "cast(null as varchar)"
    stored: str = "cast(null as double)"

    @classmethod
    def of(cls, field: Field) -> "_Scanned":
        cell, text = f"c{field.position}", expressions.text(field)
        if field.storage in ("integer", "number", "date"):
            number = expressions.number(cell, "date" if field.storage == "date" else "native")
            return cls(field.position, cell, stored=expressions.finite(number))
        return cls(field.position, text if field.storage == "other" else cell, raw=text)


def _batches(engine: Engine, table: Table, fields: list[Field]) -> list[list[Field]]:
    """Columns with few values are counted together, since each scan works out every row's groups."""
    if len(fields) < 3 or table.records < 100_000:
        return [[field] for field in fields]
    texts = {field.position: expressions.text(field) for field in fields}
    (varieties,) = engine.numbers("columns/variety", rows=table.rows, texts=texts)
    batches: list[list[Field]] = []
    combinations = math.inf
    for variety, field in sorted(zip(varieties, fields, strict=True), key=lambda pair: pair[0]):
        combinations *= variety + 1
        if combinations > _MOST_COMBINATIONS or variety > _MOST_VARIETY:
            batches.append([])
            combinations = variety + 1
        batches[-1].append(field)
    return batches
