"""The method seam: a method takes an audit, and gives the cells to change or a reshaped table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from dprevent.causes.assess import Assessment
from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit
from dprevent.model.settings import RepairSettings
from dprevent.model.terms import Terms
from dprevent.quality.frequent import FrequentRules, frequent_rules
from dprevent.repair.values import adverse_value, favourable_value
from dprevent.results.repairs import Choice
from dprevent.tables.source import Edits, Table
from dprevent.terms.decision import Decision


@dataclass(frozen=True)
class Job:
    audit: Audit
    settings: RepairSettings
    decision: Decision
    assessed: Assessment | None = None  # the audit's whole verdict, for a method that needs it

    @cached_property
    def frequent(self) -> FrequentRules:
        return frequent_rules(self.audit)

    @property
    def favourable(self) -> str:
        return favourable_value(self.decision, self.settings.change_to)

    @property
    def adverse(self) -> str:
        return adverse_value(self.decision)


@dataclass(frozen=True)
class Repair:
    changes: Relation  # step, row_id, place, old, new, reason
    lower_bound: int | None = None
    unfinished: str | None = None  # why the method stopped early
    applied: tuple[Edits, Assessment] | None = None  # if it has made and audited them already
    granted: Mapping[str, int] = field(default_factory=dict)  # by purpose
    choice: Choice | None = None


@dataclass(frozen=True)
class Reshaped:
    table: Table  # to write
    audited: Table  # the same rows in the source's columns
    terms: Terms  # to audit them on
    changed: int  # rows dropped or added
    cells: int  # cells lost
    note: str


@dataclass(frozen=True)
class Method:
    run: Callable[[Job], Repair | Reshaped]
    needs_groups: bool = True  # whether it must see the protected columns
    grants: bool = False  # whether it writes the favourable value
    reshapes: bool = False
    options: tuple[str, ...] = ()  # those of --rank-by and --passes that it takes
