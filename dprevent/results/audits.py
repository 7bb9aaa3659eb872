"""What the calls return. Each attribute is also a key of the JSON output."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar

from dprevent import __version__
from dprevent.model.terms import LEAST_ROWS, Reading


class Record:
    """Lets a result be read by key too, just as its JSON is."""

    def __getitem__(self, key: str) -> Any:
        try:
            return getattr(self, key)
        except AttributeError:
            raise KeyError(key) from None


class Result(Record):
    schema: ClassVar[str]
    version: ClassVar[str] = __version__
    derived: ClassVar[tuple[str, ...]] = ("exit_code",)

    @property
    def exit_code(self) -> int:
        return 0

    def __str__(self) -> str:
        return str(import_module("dprevent.report.terminal").render(self))

    def _repr_html_(self) -> str:
        return str(import_module("dprevent.report.html").fragment(self))

    def to_dict(self) -> dict[str, Any]:
        """The JSON object."""
        return {"schema": self.schema, "version": self.version, **_plain(self)}


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.compare]
        return {n: _plain(getattr(value, n)) for n in (*getattr(value, "derived", ()), *names)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


@dataclass(frozen=True)
class Finding(Record):
    kind: str
    group: str
    context: str
    proxy: str
    value: float | None  # the measure, or its lower bound; None where it is unbounded
    group_rows: int
    group_adverse: int
    context_rows: int
    context_adverse: int
    significant: bool
    low: float | None  # the 95% confidence interval of a direct finding's value
    high: float | None
    proxy_rows: int | None  # the rows of the context that have the proxy
    proxy_adverse: int | None
    control_rate: float | None
    affected: float  # adverse decisions beyond those at the rate that the group is compared with
    explained_by: str | None
    covers: int  # the findings that it accounts for, itself included


@dataclass(frozen=True)
class GroupSummary(Record):
    group: str
    rows: int | None  # with a background, those that its share implies
    adverse: int | None
    adverse_rate: float | None
    selection_ratio: float | None
    value: float | None  # the measure over the whole table
    low: float | None
    high: float | None
    support: int
    direct: int
    indirect: int
    named: bool
    inconclusive: str | None  # why finding nothing would prove nothing


@dataclass(frozen=True)
class Proxy(Record):
    """A column that stands in for a group."""

    group: str
    column: str
    strength: float  # Cramér's V
    item: str  # the value that says most
    share_of_group: float  # of the group, how many have that value
    share_of_item: float  # of those who have it, how many are in the group


@dataclass(frozen=True)
class Coverage(Record):
    """How well a background fits the table."""

    rows_covered: int
    unmatched: tuple[str, ...]
    unmatched_count: int


@dataclass(frozen=True)
class AuditResult(Result):
    schema = "dprevent.audit/1"
    derived = ("verdict", "exit_code")

    source: str
    rows: int
    adverse: int
    direct: int
    indirect: int
    not_significant: int  # rules past alpha that are not counted, since chance could explain them
    explained: int
    groups: tuple[GroupSummary, ...]
    proxies: tuple[Proxy, ...]
    background: Coverage | None
    findings: tuple[Finding, ...]  # the leading ones
    rows_covered: int  # the adverse decisions that they are about
    settings: Mapping[str, Any]
    columns: tuple[Reading, ...]
    notes: tuple[str, ...]

    @property
    def verdict(self) -> str:
        if self.direct or self.indirect:
            return "findings"
        doubtful = [group for group in self.groups if group.inconclusive]
        if len(doubtful) == len(self.groups) or any(group.named for group in doubtful):
            return "inconclusive"
        return "no findings"

    @property
    def exit_code(self) -> int:
        return {"no findings": 0, "findings": 1, "inconclusive": 3}[self.verdict]


@dataclass(frozen=True)
class ColumnQuality(Record):
    """What a repair did about the groups of one protected column."""

    column: str
    found: int
    removed: int
    changed: int | None  # rows


@dataclass(frozen=True)
class Quality(Record):
    """Shares from 0 to 1, or None where there was nothing to take a share of."""

    ddpd: float | None
    ddpp: float | None
    idpd: float | None
    idpp: float | None
    misses_cost: float | None
    ghost_cost: float | None
    data_loss: float
    created: int  # findings that were not there before
    rule_length: int  # the most context conditions in a frequent rule that was counted
    by_column: tuple[ColumnQuality, ...]


@dataclass(frozen=True)
class CompareResult(Result):
    schema: ClassVar[str] = "dprevent.compare/1"

    changed: int  # rows
    lower_bound: int | None
    before: AuditResult
    after: AuditResult
    quality: Quality
    notes: tuple[str, ...]

    @property
    def exit_code(self) -> int:
        if self.after.verdict == "findings":
            return 1
        return 3 if self.before.verdict == "inconclusive" or self.vanished else 0

    @property
    def vanished(self) -> list[str]:
        """The groups that could be judged before, but have too few rows afterwards."""
        pairs = zip(self.before.groups, self.after.groups, strict=True)
        return [old.group for old, new in pairs if (old.rows or 0) >= LEAST_ROWS > (new.rows or 0)]


@dataclass(frozen=True)
class CleanResult(CompareResult):
    schema: ClassVar[str] = "dprevent.clean/1"

    method: str
    unfinished: str | None  # why the method stopped with findings left
    table_written: bool
    written: tuple[str, ...]  # the files, or the table
    refused: str | None  # why the repair was not written
    table: Any = dataclasses.field(default=None, compare=False, repr=False)  # for a data frame

    @property
    def exit_code(self) -> int:
        return 1 if self.refused else super().exit_code


@dataclass(frozen=True)
class UndoResult(Result):
    schema = "dprevent.undo/1"

    target: str
    restored: int  # cells
    table: Any = dataclasses.field(default=None, compare=False, repr=False)  # for a data frame
