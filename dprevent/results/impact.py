"""The impact table in an audit's result."""

from dataclasses import dataclass
from typing import Literal

from dprevent.model.terms import LEAST_ROWS
from dprevent.results.base import Record

Role = Literal["protected", "reference", "other", "unknown"]
# All but "pass" are under the threshold. "doubtful" has p < 0.05, but not the corrected level.
# "explained" is no longer under it after the controls.
FourFifths = Literal["pass", "fail", "explained", "doubtful", "within chance", "not protected"]


@dataclass(frozen=True, kw_only=True)
class Impact(Record):
    """A selection rate against another. All are None where there is nobody to compare."""

    derived = ("fails_four_fifths",)

    compared_with: str | None = None
    impact_ratio: float | None = None  # None too if nobody on the other side was selected
    z: float | None = None
    p: float | None = None  # two-sided, and not corrected
    level: float | None = None  # the highest p that fails, after correction
    shortfall: float | None = None  # the selections that it lacks, at the rate of both together
    four_fifths: FourFifths | None = None
    adjusted_ratio: float | None = None  # after any controls; `four_fifths` then goes by these two
    adjusted_p: float | None = None

    @property
    def fails_four_fifths(self) -> bool:
        return self.four_fifths == "fail"


@dataclass(frozen=True)
class ImpactLine(Impact):
    group: str
    role: Role
    rows: int
    adverse: int
    selection_rate: float | None
    small: bool  # under 2% of the rows, and so never the highest
    compared_rate: float | None = None
    adjusted_compared_rate: float | None = (
        None  # the other side's, if it were like this one in the controls
    )


@dataclass(frozen=True)
class Pooled(Impact):
    """Over all strata, by Mantel and Haenszel's method."""

    odds_ratio: float | None  # of the adverse decision; None if a cell is empty in every stratum
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Stratum(Record):
    """The impact table of one job, site or period."""

    derived = ("verdict",)

    value: str | None  # None for the rows whose value is unknown
    groups: tuple[ImpactLine, ...]
    others: tuple[ImpactLine, ...]  # the lines that are not protected groups

    @property
    def label(self) -> str:
        return "(unknown)" if self.value is None else self.value

    @property
    def verdict(self) -> str:
        if any(line.fails_four_fifths for line in self.groups):
            return "findings"
        is_judged = any(line.compared_with and line.rows >= LEAST_ROWS for line in self.groups)
        in_doubt = any(line.four_fifths == "doubtful" for line in self.groups)
        return "no findings" if is_judged and not in_doubt else "inconclusive"
