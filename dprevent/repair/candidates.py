"""The rows that a method may change, queued as units, and the way back from units to cells."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Relation
from dprevent.errors import OptionError
from dprevent.findings.audit import Audit
from dprevent.model.columns import Field
from dprevent.model.layout import Layout
from dprevent.model.terms import Roles, Terms
from dprevent.repair.impact import impact_counts
from dprevent.repair.method import Job
from dprevent.repair.odds import item_odds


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
    frequent: Layout | None  # the layout of FR, where impact is counted on it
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
            rank = audit.table.field(job.settings.rank_by, "--rank-by")
            with engine.scope():
                survey = ColumnProfiler(
                    engine, audit.table, audit.terms.settings, [rank], compared=[rank.name]
                )
            if not survey.columns[rank.name].format:
                raise OptionError(f"--rank-by: column '{rank.name}' holds no numbers or dates.")
            roles = roles.reading(survey.columns)
        rows = counted_rows(engine, audit.table.rows, roles)
        return cls(
            audit, roles, grants_only, rank, job.frequent.layout if with_frequent else None, rows
        )

    @property
    def terms(self) -> Terms:
        return self.audit.terms

    @property
    def words(self) -> list[str]:
        return [*(f"w{word}" for word in self.terms.layout.words), "group_bits"]

    @property
    def key(self) -> list[str]:
        frequent = [f"f{word}" for word in self.frequent.words] if self.frequent else []
        return [*self.words, *frequent, "adverse", *["rank_value"] * bool(self.rank)]

    def queue(self, *, weights: Relation | None, grain: int | None) -> Relation:
        """The units in order. Impact is the total weight of the contexts that a unit lies in.

        With a `grain`, borderline rows lead, and odds that lie within it are left to impact.
        """
        engine = self.audit.engine
        layout, prefix = (self.frequent, "f") if self.frequent else (self.terms.layout, "w")
        with engine.scope() as keep:
            units = engine.table("repair/units", rows=self.rows, pool=self)
            impacts = impact_counts(engine, units, prefix, layout, weights) if weights else None
            keep.append(
                engine.table(
                    "repair/queue",
                    units=units,
                    pool=self,
                    odds=item_odds(self.audit) if grain else None,
                    grain=grain,
                    impacts=impacts,
                    layout=layout,
                    prefix=prefix,
                )
            )
            return keep[0]

    def chosen(self, units: Relation, picks: Relation, fields: Sequence[Field] = ()) -> Relation:
        table, key = self.audit.table, self.terms.settings.key
        return self.audit.engine.view(
            "repair/chosen",
            rows=self.rows,
            table=table,
            pool=self,
            units=units,
            picks=picks,
            key=table.field(key, "--key") if key else None,
            fields=fields,
        )

    def changes(
        self, units: Relation, picks: Sequence[Relation], reasons: Sequence[Reason]
    ) -> Relation:
        """The change table. A pick's rule_id is its place in `reasons`."""
        engine = self.audit.engine
        if not picks or not reasons:
            return engine.table("repair/no_changes", rows=self.rows)
        types = ("integer", "integer", "varchar", "integer", "varchar", "integer", "bigint")
        edits = engine.load(
            dict(
                zip(
                    ("rule_id", "step", "reason", "place", "new", "word", "held"),
                    types,
                    strict=True,
                )
            ),
            [
                (
                    n,
                    reason.step,
                    reason.text,
                    edit.field.position,
                    edit.new,
                    self.words.index(edit.word),
                    edit.held,
                )
                for n, reason in enumerate(reasons)
                for edit in reason.edits
            ],
        )
        places = sorted({edit.field.position for reason in reasons for edit in reason.edits})
        fields = [self.audit.table.fields[place] for place in places]
        chosen = self.chosen(units, engine.view("engines/together", relations=picks), fields)
        return engine.table(
            "repair/changes", chosen=chosen, edits=edits, fields=fields, words=self.words
        )

    def decide(self, value: str) -> Edit:
        return Edit(self.roles.decision.field, value)
