"""What makes rows alike: the columns of `--explained-by`, and a stratum where strata are pooled."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from dprevent.columns.expressions import filled, row_number
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine
from dprevent.errors import OptionError, flag
from dprevent.findings.impact.values import value_key
from dprevent.model.columns import Column
from dprevent.model.terms import Terms
from dprevent.tables.source import Table

PARTS = 20  # that a quantity is cut into
_NO_QUANTITY = "cast(null as double)"


@dataclass(frozen=True)
class Likeness:
    """SQL for one column. Rows are alike if they share its key, and a part of its quantity."""

    key: str
    quantity: str = _NO_QUANTITY

    @property
    def is_quantity(self) -> bool:
        return self.quantity != _NO_QUANTITY


def read_controls(
    engine: Engine, table: Table, terms: Terms, groups: Collection[str]
) -> tuple[Terms, dict[str, Likeness]]:
    """Also gives terms that can read them. `groups` are the columns of probabilities."""
    fields = [table.field(name, flag("explained_by")) for name in terms.settings.explained_by]
    if not fields:
        return terms, {}
    for field in fields:
        if field.name in (*groups, terms.roles.decision.field.name):
            raise OptionError(
                flag("explained_by") + f": '{field.name}' would explain any gap away."
            )
    with engine.scope():
        profiler = ColumnProfiler(engine, table, terms.settings, fields, roles=terms.roles)
        values = profiler.common_values()
    roles = terms.roles.reading(profiler.columns)
    likeness = {}
    for name, own in values.items():
        column = roles.columns[name]
        is_quantity = column.format and name not in profiler.codes and len(own) > PARTS
        likeness[name] = _quantity(column) if is_quantity else Likeness(value_key(column))
    return replace(terms, roles=roles), likeness


def _quantity(column: Column) -> Likeness:
    """A word or a band among its numbers is a value of its own."""
    number = row_number(column)
    return Likeness(
        f"case when {number} is null then {value_key(column)} end",
        f"case when {filled(column)} then {number} end",
    )
