"""The published table: each column as it is or as its class's label, and shuffled in groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dprevent.engines.base import Engine, Relation
from dprevent.model.columns import Field
from dprevent.privacy.domains import Domain
from dprevent.privacy.partition import Partition
from dprevent.privacy.quasi_profiles import QuasiProfiles
from dprevent.tables.source import Table
from dprevent.text import fold

LONGEST_SET = 100  # a set of more values than this is published as `*`


@dataclass(frozen=True)
class Labels:
    """What some columns read, class by class."""

    members: Relation
    rows: Relation  # labels.sql
    losses: dict[str, float]
    suppressed: int

    @classmethod
    def of(cls, census: QuasiProfiles, classes: Partition, domains: Sequence[Domain]) -> "Labels":
        rows = census.engine.table(
            "privacy/labels",
            census=census,
            members=classes.members,
            domains=domains,
            longest=LONGEST_SET,
        )
        ((*losses, suppressed),) = census.engine.numbers(
            "privacy/loss", labels=rows, domains=domains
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
    classes: Partition  # which are buckets, where there are several groups
    key: Sequence[
        Shown
    ]  # the columns that, with a row's bucket, tell the rows that must meet l and t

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
        return tuple(
            tuple(self.field(column).name for column in self.plan.columns if column.group == group)
            for group in self.plan.groups * self.plan.shuffled
        )


def lay_out(
    census: QuasiProfiles, source: Table, plan: Plan, keys: Relation, carrier: Field | None = None
) -> AnonymousTable:
    """`keys` has the `shuffle` key. A row's id follows `carrier`, on which nothing else depends."""
    engine, names = census.engine, [column.source.name for column in plan.columns]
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
    shared = {"plan": plan, "labels": labels}
    placed = engine.table("privacy/placed", census=census, rows=source.rows, **shared)
    rows = engine.view("privacy/published", placed=placed, **shared)
    if plan.shuffled:
        name = _free("bucket", names)
        fields.append(Field(name, len(fields), "integer", "BIGINT", name))
        rows = engine.table("privacy/shuffled", rows=rows, plan=plan, keys=keys, carrier=carrier)
        engine.drop(placed)
    table = replace(source, fields=tuple(fields), rows=rows, notes=())
    return AnonymousTable(plan, table)


def in_secret_order(engine: Engine, sheet: AnonymousTable, keys: Relation) -> Table:
    """An order that depends on the published cells and the key, and on nothing else."""
    constant = [sheet.field(column) for column in sheet.plan.key if not sheet.plan.shuffled]
    rows = engine.view("privacy/ordered", table=sheet.table, constant=constant, keys=keys)
    return replace(sheet.table, rows=rows, ordered=True)


def _free(name: str, taken: Sequence[str]) -> str:
    names = (f"{name}_{n}" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(name for name in names if fold(name) not in map(fold, taken))
