"""Options checked and parsed, before any table is read."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Self

from dprevent.errors import OptionError, flag
from dprevent.model.measures import MEASURES, Measure
from dprevent.options.declarations import FormatOptions, RepairOptions, TermOptions, TruthOptions
from dprevent.options.option import group
from dprevent.options.parsing import exact, texts

STANDARDS_WITH_IMPACT = ("default", "selection-ratio")
_EXCLUSIVE = [("weight", "survey_weight"), ("background", "background_rules"), ("by", "sql")]
_EXCLUSIVE += [("all_findings", "proxy")] + [
    (outside, needs_groups)
    for outside in ("background", "background_rules")
    for needs_groups in ("reference", "explained_by", "proxy", "by")
]
_EXCLUSIVE += [("background_rules", "impact")] + [
    ("protected_probability", other)
    for others in (
        ("protected", "background", "background_rules", "truth", "amount", "sql", "findings"),
        ("all_findings", "proxy", "context", "bins", "min_support", "max_context"),
    )
    for other in others
]
_EXCLUSIVE += [
    ("truth", other)
    for other in (
        "sql",
        "background",
        "background_rules",
        "measure",
        "amount",
        "protected_probability",
    )
]
_ERROR_RATIO = "1.25"  # four fifths, turned over


@group
class Formats(FormatOptions):
    """What the user said about how text is read as numbers and dates."""

    @property
    def conditions(self) -> tuple[str, ...]:
        """Every condition given. A value that one names is not unknown."""
        return ()

    @property
    def with_word_markers(self) -> tuple[str, ...]:
        """The columns, or conditions on them, in which words such as NA mean "unknown"."""
        return ()


@group
class Settings(Formats, TruthOptions, TermOptions):
    """What to audit, as the user said it. `Terms` is the same, resolved against a table."""

    # The fields are the options of the two base classes. These two are resolved further.
    measure: Measure  # type: ignore[assignment]
    alpha: Fraction
    given: frozenset[str]  # the options that were not left to default

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.with_word_markers + self.exclude

    @property
    def with_word_markers(self) -> tuple[str, ...]:
        return self.adverse + self.truth + self.protected + self.reference

    @property
    def outside(self) -> bool:
        """Whether who is protected is known only from outside the table."""
        return self.background is not None or self.background_rules is not None

    @property
    def names_groups(self) -> bool:
        """Whether the table itself says who is in a group."""
        return bool(self.protected) and not self.outside

    @property
    def wanted(self) -> tuple[str, ...]:
        """Conditions whose columns the table must have, by which its header is found."""
        return self.adverse[:1] + (() if self.outside else self.protected)

    @property
    def by_reference(self) -> bool:
        """Whether a rule is judged on its group and control rows alone, and not on its whole context."""
        return bool(self.reference)

    @property
    def default_standard(self) -> bool:
        """Whether findings, the four-fifths rule and causes all count."""
        return "measure" not in self.given and not self.all_findings

    @property
    def standard(self) -> str:
        """What the verdict goes by, as the result names it."""
        if self.all_findings:
            return "all findings"
        return "default" if self.default_standard else self.measure.name

    @property
    def impact_counts(self) -> bool:
        """Whether a group that fails in the impact table fails the audit."""
        return self.standard in STANDARDS_WITH_IMPACT

    @property
    def alarm_share(self) -> float:
        """Of the level of false alarms. The two sides of a truth are judged apart, and share it."""
        return 0.5 if self.truth else 1

    @property
    def impact_threshold(self) -> Fraction:
        if self.truth and not self.measure.falls:
            return 1 / self.alpha
        return self.alpha if self.measure.name == "selection-ratio" else Fraction(4, 5)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        _check_combination(given)
        values = cls.values_in(given)
        if values["truth"]:  # these judge false positives, and terms/sides.py turns them over
            values["measure"] = "risk-ratio"
        measure = values["measure"] = MEASURES[values["measure"]]
        usual_alpha = _ERROR_RATIO if values["truth"] else measure.default_alpha
        values["alpha"] = _alpha(measure, given.get("alpha", usual_alpha))
        return cls(**values, given=frozenset(given.keys() & values.keys()))

    def as_options(self) -> dict[str, Any]:
        return super().as_options() | {"measure": self.measure.name, "standard": self.standard}


@group
class RepairSettings(RepairOptions):
    """How to repair, as the user said it."""


def _check_combination(given: Mapping[str, Any]) -> None:
    for option, example in (("adverse", "loan=refused"), ("protected", "sex=F")):
        if option == "protected" and texts(given.get("protected_probability")):
            continue
        if not texts(given.get(option)):
            raise OptionError(flag(option) + " is required, as in " + flag(option) + f" {example}.")
    for first, second in _EXCLUSIVE:
        if _has_value(given.get(first)) and _has_value(given.get(second)):
            raise OptionError(flag(first) + " and " + flag(second) + " cannot go together.")
    if "background_weight" in given and "background" not in given:
        raise OptionError(flag("background_weight") + " needs " + flag("background") + ".")


def _has_value(value: Any) -> bool:
    return bool(value) if isinstance(value, list | tuple | bool) else value is not None


def _alpha(measure: Measure, value: Any) -> Fraction:
    alpha = exact("alpha", value)
    if not (1 < alpha <= 1000 if measure.above_one else 0 < alpha < 1):
        allowed = "above 1, and 1000 at most" if measure.above_one else "between 0 and 1"
        raise OptionError(
            flag("alpha") + f": {value} is out of range. For {measure.name} it must be {allowed}."
        )
    return alpha
