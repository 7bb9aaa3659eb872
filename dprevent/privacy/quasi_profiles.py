"""A table's rows folded into profiles: its distinct combinations of quasi-identifiers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from dprevent.columns.markers import check_marker_options
from dprevent.engines.base import Engine, Relation
from dprevent.errors import LimitError, OptionError, flag
from dprevent.model import limits
from dprevent.model.columns import Field
from dprevent.model.layout import WORD_BITS
from dprevent.model.privacy import PrivacySettings, Requirement
from dprevent.privacy.domains import Domain, read_domains
from dprevent.privacy.hierarchy import with_hierarchy
from dprevent.tables.source import Table

LANES = 24  # the most counts that a profile carries for one sensitive column


@dataclass(frozen=True)
class ColumnRoles:
    """The columns of each role, in the table's order."""

    quasi: tuple[Field, ...]
    sensitive: tuple[Field, ...]
    keep: tuple[Field, ...]

    @property
    def fields(self) -> list[Field]:
        return sorted(self.quasi + self.sensitive + self.keep, key=lambda field: field.position)

    @classmethod
    def of(cls, table: Table, settings: PrivacySettings) -> "ColumnRoles":
        check_marker_options(settings, table.names)
        roles: dict[Field, str] = {}
        for role in ("quasi", "sensitive", "keep"):
            for field in (table.field(name, flag(role)) for name in getattr(settings, role)):
                if roles.setdefault(field, role) != role:
                    raise OptionError(
                        f"'{field.name}' is both --{roles[field]} and --{role}. Give it one role."
                    )
        cast = cls(
            *(
                tuple(field for field in table.fields if roles.get(field) == role)
                for role in ("quasi", "sensitive", "keep")
            )
        )
        if len(cast.quasi) > limits.QUASI_IDENTIFIERS:
            raise LimitError(f"The limit is {limits.QUASI_IDENTIFIERS} quasi-identifiers.")
        return cast


@dataclass(frozen=True)
class SensitiveCounts:
    """The counts of one sensitive column that guide the cuts: one per value, where they are few."""

    domain: Domain
    ranged: bool  # whether they follow the order of its numbers
    totals: Sequence[int]  # of the whole table. An empty cell is counted in the first

    @property
    def merged(self) -> bool:
        return self.domain.values > LANES

    @property
    def names(self) -> list[str]:
        return [f"s{self.domain.at}_{lane}" for lane in range(len(self.totals))]


@dataclass(frozen=True)
class QuasiProfiles:
    engine: Engine
    table: Table
    quasi: tuple[Domain, ...]
    sensitive: tuple[Domain, ...]
    strictest: Requirement  # of all that partitions will be held to

    @classmethod
    def take(
        cls, engine: Engine, table: Table, settings: PrivacySettings, requirement: Requirement
    ) -> "QuasiProfiles":
        cast = ColumnRoles.of(table, settings)
        domains = read_domains(engine, table, settings, cast.quasi, sensitive=cast.sensitive)
        for name, path in settings.hierarchy.items():
            if (field := table.field(name, flag("hierarchy"))) not in cast.quasi:
                raise OptionError(
                    flag("hierarchy") + f": '{field.name}' is not a quasi-identifier."
                )
            domains[field.name] = with_hierarchy(engine, domains[field.name], path)
        quasi, sensitive = (
            tuple(domains[field.name] for field in fields)
            for fields in (cast.quasi, cast.sensitive)
        )
        return cls(engine, table, quasi, sensitive, requirement)

    @property
    def guided(self) -> bool:
        return self.strictest.on_sensitive

    @cached_property
    def combinations(self) -> Relation:
        """The rows that have each combination of quasi-identifiers and sensitive values."""
        domains = self.quasi + self.sensitive * self.guided
        return self.engine.table("privacy/combinations", rows=self.table.rows, domains=domains)

    @cached_property
    def lanes(self) -> list[SensitiveCounts]:
        lanes = []
        for domain in self.sensitive * self.guided:
            ranged = bool(domain.numbers and self.strictest.t)
            totals = self.engine.numbers(
                "privacy/lane_totals", domain=domain, ranged=ranged, most=LANES
            )
            lanes.append(SensitiveCounts(domain, ranged, [n for (n,) in totals]))
        return lanes

    @cached_property
    def bits(self) -> Mapping[int, tuple[int, int]]:
        """For each column that is held as bits: its word, and its first bit there."""
        used: list[int] = []
        placed = {}
        for domain in (domain for domain in self.quasi if domain.as_bits):
            fits = (n for n, taken in enumerate(used) if taken + domain.values <= WORD_BITS)
            if (word := next(fits, len(used))) == len(used):
                used.append(0)
            placed[domain.at] = word, used[word]
            used[word] += domain.values
        return placed

    @property
    def words(self) -> list[str]:
        return sorted({f"w{word}" for word, _ in self.bits.values()})

    @property
    def spots(self) -> list[str]:
        """The columns of a profile whose lowest and highest values bound a class."""
        return [
            name
            for domain in self.quasi
            if not domain.as_bits
            for name in (f"x{domain.at}", *(f"x{domain.at}_{n + 1}" for n in range(domain.levels)))
        ]

    @property
    def counts(self) -> list[str]:
        return ["n", *(name for lanes in self.lanes for name in lanes.names)]

    @cached_property
    def profiles(self) -> Relation:
        return self.engine.table("privacy/profiles", census=self, most=LANES)
