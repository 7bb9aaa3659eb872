"""What an anonymous table must guarantee, and the options that ask for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from dprevent.errors import OptionError, flag
from dprevent.model.settings import Formats
from dprevent.options.declarations import (
    GuaranteeOptions,
    MethodOptions,
    PublishedColumnOptions,
    RoleOptions,
)
from dprevent.options.option import group
from dprevent.options.parsing import number_that, texts, whole
from dprevent.text import show_number

DIVERSITIES = GuaranteeOptions.declared()["diversity"].choices
DEFAULT_K = 5
DEFAULT_C = float(GuaranteeOptions.declared()["c"].default)


@dataclass(frozen=True)
class Requirement:
    """What every class must meet. A zero asks for nothing, and each kind of l has its own field."""

    k: int = 0
    distinct: float = 0
    entropy: float = 0
    recursive: float = 0
    frequency: float = 0  # no value holds more than 1/l of a class
    c: float = DEFAULT_C
    t: float = 0

    @property
    def diversities(self) -> dict[str, float]:
        asked = {kind: getattr(self, kind) for kind in (*DIVERSITIES, "frequency")}
        return {kind: least for kind, least in asked.items() if least}

    @property
    def values(self) -> float:
        """The fewest sensitive values that a class can have."""
        return max(self.diversities.values(), default=0)

    @property
    def on_sensitive(self) -> bool:
        return bool(self.values or self.t)

    def __and__(self, other: "Requirement") -> "Requirement":
        both = (self, other)
        return Requirement(
            k=max(self.k, other.k),
            c=min((one.c for one in both if one.recursive), default=self.c),
            t=min((one.t for one in both if one.t), default=0),
            **{
                kind: max(getattr(self, kind), getattr(other, kind))
                for kind in self.diversities | other.diversities
            },
        )

    def __str__(self) -> str:
        parts = [f"k = {self.k:,}"] if self.k else []
        for kind, least in self.diversities.items():
            with_c = f" (c = {show_number(self.c)})" if kind == "recursive" else ""
            name = "" if kind in ("distinct", "frequency") else f"{kind} "
            parts.append(f"{name}l = {show_number(least)}{with_c}")
        if self.t:
            parts.append(f"t = {show_number(self.t)}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Protection:
    """A method with its guarantee: that of one call, or of one level of trust."""

    method: str
    requirement: Requirement
    diversity: str  # the kind of l that results report
    overlap: bool = False
    column_groups: int | None = None
    column_k: int = 0

    @classmethod
    def parse(cls, options: Mapping[str, Any], *, default_k: int = DEFAULT_K) -> "Protection":
        how, asked = MethodOptions.parse(options), GuaranteeOptions.parse(options)
        _check_combination(options, how.method, asked.diversity)
        shuffles = how.method != "generalize"
        kind = "frequency" if shuffles else asked.diversity
        least: dict[str, Any] = {kind: 2} if shuffles else {}
        if asked.l is not None and kind == "entropy":
            least[kind] = number_that(lambda number: number >= 1, "1 or more")("l", asked.l)
        elif asked.l is not None:
            least[kind] = whole("l", asked.l, 1)
        k = asked.k or least.get("frequency", default_k)
        requirement = Requirement(k, c=asked.c, t=asked.t or 0, **least)
        return cls(how.method, requirement, kind, how.overlap, how.column_groups, how.column_k or 0)


def _check_combination(options: Mapping[str, Any], method: str, diversity: str) -> None:
    for option in ("overlap", "column_groups", "column_k"):
        if options.get(option) and method != "slice":
            raise OptionError(flag(option) + " goes only with " + flag("method") + " slice.")
    if "diversity" in options and method != "generalize":
        raise OptionError(
            flag("method")
            + f" {method} takes no "
            + flag("diversity")
            + ": its "
            + flag("l")
            + " keeps every value to 1/l of a bucket."
        )
    if "c" in options and diversity != "recursive":
        raise OptionError(flag("c") + " goes only with " + flag("diversity") + " recursive.")


@group
class PrivacySettings(Formats, PublishedColumnOptions, RoleOptions):
    """The role of each column, as the user said it."""

    @property
    def with_word_markers(self) -> tuple[str, ...]:
        return self.sensitive

    @property
    def wanted(self) -> tuple[str, ...]:
        return self.quasi + self.sensitive

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        if not texts(given.get("quasi")):
            quasi = flag("quasi")
            raise OptionError(
                quasi + " is required: name each column that someone could know about a person, "
                "as in " + quasi + " age " + quasi + " zip."
            )
        return super().parse(given)

    def without_columns(self) -> Formats:
        """For reading a table that may lack some of the columns."""
        return replace(self, categorical=())

    def check(self, protection: Protection) -> None:
        if protection.requirement.on_sensitive and not self.sensitive:
            asks = "l and t are" if protection.method == "generalize" else f"{protection.method} is"
            raise OptionError(
                f"{asks} about a sensitive column. Name one with " + flag("sensitive") + "."
            )
