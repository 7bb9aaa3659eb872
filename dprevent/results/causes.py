"""The parts of an audit's result that say why a group fares worse."""

from dataclasses import dataclass

from dprevent.results.base import Record

HOW_LIKELY = (
    "; likely harmed: "  # in a change log, between the name of a cause and a row's probability
)


@dataclass(frozen=True)
class Cause(Record):
    """A group that is treated worse than its like in some context, or a value that stands in for it."""

    kind: str  # direct or proxy
    group: str
    context: str
    proxy: str
    rows: int  # those that it falls on: the group within the context, or everyone with the proxy
    adverse: int
    expected: float  # adverse without this cause
    harmed: int
    harmed_in_group: int | None
    rate: float  # the adverse rate of its rows
    expected_rate: float  # and that without this cause
    control_rate: float  # that of the context's control rows, or of those without the proxy
    odds_ratio: float | None  # none where a cell is empty
    low: float | None  # its 95% interval
    high: float | None
    p: float
    findings: int = 0  # those that are given to it

    @property
    def name(self) -> str:
        """As findings and change logs call it."""
        among = f" among {self.context}" if self.context else ""
        through = f" through {self.proxy}" if self.proxy else ""
        return f"{self.group}{among}{through}"


@dataclass(frozen=True)
class Through(Record):
    """A column that a group's gap runs through."""

    column: str
    share: float


@dataclass(frozen=True)
class Adjusted(Record):
    """A group against its control rows, given the --explained-by columns."""

    odds_ratio: float | None  # of the adverse decision; none where it cannot be estimated
    low: float | None
    high: float | None
    p: float | None
    gap: float  # its adverse rate, less the one that its controls' terms would give it
    impact_ratio: float | None  # its favourable rate, over that one
