"""An audit of pay or prices in plain words: who gets less or pays more, and then the evidence."""

import math
from collections.abc import Sequence

from dprevent.errors import flag
from dprevent.model.terms import LEAST_ROWS
from dprevent.report.audit_wording import subject, widest_names
from dprevent.report.cause_wording import shares
from dprevent.report.display import (
    capital,
    joined,
    more_in_json,
    p_is,
    p_value,
    people,
    ratio,
    sentences,
    verb,
)
from dprevent.report.story import FAILS, Rows, Section, Story, Table
from dprevent.report.term_wording import column_terms, rounded, the_others
from dprevent.results.amounts import AmountCause, AmountGap, AmountGroup, AmountLine, AmountResult
from dprevent.results.causes import Through
from dprevent.text import counted

CAUTION = "This is statistical evidence, not a legal conclusion."
_OUTCOMES = {"fail": FAILS, "within chance": "chance", None: "-"}


def story(result: AmountResult, most: int) -> Story:
    """`most` bounds each list, and twice that each table."""
    unsettled = failing_without_cause(result)
    advice = _if_legitimate(unsettled, result) if unsettled else ""
    told = unsettled if advice else None
    sections = [
        _causes(result, most),
        _means(result, 2 * most),
        _after_controls(result, most),
        _through(result, most, told),
        _strata(result, 2 * most),
    ]
    return Story.of(_headline(result), [advice, *_doubts(result)], sections)


def terms(result: AmountResult) -> str:
    settings = result.settings
    parts = [
        f"Terms: the amount is {settings['amount']}{', in logarithms' if settings['log'] else ''}",
        f"{settings['worse']} is worse",
        f"a gap counts from {_threshold(result)}",
    ]
    return "; ".join([*parts, *column_terms(result)]) + "."


def failing_without_cause(result: AmountResult) -> AmountGroup | None:
    """The group that the headline is about, if a gap is what it leads with."""
    return None if result.causes else next(iter(_with_outcome(result, "fail")), None)


def open_columns(group: AmountGroup, result: AmountResult) -> list[Through]:
    """The main columns of its gap that nobody has yet called legitimate, or a proxy."""
    settled = {*result.settings["explained_by"], *result.settings["proxy"]}
    return [one for one in group.through if one.column not in settled][:3]


def _amount(value: float | None, sign: str = "") -> str:
    """To three digits at least, and whole where it is large."""
    if value is None:
        return "-"
    digits = math.floor(math.log10(abs(value))) + 1 if value else 1
    return f"{value:{sign},.{0 if digits > 3 else min(max(2, 3 - digits), 8)}f}"


def _threshold(result: AmountResult) -> str:
    return f"{100 * result.settings['alpha']:g}%"


def _controls(result: AmountResult) -> str:
    return joined(result.settings["explained_by"], 10)


def _size(gap: AmountGap) -> str:
    """As in "21.2% lower"."""
    size = _amount(abs(gap.gap or 0)) if gap.percent is None else f"{abs(gap.percent):.1f}%"
    return f"{size} {'higher' if (gap.gap or 0) > 0 else 'lower'}"


def _evidence(gap: AmountGap, result: AmountResult) -> str:
    """As in "gap -2.34 (-3.10 to -1.58), p < 0.001"."""
    if gap.gap is None or gap.low is None or gap.high is None:
        return "too few rows for a test"
    ends = (gap.gap, gap.low, gap.high)
    value, low, high = (
        f"{math.expm1(min(x, 700)):+.1%}" if result.settings["log"] else _amount(x, "+")
        for x in ends
    )
    return f"gap {value} ({low} to {high}), {p_is(gap.robust_p)}"


def _in_all(shortfall: float | None, result: AmountResult) -> str:
    less = "less" if result.settings["worse"] == "lower" else "more"
    sample = " in the sample" if result.settings["survey_weight"] else ""
    return f"{_amount(shortfall)} {less} in all{sample}"


def _with_outcome(result: AmountResult, *outcomes: str) -> list[AmountGroup]:
    return [group for group in _worst_first(result.groups) if group.outcome in outcomes]


def _worst_first(groups: Sequence[AmountGroup]) -> list[AmountGroup]:
    """Those that fail, single conditions before combinations, and by shortfall."""
    return sorted(
        groups,
        key=lambda g: (g.outcome != "fail", " & " in g.group, -((g.adjusted or g).shortfall or 0)),
    )


