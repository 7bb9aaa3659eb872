"""The measures of discrimination.

A measure is one fraction of three rates. The same code runs on Python integers, for the linear
program, and on `Formula` operands, which give the SQL. So both use one inequality, cross-multiplied
and exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from dprevent.model import intervals


@dataclass(frozen=True)
class Formula:
    """Arithmetic on SQL columns."""

    sql: str

    def __mul__(self, other: object) -> "Formula":
        return Formula(f"({self} * {other})")

    def __sub__(self, other: object) -> "Formula":
        return Formula(f"({self} - {other})") if other != 0 else self

    def __str__(self) -> str:
        return self.sql


class Rate(NamedTuple):
    c: Any  # adverse rows
    n: Any  # rows


class Rates(NamedTuple):
    """The adverse rates that a rule is judged by."""

    group: Rate  # for an indirect rule, the lower bound on it
    context: Rate
    control: Rate  # the reference group, or else the rest of the context

    def less(self, *, group: Any = 0, context: Any = 0, control: Any = 0) -> "Rates":
        """The rates with so many fewer adverse rows."""
        fewer = (group, context, control)
        return Rates(*(Rate(r.c - less, r.n) for r, less in zip(self, fewer, strict=True)))

    @classmethod
    def of(cls, row: Any) -> "Rates":
        """The rates of a fetched rule."""
        return cls(
            *(
                Rate(*(int(getattr(row, f"{rate}_rate_{part}")) for part in "cn"))
                for rate in cls._fields
            )
        )

    @classmethod
    def columns(cls, sql_type: str) -> "Rates":
        """The rates as the columns that sql/macros/rules.sql gives them."""
        return cls(
            *(
                Rate(*(Formula(f"cast({rate}_rate_{part} as {sql_type})") for part in "cn"))
                for rate in cls._fields
            )
        )


@dataclass(frozen=True)
class Measure:
    name: str
    fraction: Callable[[Rates], tuple[Any, Any]]  # numerator and denominator
    interval: Callable[[float], str]  # SQL for one end of its confidence interval
    against: Literal["context", "control"]  # the rate that the group's is compared with
    default_alpha: str
    above_one: bool  # whether alpha is above 1, or else between 0 and 1
    falls: bool = False  # whether it is values below alpha that are findings
    bound_name: str = ""  # what its lower bound is called, if that has a name of its own

    @property
    def sign(self) -> str:
        """How a finding's value compares with alpha."""
        return "<" if self.falls else ">="

    @property
    def bound_title(self) -> str:
        return self.bound_name or f"{self.name} bound"

    def excess(self, rates: Rates, alpha: Fraction) -> Any:
        """How far past alpha a rule is: linear in the adverse counts."""
        top, bottom = self.fraction(rates)
        value, threshold = top * alpha.denominator, bottom * alpha.numerator
        return threshold - value if self.falls else value - threshold

    @property
    def least_excess(self) -> int:
        """The smallest whole excess that is a finding. At a falling threshold a rule passes."""
        return int(self.falls)

    def violated(self, rates: Rates, alpha: Fraction) -> bool:
        """The twin of `past_alpha` in sql/macros/rules.sql."""
        other: Rate = getattr(rates, self.against)
        if rates.group.c <= 0 or other.n <= 0:
            return False
        return bool(self.excess(rates, alpha) >= self.least_excess)

    def is_past(self, rates: Rates, alpha: Fraction) -> bool:
        """For rates whose counts need not be whole."""
        excess = self.excess(rates, alpha)
        return bool(excess > 0 if self.falls else excess >= 0)

    def value(self, rates: Rates) -> float | None:
        top, bottom = self.fraction(rates)
        return float(top / bottom) if bottom else None


def _elift(r: Rates) -> tuple[Any, Any]:
    return r.group.c * r.context.n, r.group.n * r.context.c


def _risk_ratio(r: Rates) -> tuple[Any, Any]:
    return r.group.c * r.control.n, r.group.n * r.control.c


def _risk_difference(r: Rates) -> tuple[Any, Any]:
    return r.group.c * r.control.n - r.group.n * r.control.c, r.group.n * r.control.n


def _selection_ratio(r: Rates) -> tuple[Any, Any]:
    return (r.group.n - r.group.c) * r.control.n, r.group.n * (r.control.n - r.control.c)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "elift", _elift, intervals.elift, "context", "1.2", above_one=True, bound_name="elb"
        ),
        Measure("risk-ratio", _risk_ratio, intervals.risk_ratio, "control", "1.2", above_one=True),
        Measure(
            "risk-difference",
            _risk_difference,
            intervals.risk_difference,
            "control",
            "0.1",
            above_one=False,
        ),
        Measure(
            "selection-ratio",
            _selection_ratio,
            intervals.selection_ratio,
            "control",
            "0.8",
            above_one=False,
            falls=True,
        ),
    )
}
