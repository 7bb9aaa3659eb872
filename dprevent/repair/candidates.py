"""The rows that a method may change, queued as units, and the way back from units to cells."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from dprevent.columns.expressions import filled, row_number, text
from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Relation
from dprevent.errors import OptionError, flag
from dprevent.findings.audit import Audit
from dprevent.model.columns import Field
from dprevent.model.layout import Layout
from dprevent.model.terms import Roles, Terms
from dprevent.repair.impact import impact_counts
from dprevent.repair.method import Job
from dprevent.repair.odds import item_odds
from dprevent.terms.profiles import Encoding, encode

_EDIT_COLUMNS = {
    "rule_id": "integer",
    "step": "integer",
    "reason": "varchar",
    "place": "integer",
    "new": "varchar",
    "word": "integer",
    "held": "bigint",
}


@dataclass(frozen=True)
class UnitColumns:
    """SQL for which unit a row is in. A unit is some rows that nothing can tell apart."""

    encoding: Encoding
    frequent_encoding: Encoding | None
    rank: str | None
    key: list[str]  # the names of all these columns


@dataclass(frozen=True)
class Edit:
    """A value to write in a chosen row, unless its column `word` has the bit `held` already."""

    field: Field
    new: str
    word: str = "group_bits"
    held: int = 0
    # The field's bits in each word, and those of them that the new value has:
    clears: Mapping[str, int] = dataclasses.field(default_factory=dict)
    sets: Mapping[str, int] = dataclasses.field(default_factory=dict)


@dataclass(frozen=True)
class Reason:
    """Why some rows were picked, and what is written in them."""

    step: int
    text: str
    edits: Sequence[Edit]


@dataclass(frozen=True)
class Candidates:
    audit: Audit
    roles: Roles
    grants_only: bool  # whether it holds only the adverse rows of protected groups
    rank: Field | None
    frequent: Layout | None  # that of the frequent rules, where impact is counted on it
    rows: Relation

    @classmethod
    def of(
        cls, job: Job, *, grants_only: bool = False, with_frequent: bool = False
    ) -> "Candidates":
        audit, rank = job.audit, None
        engine, roles = audit.engine, audit.terms.roles
        if with_frequent:
            roles = roles.reading(job.frequent.roles.columns)
        if job.settings.rank_by:
            rank = audit.table.field(job.settings.rank_by, flag("rank_by"))
            with engine.scope():
                profiler = ColumnProfiler(
                    engine, audit.table, audit.terms.settings, [rank], compared=[rank.name]
                )
            if not profiler.columns[rank.name].format:
                raise OptionError(
                    flag("rank_by") + f": column '{rank.name}' holds no numbers or dates."
                )
            roles = roles.reading(profiler.columns)
        rows = counted_rows(engine, audit.table.rows, roles)
        return cls(
            audit, roles, grants_only, rank, job.frequent.layout if with_frequent else None, rows
        )

    @property
    def terms(self) -> Terms:
        return self.audit.terms

    @property
    def bit_columns(self) -> list[str]:
        return [*self.terms.layout.columns_named("item_bits"), "group_bits"]

    @cached_property
    def unit(self) -> UnitColumns:
        columns, key = self.roles.columns, list(self.bit_columns)
        frequent = rank = None
        if self.frequent:
            frequent = encode(self.frequent, columns)
            key += self.frequent.columns_named("frequent_bits")
        key.append("adverse")
        if self.rank:
            ranked = columns[self.rank.name]
            rank = f"case when {filled(ranked)} then {row_number(ranked)} end"
            key.append("rank_value")
        return UnitColumns(encode(self.terms.layout, columns), frequent, rank, key)

    @property
    def identifying_texts(self) -> list[str]:
        """SQL for what a row's hash is taken of: its key, or else all its cells."""
        table, key = self.audit.table, self.terms.settings.key
        return list(map(text, [table.field(key, flag("key"))] if key else table.fields))

    def units(self) -> Relation:
        return self.audit.engine.table(
            "repair/units.folded",
            rows=self.rows,
            unit=self.unit,
            only_adverse=self.grants_only,
            any_of=self.roles.protected_bits if self.grants_only else None,
        )

    def queue(self, *, weights: Relation | None, grain: int | None) -> Relation:
        """The units in order. Impact is the total weight of the contexts that a unit lies in.

        With a `grain`, borderline rows lead, and odds that lie within it are left to impact.
        """
        engine = self.audit.engine
        layout = self.frequent or self.terms.layout
        name = "frequent_bits" if self.frequent else "item_bits"
        with engine.scope() as keep:
            units = self.units()
            keep.append(
                engine.table(
                    "repair/units.queue",
                    units=units,
                    unit=self.unit,
                    odds=item_odds(self.audit) if grain else None,
                    grain=grain,
                    impacts=impact_counts(engine, units, name, layout, weights)
                    if weights
                    else None,
                    words=layout.words,
                    name=name,
                )
            )
            return keep[0]

    def chosen(self, units: Relation, picks: Relation, fields: Sequence[Field] = ()) -> Relation:
        table = self.audit.table
        return self.audit.engine.view(
            "repair/changes.chosen",
            rows=self.rows,
            positions=[field.position for field in table.fields],
            unit=self.unit,
            only_adverse=self.grants_only,
            units=units,
            picks=picks,
            hashed=self.identifying_texts,
            edited={field.position: text(field) for field in fields},
        )

    def changes(
        self, units: Relation, picks: Sequence[Relation], reasons: Sequence[Reason]
    ) -> Relation:
        """The change table. A pick's rule_id is its place in `reasons`."""
        engine = self.audit.engine
        if not picks or not reasons:
            return engine.table("repair/changes.none", rows=self.rows)
        edits = engine.load(
            _EDIT_COLUMNS,
            [
                (
                    n,
                    reason.step,
                    reason.text,
                    edit.field.position,
                    edit.new,
                    self.bit_columns.index(edit.word),
                    edit.held,
                )
                for n, reason in enumerate(reasons)
                for edit in reason.edits
            ],
        )
        places = sorted({edit.field.position for reason in reasons for edit in reason.edits})
        fields = [self.audit.table.fields[place] for place in places]
        chosen = self.chosen(units, engine.union(picks), fields)
        return engine.table(
            "repair/changes.written",
            chosen=chosen,
            new_values=edits,
            positions=places,
            bit_columns=self.bit_columns,
        )

    def decide(self, value: str) -> Edit:
        return Edit(self.roles.decision.field, value)
