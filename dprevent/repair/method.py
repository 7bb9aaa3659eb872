"""The method seam: a method takes an audit, and gives the cells to change."""

from collections.abc import Callable
from dataclasses import dataclass

from dprevent.discovery.audit import Audit
from dprevent.engines.base import Relation
from dprevent.model.settings import RepairSettings


@dataclass(frozen=True)
class Job:
    audit: Audit
    settings: RepairSettings
    favourable: str  # the text to write for a favourable decision


@dataclass(frozen=True)
class Repair:
    changes: Relation  # step, row_id, place, old, new, reason
    lower_bound: int | None = None


Method = Callable[[Job], Repair]