def _headline(result: AmountResult) -> str:
    settings, rows = result.settings, counted(result.rows, "row")
    start = f"Taking {settings['worse']} {settings['amount']} as worse"
    if result.verdict == "inconclusive":
        unsure = widest_names([group.group for group in result.groups if group.inconclusive])
        return (
            f"Inconclusive. {start}, nothing was found in {rows}, but that does not clear {unsure}."
        )
    if result.verdict == "no findings":
        return sentences(
            f"{start}, no group was found to be treated worse, in {rows}.",
            _wide_but(result, ["explained"], f"{_controls(result)} can account for it"),
            _wide_but(result, ["doubtful", "within chance"], "chance could explain it"),
        )
    failing = _with_outcome(result, "fail")
    if result.causes:
        who = subject([cause.group for cause in result.causes], "is", "are")
        has = "get" if settings["worse"] == "lower" else "have"
        return sentences(
            f"{start}, {who} treated worse: {result.harmed:,} of {people(result.rows)} {has} about "
            f"{_in_all(result.shortfall, result)} than others who are otherwise alike, from "
            f"{counted(len(result.causes), 'cause')}.",
            f"Overall, {_failure(failing[0], result)}." if failing else "",
        )
    if failing:
        first = failing[0]
        return (
            f"{start}, {subject([g.group for g in failing], 'fares', 'fare')} worse: "
            f"{_failure(first, result)}. That is "
            f"{_in_all((first.adjusted or first).shortfall, result)}. No cause was found."
        )
    return f"{start}, {_failure_within(result)}."


def _failure(line: AmountLine, result: AmountResult) -> str:
    alike = f" among people alike in {_controls(result)}" if line.adjusted else ""
    return (
        f"{result.settings['amount']} is {_size(line.adjusted or line)} for {line.group} than for "
        f"{the_others(line.group, result)}{alike}, which is past the threshold of "
        f"{_threshold(result)}"
    )


def _failure_within(result: AmountResult) -> str:
    """Of a group that does not fail over the whole table."""
    for group in result.groups:
        if group.pooled and group.pooled.outcome == "fail":
            return (
                f"{group.group} fares worse among people with the same {result.split_by}: pooled, "
                f"its {result.settings['amount']} is {_size(group.pooled)}"
            )
    label, line = _in_strata(result)[0]
    return f"{line.group} fares worse where {result.split_by} is {label}: {_failure(line, result)}"


def _wide_but(result: AmountResult, outcomes: Sequence[str], but: str) -> str:
    groups = [g.group for g in _with_outcome(result, *outcomes) if not g.inconclusive]
    if not groups:
        return ""
    return f"{subject(groups, 'has', 'have')} a gap of {_threshold(result)} or more, but {but}."


def _if_legitimate(group: AmountGroup, result: AmountResult) -> str:
    if not (columns := open_columns(group, result)):
        return ""
    options = " ".join(flag("explained_by") + f" {one.column}" for one in columns)
    return (
        f"{capital(shares(columns))}. If {result.settings['amount']} may rest on "
        f"{verb(columns, 'that column', 'those columns')}, {options} would treat "
        f"{verb(columns, 'it', 'them')} as legitimate."
    )


def _doubts(result: AmountResult) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    small = []
    for group in result.groups:
        if group.inconclusive and not group.named and group.rows < LEAST_ROWS:
            small.append(group.group)
        elif group.inconclusive:
            by_reason.setdefault(group.inconclusive, []).append(group.group)
    doubts = [
        f"{joined(own, 3)} cannot be cleared{verb(own, ':', '. For each,')} {why}."
        for why, own in by_reason.items()
    ]
    if small:
        doubts.append(f"Too small to assess, with under {LEAST_ROWS} rows: {joined(small, 3)}.")
    return doubts


def _causes(result: AmountResult, most: int) -> Section:
    if not result.causes:
        return Section("Causes")
    closing = (
        "A cause is what the table's own columns cannot account for; a column that it lacks might. "
        "Gaps have 95% intervals."
    )
    items = [_cause(cause, result) for cause in result.causes[:most]]
    closing = sentences(more_in_json(result.causes, most), closing)
    return Section("Causes", items=items, numbered=True, closing=closing)


