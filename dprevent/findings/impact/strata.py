"""The strata of `--by`: the values of one column, or its periods."""

import datetime
from dataclasses import dataclass, replace

from dprevent.columns.expressions import filled, row_number, row_text
from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine, Relation
from dprevent.errors import LimitError, OptionError, flag
from dprevent.findings.impact.values import number_in, read_from, show_value, value_key
from dprevent.model import limits
from dprevent.model.columns import MONTH_FORMATS, Column, Field
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.text import fold

PERIODS = ("day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class Strata:
    column: Column
    key: str  # SQL for a row's stratum; null if its value is unknown
    values: dict[str | None, str | None]  # how each key is shown, in order; None is the unknown

    def rows_of(self, engine: Engine, rows: Relation, value: str | None) -> Relation:
        """The view of an audit's `rows` for one stratum, which goes by its `value` in the result."""
        key = next(key for key, shown in self.values.items() if shown == value)
        return engine.view("findings/impact.rows_of_stratum", rows=rows, stratum=self.key, key=key)


def resolve_strata(engine: Engine, table: Table, terms: Terms, by: str) -> tuple[Terms, Strata]:
    """Also gives the terms to audit on, which can read the column."""
    field, period = _parse(by, table)
    name = field.name
    if name == terms.roles.decision.field.name:
        raise OptionError(flag("by") + f": '{name}' is the decision, so it cannot split the table.")
    with engine.scope():
        if period or name not in terms.roles.columns:
            compared = [name] if period else []
            profiler = ColumnProfiler(
                engine, table, terms.settings, [field], roles=terms.roles, compared=compared
            )
            profiler.common_values()
            terms = replace(terms, roles=terms.roles.reading(profiler.columns))
        column = terms.roles.columns[name]
        key = _period_key(column, period) if period else value_key(column)
        found = engine.fetch(
            "findings/impact.strata",
            rows=counted_rows(engine, table.rows, terms.roles),
            read_from=read_from(column),
            stratum=key,
            spelling=row_text(column),
            most=limits.STRATA + 1,
        )
    if len(found) > limits.STRATA:
        advice = "Use a column with fewer values"
        if column.is_date:
            advice = f"Use a longer period, as in '{name}:{'year' if period else 'month'}'"
        raise LimitError(
            flag("by") + f": '{by}' has more than {limits.STRATA:,} values, which is the limit. "
            f"{advice}."
        )
    known = sorted(
        (row for row in found if row.stratum is not None),
        key=lambda row: _order(row.stratum, column),
    )
    values: dict[str | None, str | None] = {
        row.stratum: _show_period(int(row.stratum), period)
        if period
        else show_value(row.stratum, column, row.spelling)
        for row in known
    }
    if len(known) < len(found):
        values[None] = None
    return terms, Strata(column, key, values)


def _parse(by: str, table: Table) -> tuple[Field, str]:
    """A column's own name may hold a colon."""
    name, _, period = by.rpartition(":")
    names = set(map(fold, table.names))
    if fold(by) in names or not name or (fold(name) not in names and fold(period) not in PERIODS):
        return table.field(by, flag("by")), ""
    if fold(period) not in PERIODS:
        raise OptionError(flag("by") + f": '{period}' is no period. Use {', '.join(PERIODS)}.")
    return table.field(name, flag("by")), fold(period)


def _order(key: str, column: Column) -> tuple[bool, float, str]:
    number = number_in(key, column)
    return number is None, number or 0, key


def _period_key(column: Column, period: str) -> str:
    """SQL that numbers the periods in order. A date is the number YYYYMMDD."""
    name = column.field.name
    if not column.is_date:
        raise OptionError(flag("by") + f": '{name}' holds no dates, so it has no {period}s.")
    if column.format in MONTH_FORMATS and period in ("day", "week"):
        raise OptionError(flag("by") + f": '{name}' holds only months, so it has no {period}s.")
    date = f"cast({row_number(column)} as bigint)"
    year, month = f"floor({date} / 10000)", f"floor({date} % 10000 / 100)"
    number = {
        "day": date,
        "week": f"floor(({_day_number(year, month, f'{date} % 100')} - 1) / 7)",
        "month": f"floor({date} / 100)",
        "quarter": f"{year} * 10 + floor(({month} + 2) / 3)",
        "year": year,
    }[period]
    return f"case when {filled(column)} then cast(cast({number} as bigint) as varchar) end"


def _day_number(year: str, month: str, day: str) -> str:
    """SQL for Python's `date.toordinal`, in which day 1 is a Monday.

    It is plain arithmetic, since an engine's own calendar would fail on a cell such as 30 February.
    Years start in March here, so that leap days come last.
    """
    years = f"({year} - case when {month} < 3 then 1 else 0 end)"
    months = f"({month} + case when {month} < 3 then 9 else -3 end)"
    leap_days = f"floor({years} / 4) - floor({years} / 100) + floor({years} / 400)"
    return f"365 * {years} + {leap_days} + floor((153 * {months} + 2) / 5) + {day} - 306"


def _show_period(number: int, period: str) -> str:
    match period:
        case "day":
            return f"{number // 10000:04}-{number // 100 % 100:02}-{number % 100:02}"
        case "week":
            monday = min(max(7 * number + 1, 1), datetime.date.max.toordinal())
            year, week, _ = datetime.date.fromordinal(monday).isocalendar()
            return f"{year:04}-W{week:02}"
        case "month":
            return f"{number // 100:04}-{number % 100:02}"
        case "quarter":
            return f"{number // 10:04}-Q{number % 10}"
    return f"{number:04}"
