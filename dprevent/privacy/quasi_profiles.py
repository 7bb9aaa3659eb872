"""A table's rows folded into profiles: its distinct combinations of quasi-identifiers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from dprevent.columns.markers import check_marker_options
from dprevent.engines.base import Engine, Relation
from dprevent.errors import LimitError, OptionError, flag
from dprevent.model import limits
from dprevent.model.columns import Field
from dprevent.model.layout import WORD_BITS
from dprevent.model.privacy import PrivacySettings, Requirement
from dprevent.privacy.domains import Domain, codes_of, read_domains
from dprevent.privacy.hierarchy import with_hierarchy
from dprevent.privacy.sensitive_counts import SensitiveCounts
from dprevent.tables.source import Table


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
        role_of: dict[Field, str] = {}
        for role in ("quasi", "sensitive", "keep"):
            for field in (table.field(name, flag(role)) for name in getattr(settings, role)):
                if role_of.setdefault(field, role) != role:
                    raise OptionError(
                        f"'{field.name}' is both "
                        + flag(role_of[field])
                        + " and "
                        + flag(role)
                        + ". Give it one role."
                    )
        roles = cls(
            *(
                tuple(field for field in table.fields if role_of.get(field) == role)
                for role in ("quasi", "sensitive", "keep")
            )
        )
        if len(roles.quasi) > limits.QUASI_IDENTIFIERS:
            raise LimitError(f"The limit is {limits.QUASI_IDENTIFIERS} quasi-identifiers.")
        return roles


@dataclass(frozen=True)
class QuasiColumn:
    """How the profiles hold one quasi-identifier: as one bit for each value, or else in order."""

    position: int
    code: str
    value_count: int
    has_numbers: bool
    loss_per_value: float  # of each value in a set after the first
    nodes: tuple[str, ...]  # the columns of its hierarchy's levels, from the lowest
    bits: str | None  # the column that holds its bits
    first_bit: int  # the bit of code 0

    @property
    def mask(self) -> int:
        return (self.first_bit << self.value_count) - self.first_bit


@dataclass(frozen=True)
class QuasiProfiles:
    """A table's profiles, and the names of their columns in sql/privacy/profiles.sql."""

    engine: Engine
    table: Table
    quasi: tuple[Domain, ...]
    sensitive: tuple[Domain, ...]
    strictest: Requirement  # of all that partitions will be held to

    @classmethod
    def of(
        cls, engine: Engine, table: Table, settings: PrivacySettings, requirement: Requirement
    ) -> "QuasiProfiles":
        roles = ColumnRoles.of(table, settings)
        domains = read_domains(engine, table, settings, roles.quasi, sensitive=roles.sensitive)
        for name, path in settings.hierarchy.items():
            if (field := table.field(name, flag("hierarchy"))) not in roles.quasi:
                raise OptionError(
                    flag("hierarchy") + f": '{field.name}' is not a quasi-identifier."
                )
            domains[field.name] = with_hierarchy(engine, domains[field.name], path)
        quasi, sensitive = (
            tuple(domains[field.name] for field in fields)
            for fields in (roles.quasi, roles.sensitive)
        )
        return cls(engine, table, quasi, sensitive, requirement)

    @property
    def counted(self) -> tuple[Domain, ...]:
        """The sensitive columns, if l or t is asked of them."""
        return self.sensitive if self.strictest.on_sensitive else ()

    @cached_property
    def combinations(self) -> Relation:
        """The rows that have each combination of quasi-identifiers and sensitive values."""
        return self.engine.table(
            "privacy/profiles.combinations", rows=self.table.rows, domains=self.quasi + self.counted
        )

    @cached_property
    def sensitive_counts(self) -> list[SensitiveCounts]:
        return [SensitiveCounts.of(self.engine, domain, self.strictest) for domain in self.counted]

    @cached_property
    def columns(self) -> Mapping[int, QuasiColumn]:
        """By position. A column's bits go into the first BIGINT that has room for them."""
        used, columns = [0] * len(self.quasi), {}
        for domain in self.quasi:
            place, size, bits, first_bit = domain.position, domain.value_count, None, 0
            if domain.as_bits:
                free = next(n for n, taken in enumerate(used) if taken + size <= WORD_BITS)
                bits, first_bit = f"value_bits_{free}", 1 << used[free]
                used[free] += size
            nodes = tuple(f"node_{place}_level_{n + 1}" for n in range(domain.levels))
            columns[place] = QuasiColumn(
                place,
                domain.code,
                size,
                domain.numbers > 0,
                1 / domain.gaps,
                nodes,
                bits,
                first_bit,
            )
        return columns

    @property
    def counts(self) -> list[str]:
        """The columns that add up over a class."""
        return ["row_count", *(name for counts in self.sensitive_counts for name in counts.names)]

    @property
    def bit_columns(self) -> list[str]:
        return sorted({column.bits for column in self.columns.values() if column.bits})

    @property
    def bounds(self) -> list[str]:
        """The columns whose lowest and highest values bound a class."""
        ordered = (column for column in self.columns.values() if not column.bits)
        return [name for c in ordered for name in (f"scaled_{c.position}", *c.nodes)]

    @cached_property
    def relation(self) -> Relation:
        fewest_first = sorted(self.quasi, key=lambda d: (not d.as_bits, d.value_count))
        return self.engine.table(
            "privacy/profiles.profiles",
            combinations=self.combinations,
            codes=codes_of(fewest_first),
            sensitive=self.sensitive_counts,
            columns=list(self.columns.values()),
            bit_columns=self.bit_columns,
            ordered_domains=[domain for domain in self.quasi if not domain.as_bits],
        )
