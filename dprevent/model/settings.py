"""Options checked and parsed, before any table is read."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dprevent.errors import OptionError
from dprevent.model.measures import MEASURES, Measure
from dprevent.options.parsing import Amount, choice, exact, flag, share, texts, whole

_EXCLUSIVE = [("weight", "survey_weight"), ("background", "background_rules")] + [
    (outside, needs_groups)
    for outside in ("background", "background_rules")
    for needs_groups in ("reference", "explained_by")
]


@dataclass(frozen=True)
class Formats:
    """What the user said about how text is read as numbers and dates."""

    categorical: tuple[str, ...]
    decimal: str
    date_order: str
    missing: tuple[str, ...]
    not_missing: tuple[str, ...]

    @property
    def conditions(self) -> tuple[str, ...]:
        """Every condition given. A value that one names is not unknown."""
        return ()

    @property
    def with_word_markers(self) -> tuple[str, ...]:
        """The columns, or conditions on them, in which words such as NA mean "unknown"."""
        return ()

    @staticmethod
    def of(options: Mapping[str, Any]) -> "Formats":
        return Formats(
            texts(options.get("categorical")),
            choice(options, "decimal", ("point", "comma"), ""),
            choice(options, "date_order", ("dmy", "mdy"), ""),
            texts(options.get("missing")),
            texts(options.get("not_missing")),
        )


@dataclass(frozen=True)
class Settings(Formats):
    """What to audit, as the user said it. `Terms` is the same, resolved against a table."""

    adverse: tuple[str, ...]
    protected: tuple[str, ...]
    reference: tuple[str, ...]
    exclude: tuple[str, ...]
    context: tuple[str, ...] | None
    ignore: tuple[str, ...]
    bins: tuple[str, ...]
    measure: Measure
    alpha: Fraction
    min_support: Amount | None
    min_confidence: Fraction
    max_context: float | None  # infinite for "all"
    all_findings: bool
    weight: str | None
    survey_weight: str | None
    background: Any  # a path, a table's name or a data frame
    background_weight: str | None
    background_rules: Any
    explained_by: tuple[str, ...]
    p: Fraction
    key: str | None

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.with_word_markers + self.exclude

    @property
    def with_word_markers(self) -> tuple[str, ...]:
        return self.adverse + self.protected + self.reference

    @property
    def outside(self) -> bool:
        """Whether who is protected is known only from outside the table."""
        return self.background is not None or self.background_rules is not None

    @property
    def wanted(self) -> tuple[str, ...]:
        """Conditions whose columns the table must have, by which its header is found."""
        return self.adverse[:1] + (() if self.outside else self.protected)

    @property
    def by_reference(self) -> bool:
        """Whether a rule is judged on its group and control rows alone, and not on its whole context."""
        return bool(self.reference)

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> "Settings":
        for option, example in (("adverse", "loan=refused"), ("protected", "sex=F")):
            if not texts(options.get(option)):
                raise OptionError(
                    flag(option) + " is required, as in " + flag(option) + f" {example}."
                )
        for first, second in _EXCLUSIVE:
            if all(
                options.get(name) is not None and not _is_empty(options[name])
                for name in (first, second)
            ):
                raise OptionError(f"{flag(first)} and {flag(second)} cannot go together.")
        if "background_weight" in options and "background" not in options:
            raise OptionError("--background-weight needs --background.")
        measure = MEASURES[choice(options, "measure", MEASURES, "elift")]
        return cls(
            adverse=texts(options["adverse"]),
            protected=texts(options["protected"]),
            reference=texts(options.get("reference")),
            exclude=texts(options.get("exclude")),
            context=texts(options["context"]) if "context" in options else None,
            ignore=texts(options.get("ignore")),
            bins=texts(options.get("bins")),
            **vars(Formats.of(options)),
            measure=measure,
            alpha=_alpha(measure, options.get("alpha", measure.default_alpha)),
            min_support=_support(options.get("min_support")),
            min_confidence=share("min_confidence", options.get("min_confidence", 0)),
            max_context=_length(options.get("max_context")),
            all_findings=bool(options.get("all_findings")),
            weight=options.get("weight"),
            survey_weight=options.get("survey_weight"),
            background=options.get("background"),
            background_weight=options.get("background_weight"),
            background_rules=options.get("background_rules"),
            explained_by=texts(options.get("explained_by")),
            p=_p(options.get("p", "0.9")),
            key=options.get("key"),
        )


@dataclass(frozen=True)
class RepairSettings:
    """How to repair, as the user said it."""

    method: str
    max_changes: Amount
    change_to: str | None
    rank_by: str | None
    passes: int | None

    @classmethod
    def parse(cls, options: Mapping[str, Any], methods: Iterable[str]) -> "RepairSettings":
        return cls(
            method=choice(options, "method", methods, "minimal"),
            max_changes=Amount.parse("max_changes", options.get("max_changes", "50%")),
            rank_by=options.get("rank_by"),
            passes=whole("passes", options["passes"], 1) if "passes" in options else None,
            change_to=str(options["change_to"]) if "change_to" in options else None,
        )


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | tuple) and not value


def _alpha(measure: Measure, value: Any) -> Fraction:
    alpha = exact("alpha", value)
    if not (1 < alpha <= 1000 if measure.above_one else 0 < alpha < 1):
        allowed = "above 1, and 1000 at most" if measure.above_one else "between 0 and 1"
        raise OptionError(
            f"--alpha: {value} is out of range. For {measure.name} it must be {allowed}."
        )
    return alpha


def _p(value: Any) -> Fraction:
    p = exact("p", value)
    if not 0 < p <= 1:
        raise OptionError(f"-p: {value} must be above 0, and 1 at most.")
    return p


def _support(value: Any) -> Amount | None:
    if value is None:
        return None
    support = Amount.parse("min_support", value)
    if not support.number:
        raise OptionError("--min-support must be more than 0.")
    return support


def _length(value: Any) -> float | None:
    if value is None:
        return None
    return math.inf if str(value).strip().lower() == "all" else whole("max_context", value, 0)
