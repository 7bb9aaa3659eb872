"""The published table: each column as it is or as its class's label, and shuffled in groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.columns import expressions
from dprevent.engines.base import Engine, Relation
from dprevent.model.columns import Field
from dprevent.privacy.domains import Domain, codes_of
from dprevent.privacy.partition import Partition
from dprevent.privacy.quasi_profiles import QuasiProfiles
from dprevent.tables.source import Table
from dprevent.text import fold

LONGEST_SET = 100  # a set of more values than this is published as `*`


@dataclass(frozen=True)
class Labels:
    """The range, set or node that each class shows in some columns."""

    members: Relation
    rows: Relation  # labels.sql
    losses: dict[str, float]
    suppressed: int

    @classmethod
    def of(cls, profiles: QuasiProfiles, classes: Partition, domains: Sequence[Domain]) -> "Labels":
        rows = profiles.engine.table(
            "privacy/labels.labels",
            profiles=profiles.relation,
            members=classes.members,
            domains=domains,
            longest={
                d.position: LONGEST_SET if d.numbers else min(d.gaps, LONGEST_SET) for d in domains
            },
        )
        ((*losses, suppressed),) = profiles.engine.numbers(
            "privacy/labels.loss", labels=rows, domains=domains
        )
        named = {domain.name: float(loss) for domain, loss in zip(domains, losses, strict=True)}
        return cls(classes.members, rows, named, suppressed)


@dataclass(frozen=True)
class Shown:
    """A column of the published table."""

    source: Field
    labels: Labels | None = None
    group: int = 0  # the columns of a group stay together when rows are shuffled


@dataclass(frozen=True)
class Plan:
    """What a method decides."""

    columns: Sequence[Shown]
    classes: Partition  # with several groups of columns, these are the buckets
    key: Sequence[Shown]  # with the bucket, these tell which rows must meet l and t together

    @property
    def groups(self) -> list[int]:
        return sorted({column.group for column in self.columns})

    @property
    def shuffled(self) -> bool:
        return any(self.groups)


@dataclass(frozen=True)
class AnonymousTable:
    plan: Plan
    table: Table  # in no order yet. Its rows also have `class`, and the source's row_id

    @property
    def bucket(self) -> Field | None:
        return self.table.fields[-1] if self.plan.shuffled else None

    def field(self, column: Shown) -> Field:
        return self.table.fields[self.plan.columns.index(column)]

    @property
    def column_groups(self) -> tuple[tuple[str, ...], ...]:
        if not self.plan.shuffled:
            return ()
        return tuple(
            tuple(self.field(column).name for column in self.plan.columns if column.group == group)
            for group in self.plan.groups
        )


@dataclass(frozen=True)
class ShuffledGroup:
    """Columns that are shuffled together, in SQL."""

    number: int
    columns: list[str]
    texts: list[str]  # the cells on which their order depends


def lay_out(
    profiles: QuasiProfiles, source: Table, plan: Plan, keys: Relation, carrier: Field | None = None
) -> AnonymousTable:
    """`keys` has the `shuffle` key. A row's id follows `carrier`, on which nothing else depends."""
    engine, names = profiles.engine, [column.source.name for column in plan.columns]
    fields: list[Field] = []
    for column in plan.columns:
        field = replace(column.source, position=len(fields))
        if column.labels:
            field = replace(field, storage="text", sql_type="VARCHAR")
        if field.name in names[: len(fields)]:
            name = _free(field.name, names)
            field = replace(field, name=name, stored_name=name)
        fields.append(field)
    labels = list({id(c.labels): c.labels for c in plan.columns if c.labels}.values())
    placed = engine.table(
        "privacy/anonymous_table.placed",
        rows=source.rows,
        profiles=profiles.relation,
        quasi=profiles.quasi,
        quasi_codes=codes_of(profiles.quasi),
        members=plan.classes.members,
        labelled=[one.members for one in labels],
        exact=[column.source.position for column in plan.columns if not column.labels],
    )
    rows = engine.view(
        "privacy/anonymous_table.published",
        placed=placed,
        labels=[one.rows for one in labels],
        columns=[
            (c.source.position, labels.index(c.labels) if c.labels else None) for c in plan.columns
        ],
    )
    if plan.shuffled:
        name = _free("bucket", names)
        fields.append(Field(name, len(fields), "integer", "BIGINT", name))
        rows = _shuffled(engine, rows, plan, keys, carrier)
        engine.drop(placed)
    table = replace(source, fields=tuple(fields), rows=rows, notes=())
    return AnonymousTable(plan, table)


def _shuffled(
    engine: Engine, rows: Relation, plan: Plan, keys: Relation, carrier: Field | None
) -> Relation:
    groups = {number: ShuffledGroup(number, [], []) for number in plan.groups}
    for place, column in enumerate(plan.columns):
        groups[column.group].columns.append(f"c{place}")
        if column.source != carrier:
            groups[column.group].texts.append(f"cast(c{place} as varchar)")
    return engine.table(
        "privacy/anonymous_table.shuffled",
        rows=rows,
        members=plan.classes.members,
        groups=list(groups.values()),
        lead=next((c.group for c in plan.columns if c.source == carrier), plan.groups[0]),
        column_count=len(plan.columns),
        keys=keys,
    )


def in_secret_order(engine: Engine, anonymous: AnonymousTable, keys: Relation) -> Table:
    """An order that depends on the published cells and the key, and on nothing else."""
    plan, table = anonymous.plan, anonymous.table
    constant = [] if plan.shuffled else [anonymous.field(column) for column in plan.key]
    rows = engine.view(
        "privacy/anonymous_table.ordered",
        rows=table.rows,
        fields=table.fields,
        texts=[expressions.text(field) for field in table.fields if field not in constant],
        keys=keys,
    )
    return replace(table, rows=rows, ordered=True)


def _free(name: str, taken: Sequence[str]) -> str:
    names = (f"{name}_{n}" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(name for name in names if fold(name) not in map(fold, taken))
