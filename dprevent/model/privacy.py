"""What an anonymous table must guarantee, and the options that ask for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dprevent.errors import OptionError
from dprevent.model.settings import Formats
from dprevent.options.parsing import choice, exact, flag, texts, whole
from dprevent.text import show_number

METHODS = ("generalize", "bucketize", "slice")
DIVERSITIES = ("distinct", "entropy", "recursive")
DEFAULT_K, DEFAULT_C = 5, 3.0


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
        parts = [f"k = {self.k:,}"] * bool(self.k)
        for kind, least in self.diversities.items():
            with_c = f" (c = {show_number(self.c)})" * (kind == "recursive")
            name = "" if kind in ("distinct", "frequency") else f"{kind} "
            parts.append(f"{name}l = {show_number(least)}{with_c}")
        return ", ".join(parts + [f"t = {show_number(self.t)}"] * bool(self.t))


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
        method = choice(options, "method", METHODS, "generalize")
        diversity = choice(options, "diversity", DIVERSITIES, "distinct")
        _check_combination(options, method, diversity)
        shuffles = method != "generalize"
        least: dict[str, Any] = {"frequency": 2} if shuffles else {}
        if "l" in options:
            if diversity != "entropy":
                least["frequency" if shuffles else diversity] = whole("l", options["l"], 1)
            else:
                least[diversity] = _number(options, "l", "1 or more", lambda x: x >= 1)
        if "t" in options:
            least["t"] = _number(options, "t", "above 0, and 1 at most", lambda x: 0 < x <= 1)
        if "c" in options:
            least["c"] = _number(options, "c", "above 0", lambda x: x > 0)
        k = whole("k", options["k"], 1) if "k" in options else least.get("frequency", default_k)
        return cls(
            method,
            Requirement(k, **least),
            "frequency" if shuffles else diversity,
            bool(options.get("overlap")),
            whole("column_groups", options["column_groups"], 2)
            if "column_groups" in options
            else None,
            whole("column_k", options["column_k"], 1) if "column_k" in options else 0,
        )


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


def _number(options: Mapping[str, Any], option: str, allowed: str, holds: Any) -> float:
    number = float(exact(option, options[option]))
    if not holds(number):
        raise OptionError(flag(option) + f": '{options[option]}' must be {allowed}.")
    return number


@dataclass(frozen=True)
class PrivacySettings(Formats):
    """The role of each column, as the user said it."""

    quasi: tuple[str, ...]
    sensitive: tuple[str, ...]
    keep: tuple[str, ...]
    hierarchies: Mapping[str, Path]

    @property
    def with_word_markers(self) -> tuple[str, ...]:
        return self.sensitive

    @property
    def wanted(self) -> tuple[str, ...]:
        return self.quasi + self.sensitive

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> "PrivacySettings":
        if not texts(options.get("quasi")):
            quasi = flag("quasi")
            raise OptionError(
                quasi + " is required: name each column that someone could know about a person, "
                "as in " + quasi + " age " + quasi + " zip."
            )
        return cls(
            **vars(Formats.of(options)),
            quasi=texts(options["quasi"]),
            sensitive=texts(options.get("sensitive")),
            keep=texts(options.get("keep")),
            hierarchies=hierarchy_files(options.get("hierarchy")),
        )

    def without_columns(self) -> Formats:
        """For reading a table that may lack some of the columns."""
        return replace(self, categorical=())

    def check(self, protection: Protection) -> None:
        if protection.requirement.on_sensitive and not self.sensitive:
            asks = "l and t are" if protection.method == "generalize" else f"{protection.method} is"
            raise OptionError(
                f"{asks} about a sensitive column. Name one with " + flag("sensitive") + "."
            )


def hierarchy_files(given: Any) -> dict[str, Path]:
    """From COLUMN=FILE texts, or from a mapping."""
    pairs = (
        given if isinstance(given, Mapping) else dict(t.partition("=")[::2] for t in texts(given))
    )
    for column, path in pairs.items():
        if not isinstance(path, str | Path) or not path:
            raise OptionError(
                flag("hierarchy") + f": '{column}' needs the path of a file, as COLUMN=FILE."
            )
    return {str(column): Path(path).expanduser() for column, path in pairs.items()}
