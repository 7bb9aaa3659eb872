"""The seam of the three methods: each parts the rows, and then says what every column shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dprevent.model.columns import Field
from dprevent.model.privacy import Protection
from dprevent.privacy.anonymous_table import Plan
from dprevent.privacy.domains import Domain
from dprevent.privacy.partition import Partition
from dprevent.privacy.quasi_profiles import QuasiProfiles


@dataclass(frozen=True)
class Job:
    """What a method is asked to publish."""

    profiles: QuasiProfiles
    protection: Protection
    fields: Sequence[Field]  # those that go out, in order
    groups: Sequence[Sequence[Field]] = ()  # for slicing; the sensitive columns are in the last

    @property
    def quasi(self) -> list[Domain]:
        return [domain for domain in self.profiles.quasi if domain.position in self._places]

    @property
    def sensitive(self) -> list[Domain]:
        return [domain for domain in self.profiles.sensitive if domain.position in self._places]

    @property
    def _places(self) -> set[int]:
        return {field.position for field in self.fields}


class Method(Protocol):
    def part(self, job: Job, within: Partition | None, least_part: int) -> list[Partition]:
        """The classes, and then any finer parts of them, which have `least_part` rows or more."""

    def plan(self, job: Job, parts: Sequence[Partition]) -> Plan: ...
