"""The impact table for people to read: overall, pooled, and in the strata that fail."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from dprevent.errors import flag
from dprevent.model.terms import LEAST_ROWS
from dprevent.report.display import (
    joined,
    number,
    odds_ratio,
    p_is,
    p_value,
    people,
    percent,
    rate,
    ratio,
    sentences,
)
from dprevent.report.story import FAILS, Rows, Section, Table
from dprevent.report.term_wording import (
    adverse,
    impact_rule,
    is_combination,
    least_ratio,
    protected_columns,
)
from dprevent.results.audits import AuditResult, GroupSummary
from dprevent.results.impact import Impact, ImpactLine, Pooled, Stratum
from dprevent.text import counted

_HEADER = ("Group", "People", "Selected", "Rate", "Ratio", "p", "Shortfall", "Result")
_FEW = 3  # so many combinations are shown even if they pass
_RESULTS = {
    "fail": FAILS,
    "doubtful": "unclear",
    "within chance": "chance",
    "explained": "explained",
    "not protected": "under",
    "pass": "pass",
}
_MEANINGS = {
    "doubtful": "p < 0.05, but not low enough",
    "within chance": "chance could explain it",
    "explained": "the controls account for it",
    "not protected": "the group was not named as protected",
}


def result_word(test: Impact) -> str:
    return _RESULTS.get(test.four_fifths or "", "-")


def worst_first(test: Impact) -> tuple[int, float]:
    """A sort key."""
    place = list(_RESULTS).index(test.four_fifths) if test.four_fifths else len(_RESULTS)
    return place, 1 if test.impact_ratio is None else test.impact_ratio


def is_small(line: ImpactLine) -> bool:
    return line.small or line.rows < LEAST_ROWS


def impact(result: AuditResult, most: int) -> Section:
    """`most` bounds the lines of the table."""
    if not result.impact:
        return Section("Impact")
    named = {group.group for group in result.groups if group.named}
    lines = [
        line
        for line in result.impact
        if line.role != "unknown" and (line.group != line.compared_with or line.group in named)
        if line.role == "protected" or not is_combination(line.group, result)
    ]
    small = [x for x in lines if is_small(x) and not (x.fails_four_fifths or x.group in named)]
    large = [line for line in lines if line not in small]
    shown = _chosen(large, result, most)
    closing = sentences(
        _legend(shown, result),
        _left_out([line for line in large if line not in shown]),
        _small([line for line in small if line.role == "protected"], result),
        _unknown(result),
    )
    return Section("Impact", _intro(result), table=_table(shown, result), closing=closing)


def _intro(result: AuditResult) -> str:
    least = least_ratio(result)
    standing = f"A ratio under {least:.2f}, beyond chance, fails {impact_rule(result)}"
    if not result.impact_counts:
        standing += ", which is no part of this verdict"
    elif any(line.adjusted_ratio is not None for line in result.impact):
        standing += "; the result goes by the ratio after controls"
    weighted = "Rates are weighted, and counts are not." if result.settings["survey_weight"] else ""
    return sentences(f"Selected means not {adverse(result)}. {standing}.", weighted)


def _chosen(lines: list[ImpactLine], result: AuditResult, most: int) -> list[ImpactLine]:
    """Of many lines, the worst come first, and combinations are shown only if they fail."""
    combinations = [line for line in lines if is_combination(line.group, result)]
    if len(lines) > most and len(combinations) > _FEW:
        lines = [line for line in lines if line.fails_four_fifths or line not in combinations]
    return sorted(lines, key=worst_first)[:most] if len(lines) > _FEW else lines


def _table(lines: Sequence[ImpactLine], result: AuditResult) -> Table | None:
    by_other: dict[str | None, list[Sequence[str]]] = defaultdict(list)
    for line in lines:
        by_other[line.compared_with].append(
            (
                line.group,
                number(line.rows),
                number(line.rows - line.adverse),
                percent(line.selection_rate),
                ratio(line.impact_ratio),
                p_value(line.p),
                "-" if line.shortfall is None else f"{max(line.shortfall, 0):,.1f}",
                result_word(line),
            )
        )
    blocks = [Rows(_against(other, lines, result), rows) for other, rows in by_other.items()]
    return Table(_HEADER, blocks) if blocks else None


def _against(other: str | None, lines: Sequence[ImpactLine], result: AuditResult) -> str:
    if other is None:
        return "With nobody to compare"
    for own in result.impact:
        if own.group == other:
            selected = f"{own.rows - own.adverse:,} of {own.rows:,} selected"
            return f"Against {other} ({selected}, {percent(own.selection_rate)})"
    rates = {line.compared_rate for line in lines if line.compared_with == other}
    if len(rates) > 1:
        return f"Against {other}"
    return f"Against {other} ({percent(rates.pop())} selected)"


def _legend(tests: Sequence[Impact], result: AuditResult) -> str:
    used = {test.four_fifths for test in tests}
    meanings = [f'"{_RESULTS[key]}" ({text})' for key, text in _MEANINGS.items() if key in used]
    return (
        f"Under {least_ratio(result):.2f} without failing are {'; '.join(meanings)}."
        if meanings
        else ""
    )


def _left_out(lines: Sequence[ImpactLine]) -> str:
    if not lines:
        return ""
    results = Counter(result_word(line) for line in sorted(lines, key=worst_first))
    tally = ", ".join(f"{n:,} {word}" for word, n in results.items())
    return flag("impact") + f" FILE writes {len(lines):,} more ({tally})."


def _small(lines: Sequence[ImpactLine], result: AuditResult) -> str:
    parts = []
    for what, own in (
        ("Too small to assess", [line for line in lines if line.rows < LEAST_ROWS]),
        ("Under 2% of the rows, and not failing", [x for x in lines if x.rows >= LEAST_ROWS]),
    ):
        single = [line for line in own if not is_combination(line.group, result)]
        names = [f"{line.group} ({counted(line.rows, 'row')})" for line in single[:3]]
        if len(own) > len(names):
            names.append(counted(len(own) - len(names), "other group" if names else "group"))
        if names:
            parts.append(f"{what}: {joined(names)}.")
    return " ".join(parts)


def _unknown(result: AuditResult) -> str:
    unknown = [
        f"{column} for {people(line.rows)} ({rate(line.selection_rate)} selected)"
        for line in result.impact
        if line.role == "unknown"
        for column in protected_columns(line.group, result)
        if line.group == f"{column}: unknown"
    ]
    return f"Unknown: {joined(unknown)}." if unknown else ""


def comparison(line: ImpactLine) -> str:
    """A line of the table, for a sentence."""
    rates = (
        f"{rate(line.selection_rate)} of {people(line.rows)} were selected, against "
        f"{rate(line.compared_rate)} of {line.compared_with}"
    )
    if line.adjusted_ratio is not None:
        return (
            f"{rates} (after controls, ratio {ratio(line.adjusted_ratio)}, {p_is(line.adjusted_p)})"
        )
    return f"{rates} (ratio {ratio(line.impact_ratio)}, {p_is(line.p)}{_short(line)})"


def pooled_comparison(pooled: Pooled) -> str:
    return (
        f"it is selected at {ratio(pooled.impact_ratio)} of the rate of {pooled.compared_with} "
        f"({p_is(pooled.p)}{_short(pooled)})"
    )


def _short(test: Impact) -> str:
    lacking = round(test.shortfall or 0)
    return f", {people(lacking)} short" if lacking > 0 else ""


def pooled_groups(result: AuditResult) -> list[tuple[GroupSummary, Pooled]]:
    """The worst first."""
    pairs = [(group, group.pooled) for group in result.groups if group.pooled]
    return sorted(pairs, key=lambda pair: worst_first(pair[1]))


def failing_strata(result: AuditResult) -> list[tuple[Stratum, ImpactLine]]:
    """The worst first."""
    pairs = [(one, line) for one in result.by for line in one.groups if line.fails_four_fifths]
    return sorted(pairs, key=lambda pair: worst_first(pair[1]))


def strata_tally(result: AuditResult) -> str:
    verdicts = Counter(stratum.verdict for stratum in result.by)
    return (
        f"Taken one by one, {verdicts['findings']:,} of {len(result.by):,} failed, "
        f"{verdicts['no findings']:,} passed, and {verdicts['inconclusive']:,} could not be cleared."
    )


def strata(result: AuditResult, most: int) -> Section:
    heading = f"By {result.split_by}"
    if not result.by:
        return Section(heading)
    intro = strata_tally(result)
    pooled, failing = pooled_groups(result), failing_strata(result)
    items = [
        f"Pooled, {group.group} ({result_word(own)}): {pooled_comparison(own)}; for "
        f"{adverse(result)}, {odds_ratio(own.odds_ratio, own.low, own.high)}."
        for group, own in pooled[:most]
    ]
    items += [
        f"In {stratum.label}, {line.group} ({FAILS}): {comparison(line)}."
        for stratum, line in failing[:most]
    ]
    closing = _legend([own for _, own in pooled[:most]], result)
    if more := len(pooled) + len(failing) - len(items):
        closing = sentences(closing, flag("impact") + f" FILE writes {more:,} more.")
    return Section(heading, intro, items, closing=closing)
