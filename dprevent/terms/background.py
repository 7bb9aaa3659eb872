"""A background: microdata or census counts that hold the protected columns which a table lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.columns.expressions import filled, row_number, row_text
from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine, Row
from dprevent.errors import TableError, flag
from dprevent.model.columns import Field
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Background, Group, Roles, Terms
from dprevent.tables.source import Table
from dprevent.terms.decision import weighted
from dprevent.terms.groups import Protected, count_by_group_bits, make_groups, resolve_protected
from dprevent.terms.profiles import count_profiles
from dprevent.terms.rebind import matches_of, profile_like
from dprevent.text import fold, listed

UNMATCHED_SHOWN = 20


@dataclass(frozen=True)
class BackgroundTable:
    table: Table
    protected: Protected
    groups: tuple[Group, ...]  # each with the rows that its share implies in the audited table

    def has_key(self, field: Field) -> bool:
        """Whether a column of the audited table can be a key into the background."""
        theirs = {fold(name) for name in self.table.names} - set(
            map(fold, self.protected.roles.columns)
        )
        return fold(field.name) in theirs


def read_background(engine: Engine, table: Table, settings: Settings, rows: int) -> BackgroundTable:
    """`rows` is the size of the audited table."""
    settings = replace(settings, categorical=(), bins=_own_bins(settings, table))
    if not table.records:
        raise TableError(flag("background") + f": {table.label} has no rows.")
    table, settings = _shares_as_counts(engine, table, settings)
    roles = Roles({}, ())
    if settings.background_weight:
        field = table.field(settings.background_weight, flag("background_weight"))
        with engine.scope():
            columns = ColumnProfiler(
                engine, table, settings, [field], compared=[field.name]
            ).columns
        roles = weighted(engine, table, Roles(columns, ()), field.name, "background_weight")
    protected = resolve_protected(engine, table, settings, roles)
    counts = count_by_group_bits(engine, table, protected.roles)
    masses = [count.wn if roles.survey_scale else count.n for count in counts]
    implied = [
        Row(group_bits=count.group_bits, n=rows * mass / sum(masses))
        for count, mass in zip(counts, masses, strict=True)
    ]
    return BackgroundTable(
        table, protected, make_groups(implied, protected.roles, protected.named, settings)
    )


def _own_bins(settings: Settings, table: Table) -> tuple[str, ...]:
    names = set(map(fold, table.names))
    return tuple(text for text in settings.bins if fold(text.partition("=")[0]) in names)


def _shares_as_counts(engine: Engine, table: Table, settings: Settings) -> tuple[Table, Settings]:
    """Where bare protected columns hold each area's share of a group, as a census prints them."""
    conditions = [
        parse_condition(text, table.names, flag("protected")) for text in settings.protected
    ]
    if any(condition.operator for condition in conditions):
        return table, settings
    shares = [table.field(condition.column, "") for condition in conditions]
    weights = [
        table.field(name, flag("background_weight"))
        for name in [settings.background_weight]
        if name
    ]
    profiler = ColumnProfiler(
        engine, table, settings, shares + weights, compared=[w.name for w in weights]
    )
    shapes = [profiler.shapes[field.name] for field in shares]
    if not all(shape.fractions and shape.largest <= 1 for shape in shapes):
        return table, settings
    names = listed(field.name for field in shares)
    if not weights or not profiler.columns[weights[0].name].format:
        raise TableError(
            f"{names} holds shares, so name each row's population with "
            + flag("background_weight")
            + "."
        )
    rows = counted_rows(engine, table.rows, Roles(profiler.columns, ()))
    numbers = {field.name: row_number(profiler.columns[field.name]) for field in shares}
    total = " + ".join(numbers[field.name] for field in shares)
    found = engine.one(
        "terms/background.share_range", rows=rows, shares=list(numbers.values()), total=total
    )
    if found.largest > 1.01 or found.smallest < 0:
        raise TableError(
            f"The shares {names} are not those of separate groups. Audit one at a time."
        )
    people = engine.table(
        "terms/background.shares_as_counts",
        rows=rows,
        places=[field.position for field in table.fields],
        shares=numbers,
        total=total,
        population=row_number(profiler.columns[weights[0].name]),
    )
    width = len(table.fields)
    hidden = {*shares, *weights}
    fields = [
        replace(f, name=f"#{f.position}") if f in hidden or fold(f.name) == "group" else f
        for f in table.fields
    ]
    fields += [Field("group", width), Field("#people", width + 1, "number", "DOUBLE")]
    return (
        replace(table, fields=tuple(fields), rows=people, records=people.rows),
        replace(
            settings,
            protected=tuple(f"group={f.name}" for f in shares),
            background_weight="#people",
        ),
    )


def link(engine: Engine, table: Table, terms: Terms, background: BackgroundTable) -> Background:
    """Put the background into the table's items, and see how well their keys match."""
    keys = terms.with_role("context")
    if not keys:
        raise TableError(
            f"{table.label} and the background {background.table.label} share no column that could "
            f"be a proxy. The background has {listed(background.table.names)}."
        )
    matches = matches_of(terms.roles, terms.layout)
    with engine.scope() as keep:
        theirs = profile_like(engine, background.table, terms.settings, terms.roles, keys, matches)
        roles = background.protected.roles.reading(theirs.columns)
        rows = counted_rows(engine, background.table.rows, roles)
        profiles = count_profiles(engine, rows, roles, terms.layout, as_view=True)
        count = "wn" if roles.survey_scale else "n"
        keep.append(
            engine.table(
                "terms/profiles.of_background",
                profiles=profiles,
                words=terms.layout.words,
                count=count,
            )
        )
        keep.append(rows)
        coverage = _coverage(engine, table, terms, keys, theirs)
        return Background(keep[0].name, None, *coverage, rows.name, roles)


def _coverage(
    engine: Engine, table: Table, terms: Terms, keys: Sequence[str], theirs: ColumnProfiler
) -> tuple[int, tuple[str, ...], int]:
    columns = [terms.roles.columns[name] for name in keys]
    binned = {reading.column for reading in terms.readings if reading.cuts}
    exact = {c.field.position: c for c in columns if c.field.name not in binned}
    unmatched, found = None, []
    if exact:
        like = {column.field.name: column for column in exact.values()}
        fields = [column.field for column in exact.values()]
        own = ColumnProfiler(engine, table, terms.settings, fields, roles=terms.roles, like=like)
        places = {at: theirs.columns[c.field.name].field.position for at, c in exact.items()}
        unmatched = engine.table(
            "terms/background.unmatched",
            own=own.read_values,
            theirs=theirs.read_values,
            places=places,
        )
        found = engine.fetch(
            "terms/background.commonest_unmatched", unmatched=unmatched, most=UNMATCHED_SHOWN
        )
    rows = counted_rows(engine, table.rows, terms.roles)
    covered = engine.one(
        "terms/background.covered",
        rows=rows,
        weighting=terms.roles.weighting,
        has_key=" or ".join(map(filled, columns)),
        unmatched=unmatched,
        texts={place: row_text(column) for place, column in exact.items()},
        numbers={place: row_number(column) for place, column in exact.items() if column.format},
    )
    shown = tuple(
        f"{exact[row.place].field.name}="
        + (row.raw.strip() if row.number is None else exact[row.place].show(row.number))
        for row in found
    )
    return covered.n or 0, shown, found[0].unmatched_values if found else 0