def _cause(cause: AmountCause, result: AmountResult) -> str:
    among = f" among {rounded(cause.context, result)}" if cause.context else ""
    what, total = f"Direct: {cause.group}{among}", _in_all(cause.shortfall, result)
    if cause.proxy:
        what = f"By proxy: {rounded(cause.proxy, result)} stands in for {cause.group}"
        total += f", {_amount(cause.shortfall_in_group)} of it in the group"
    return (
        f"{what}. For these {people(cause.rows)}, {result.settings['amount']} is {_size(cause)} "
        f"than for others who are otherwise alike. About {total}; {_evidence(cause, result)}."
    )


def _percent(gap: AmountGap | None) -> str:
    return "-" if not gap or gap.percent is None else f"{gap.percent:+.1f}%"


def _header(result: AmountResult) -> list[str]:
    after = ["Adjusted"] if result.settings["explained_by"] else []
    return ["Rows", "Mean", "Others", "Gap", "SDs", *after, "p", "Test"]


def _cells(line: AmountLine, result: AmountResult) -> list[str]:
    means = [line.mean, line.control_mean]
    if result.settings["log"]:
        means = [line.geometric_mean, line.control_geometric_mean]
    after = [_percent(line.adjusted)] if result.settings["explained_by"] else []
    return [
        f"{line.rows:,}",
        *map(_amount, means),
        _percent(line),
        ratio(line.standardized_gap),
        *after,
        p_value((line.adjusted or line).robust_p),
        _OUTCOMES.get(line.outcome, str(line.outcome)),
    ]


def _means(result: AmountResult, most: int) -> Section:
    groups, settings = _worst_first(result.groups), result.settings
    blocks: dict[str, list[list[str]]] = {}
    for group in groups[:most]:
        heading = f"Against {the_others(group.group, result)}"
        blocks.setdefault(heading, []).append([group.group, *_cells(group, result)])
    closing = sentences(
        more_in_json(groups, most),
        f"A group fails if its {'adjusted ' if settings['explained_by'] else ''}gap is "
        f"{_threshold(result)} or more on the {settings['worse']} side, and beyond chance. SDs is "
        "the gap in pooled standard deviations.",
    )
    table = Table(["Group", *_header(result)], [Rows(*block) for block in blocks.items()])
    heading = f"{'Geometric mean' if settings['log'] else 'Mean'} {settings['amount']}"
    return Section(heading, table=table, closing=closing)


def _after_controls(result: AmountResult, most: int) -> Section:
    adjusted = [(g.group, g.adjusted) for g in _worst_first(result.groups) if g.adjusted]
    if not adjusted:
        return Section("After controls")
    items = []
    for group, own in adjusted[:most]:
        if own.gap is None:
            items.append(f"{group}: too few of {the_others(group, result)} are like it to tell.")
            continue
        total = f", or {_in_all(own.shortfall, result)}" if (own.shortfall or 0) > 0 else ""
        items.append(f"{group}: {_size(own)}{total}; {_evidence(own, result)}.")
    intro = f"Among people alike in {_controls(result)}:"
    return Section("After controls", intro, items, closing=more_in_json(adjusted, most))


def _through(result: AmountResult, most: int, told: AmountGroup | None) -> Section:
    """`told` is a group whose gap the opening has split already."""
    groups = [g for g in _worst_first(result.groups) if g.through and g is not told]
    items = [f"{group.group}: {shares(group.through)}." for group in groups[:most]]
    return Section("What the gaps run through", items=items, closing=more_in_json(groups, most))


def _in_strata(result: AmountResult) -> list[tuple[str, AmountLine]]:
    """Each stratum's groups that have a gap: those that fail first, and by shortfall."""
    lines = [(one.label, line) for one in result.by for line in one.groups if line.outcome]
    return sorted(lines, key=lambda own: (own[1].outcome != "fail", -(own[1].shortfall or 0)))


def _strata(result: AmountResult, most: int) -> Section:
    if not (lines := _in_strata(result)):
        return Section("By")
    pooled = [(g.group, g.pooled) for g in _worst_first(result.groups) if g.pooled][: most // 2]
    items = [
        f"{group}, pooled: {_size(own)}; {_evidence(own, result)}: {own.outcome}."
        for group, own in pooled
    ]
    blocks: dict[str, list[list[str]]] = {}
    for label, line in lines[:most]:
        blocks.setdefault(line.group, []).append([label, *_cells(line, result)])
    header = [str(result.split_by), *_header(result)]
    table = Table(header, [Rows(*block) for block in blocks.items()])
    return Section(
        f"By {result.split_by}", items=items, table=table, closing=more_in_json(lines, most)
    )
