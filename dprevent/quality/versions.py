"""Line up a later version of a table, made by any tool, with the earlier one."""

from dataclasses import dataclass, replace

from dprevent.columns.expressions import text
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Relation
from dprevent.errors import TableError, flag
from dprevent.findings.audit import Audit
from dprevent.model.columns import Field
from dprevent.model.settings import Settings
from dprevent.model.terms import Roles
from dprevent.quality.frequent import FrequentRules
from dprevent.tables.source import Table
from dprevent.terms.decision import WeightOption, weighted
from dprevent.terms.groups import count_by_group_bits
from dprevent.terms.rebind import rebind
from dprevent.text import fold, listed


@dataclass(frozen=True)
class Version:
    table: Table  # in the earlier table's columns
    roles: Roles
    frequent_roles: Roles
    differences: Relation | None  # the rows that differ, where rows can be paired
    changed: int
    cells: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Pairing:
    """The rows of both versions, and where their keys are, if rows go by key."""

    earlier: Relation
    later: Relation
    earlier_key: int | None = None
    later_key: int | None = None


@dataclass(frozen=True)
class _CellPair:
    """One column in both versions: its positions, and SQL for its texts."""

    earlier: int
    later: int
    earlier_text: str
    later_text: str
    same_type: bool

    @classmethod
    def of(cls, old: Field, new: Field) -> "_CellPair":
        return cls(
            old.position,
            new.position,
            f"cast(earlier.c{old.position} as varchar)",
            f"cast(later.c{new.position} as varchar)",
            old.sql_type == new.sql_type and old.storage != "other",
        )


def weights_in(table: Table, settings: Settings) -> Settings:
    """A repair may have added the weights, which the earlier table then lacks."""
    name = settings.weight or settings.survey_weight
    if name is None or fold(name) in map(fold, table.names):
        return settings
    return replace(settings, weight=None, survey_weight=None)


def align(earlier: Audit, frequent: FrequentRules, after: Table, settings: Settings) -> Version:
    engine, before, terms = earlier.engine, earlier.table, earlier.terms
    if not after.records:
        raise TableError(f"{after.label} has no rows.")
    by_name = {fold(field.name): field for field in after.fields}
    found = [by_name.get(fold(field.name)) for field in before.fields]
    pairs = [(old, new) for old, new in zip(before.fields, found, strict=True) if new]
    missing = [old for old, new in zip(before.fields, found, strict=True) if not new]
    after.field(terms.roles.decision.field.name, after.label)

    paired = before.records == after.records and (before.ordered or bool(settings.key))
    pairing = _Pairing(before.rows, after.rows)
    if key := settings.key:
        keys = (table.field(key, flag("key")).position for table in (before, after))
        pairing = _Pairing(before.rows, after.rows, *keys)
        matched = engine.one("quality/versions.paired_count", pairing=pairing)
        paired = paired and matched.n == matched.keys == before.records
    differences = None
    if paired:
        cell_pairs = [_CellPair.of(old, new) for old, new in pairs]
        differences = engine.table(
            "quality/versions.differences", pairing=pairing, pairs=cell_pairs
        )
    if differences and not key:
        scrambled = engine.one("quality/versions.difference_total", differences=differences).several
        paired = 2 * scrambled <= before.records  # or else the rows are in another order
    needed = {
        match.column
        for match in terms.roles.protected + terms.roles.reference + terms.roles.exclude
    }
    borrowed = [
        field for field in missing if field.name in needed or field.name == terms.roles.weight
    ]
    if borrowed and not paired:
        raise TableError(
            f"{after.label} lacks {listed(field.name for field in borrowed)}, and its rows cannot be "
            f"paired with those of {before.label} to supply that. Name a unique column with "
            + flag("key")
            + "."
        )

    option: WeightOption = "weight" if settings.weight else "survey_weight"
    added = settings.weight or settings.survey_weight if not terms.roles.weight else None
    extra = [after.field(added, flag(option))] if added else []
    sources = [*zip(before.fields, found, strict=True), *((field, field) for field in extra)]
    rows = engine.view(
        "quality/versions.aligned",
        pairing=pairing,
        columns=sources,
        borrowed=[field.position for field in borrowed],
    )
    fields = tuple(
        replace(new or old, name=old.name, position=n) for n, (old, new) in enumerate(sources)
    )
    table = replace(after, fields=fields, rows=rows)
    both = terms.roles.reading(frequent.roles.columns)
    roles = rebind(engine, table, terms.settings, both, terms.layout, frequent.layout)
    frequent_roles = replace(frequent.roles, columns=roles.columns)
    if extra:
        roles = _with_weights(earlier, table, roles, fields[-1], option)
    if not any(count.c for count in count_by_group_bits(engine, table, roles)):
        raise TableError(
            f"No counted row of {after.label} meets {listed(m.label for m in roles.adverse)}."
        )

    notes = [f"{after.label} lacks {listed(field.name for field in missing)}."] if missing else []
    cells = len(missing) * before.records
    if paired and differences:
        cells += engine.one("quality/versions.difference_total", differences=differences).cells
        return Version(
            table, roles, frequent_roles, differences, differences.rows, cells, tuple(notes)
        )
    sides = [
        (before.rows, [text(old) for old, _ in pairs]),
        (after.rows, [text(new) for _, new in pairs]),
    ]
    bags = engine.one("quality/versions.unpaired_rows", sides=sides)
    notes.append(
        f"The rows cannot be paired: {bags.dropped:,} are gone, and {bags.added:,} are new."
    )
    cells += bags.dropped * len(pairs)
    return Version(
        table, roles, frequent_roles, None, bags.dropped + bags.added, cells, tuple(notes)
    )


def _with_weights(
    earlier: Audit, table: Table, roles: Roles, field: Field, option: WeightOption
) -> Roles:
    profiler = ColumnProfiler(
        earlier.engine, table, earlier.terms.settings, [field], compared=[field.name]
    )
    return weighted(earlier.engine, table, roles.reading(profiler.columns), field.name, option)
