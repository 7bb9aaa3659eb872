"""The terms of an audit in plain words: its standard, its conditions and whom it compares with."""

import re
from collections.abc import Sequence

from dprevent.model.measures import MEASURES
from dprevent.results.audits import AuditResult
from dprevent.text import counted, show_number

CAUTION = (
    "This is statistical evidence, not a legal conclusion. Cleaned decisions are for training "
    "and sharing; they are not a record of what happened."
)
_DIGITS = 4  # the significant ones that a cut point is shown with


def threshold(result: AuditResult) -> str:
    measure = MEASURES[result.settings["measure"]]
    return f"{measure.name} {measure.sign} {show_number(result.settings['alpha'])}"


def least_ratio(result: AuditResult) -> float:
    """The lowest impact ratio that passes."""
    by_ratio = result.settings["measure"] == "selection-ratio"
    return float(result.settings["alpha"]) if by_ratio else 0.8


def impact_rule(result: AuditResult) -> str:
    least = least_ratio(result)
    return "the four-fifths rule" if least == 0.8 else f"the impact ratio of {least:g}"


def adverse(result: AuditResult) -> str:
    return " or ".join(result.settings["adverse"])


def truth(result: AuditResult) -> str:
    return " or ".join(result.settings["truth"])


def is_mostly_adverse(result: AuditResult) -> bool:
    """Then 15% against 30% selected says more than 85% against 70% refused."""
    return 2 * result.adverse > result.rows


def spoken_rate(adverse_rate: float | None, result: AuditResult) -> float | None:
    """The rate of the outcome that `outcome` names."""
    if adverse_rate is None or not is_mostly_adverse(result):
        return adverse_rate
    return 1 - adverse_rate


def outcome(result: AuditResult) -> str:
    return "a favourable decision" if is_mostly_adverse(result) else adverse(result)


def protected_columns(label: str, result: AuditResult) -> list[str]:
    """Those that a group's label speaks of."""
    return [
        reading.column
        for reading in result.columns
        if reading.role == "protected"
        and re.search(rf"(^| & )(not \()?{re.escape(reading.column)}[=<>!:]", label)
    ]


def is_combination(label: str, result: AuditResult) -> bool:
    return len(protected_columns(label, result)) > 1


def the_others(group: str, result: AuditResult) -> str:
    """A group's control rows. A reference on another protected column does not narrow them."""
    own = set(protected_columns(group, result))
    references = [
        reference
        for reference in result.settings["reference"]
        if own.issuperset(protected_columns(reference, result))
    ]
    return " & ".join(references) or "the others"


def rounded(conditions: str, result: AuditResult) -> str:
    """With the cut points of bins shortened."""
    for reading in result.columns:
        if reading.kind == "number" and reading.column in conditions:
            for exact, short in _short_cuts(reading.cuts).items():
                before = rf"(?<={re.escape(reading.column)})([<>]=?)"
                pattern = rf"{before}{re.escape(exact)}(?![\d.])"
                conditions = re.sub(pattern, rf"\g<1>{short}", conditions)
    return conditions


def _short_cuts(cuts: Sequence[str]) -> dict[str, str]:
    """Each cut that has a fraction, with the fewest digits that keep all of them apart."""
    numbers = [cut for cut in cuts if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", cut)]
    for digits in range(_DIGITS, 17):
        short = {cut: _short(float(cut), digits) for cut in numbers}
        if len(set(short.values())) == len(short):
            return {cut: text for cut, text in short.items() if len(text) < len(cut)}
    return {}


def _short(value: float, digits: int) -> str:
    has_enough_digits = abs(value) >= 10 ** (digits - 1)
    return show_number(round(value) if has_enough_digits else float(f"{value:.{digits}g}"))


def terms(result: AuditResult) -> str:
    settings = result.settings
    if columns := settings.get("protected_probability"):
        return f"Terms: adverse is {adverse(result)}; groups by the probabilities in {', '.join(columns)}."
    support = settings["min_support"] or "2% of each group, at least 20"
    if support.endswith("%"):
        support += f" of the whole table ({counted(result.groups[0].support, 'row')})"
    parts = [
        f"Terms: adverse is {adverse(result)}",
        f"support {support}",
        f"confidence {settings['min_confidence']}",
    ]
    return "; ".join([*parts, *column_terms(result)]) + "."


def column_terms(result: AuditResult) -> list[str]:
    """Which columns make contexts, and how they were read."""
    settings = result.settings
    parts = [
        f"contexts of up to {settings['max_context']} of {counted(len(settings['context']), 'column')}",
    ]
    if settings["truth"]:
        parts.insert(1, f"truth is {truth(result)}")
    kinds = {
        "in bins": [c.column for c in result.columns if c.cuts],
        "read as codes": settings["categorical"],
    }
    for role in ("identifier", "constant", "outcome"):
        kinds[f"left out as {role}"] = [c.column for c in result.columns if c.role == role]
    for what, names in kinds.items():
        if len(names) > 3:
            parts.append(f"{what}: {names[0]} and {len(names) - 1} more")
        elif names:
            parts.append(f"{what}: {', '.join(names)}")
    return parts
