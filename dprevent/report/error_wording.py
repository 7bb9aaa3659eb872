"""A model's errors in plain words: who is wrongly refused more often, or let off less often."""

from dataclasses import dataclass, replace

from dprevent.errors import flag
from dprevent.report import cause_wording, finding_wording
from dprevent.report.audit_wording import doubts, subject, widest_names
from dprevent.report.display import (
    joined,
    more_in_json,
    number,
    odds_ratio,
    p_is,
    people,
    percent,
    rate,
    ratio,
    sentences,
)
from dprevent.report.impact_wording import failing_strata, result_word, strata_tally, worst_first
from dprevent.report.story import FAILS, Rows, Section, Story, Table
from dprevent.report.term_wording import adverse, is_combination, rounded, the_others, truth
from dprevent.results.errors import (
    ErrorCause,
    ErrorFinding,
    ErrorLine,
    ErrorsResult,
    GroupErrors,
    GroupOnSide,
    RateRatio,
)
from dprevent.results.impact import Impact
from dprevent.text import counted

_HEADER = ("Group", "Of", "Rate", "Others", "Ratio", "95% interval", "Result")
_MEANINGS = {
    "doubtful": '"unclear" has p < 0.05, but not low enough',
    "within chance": '"chance" could be chance',
    "explained": '"explained" is accounted for by the controls',
}


@dataclass(frozen=True)
class _Error:
    """How one error is spoken of."""

    name: str
    rate_name: str
    what: str
    harm: str  # what it is to be treated worse in this error
    is_adverse: bool  # whether the error is the adverse decision

    def rate(self, adverse_rate: float) -> float:
        return adverse_rate if self.is_adverse else 1 - adverse_rate

    def ratio(self, impact_ratio: float | None) -> str:
        """The group's error rate over the others'."""
        if not self.is_adverse or impact_ratio is None:
            return ratio(impact_ratio)
        return ratio(1 / impact_ratio) if impact_ratio else "unbounded"

    def among(self, result: ErrorsResult) -> str:
        return f"{'without' if self.is_adverse else 'with'} {truth(result)}"

    def got(self, result: ErrorsResult) -> str:
        return f"{'got' if self.is_adverse else 'were spared'} {adverse(result)}"


_ERRORS = {
    "false_positive": _Error(
        "false positives", "false_positive_rate", "wrongly refused", "more often", is_adverse=True
    ),
    "false_negative": _Error(
        "false negatives", "false_negative_rate", "wrongly let off", "less often", is_adverse=False
    ),
}


def story(result: ErrorsResult, most: int) -> Story:
    """`most` bounds each list, and each part of the table."""
    unsettled = failing_without_cause(result)
    opening = [
        _second_error(result),
        cause_wording.if_legitimate(unsettled, result) if unsettled else "",
        *doubts(replace(result, groups=tuple(group for group in result.groups if group.named))),
        f"Left out: {counted(result.unknown_truth, 'decision')} with no known truth."
        if result.unknown_truth
        else "",
    ]
    sections = [
        _errors(result, most),
        _causes(result, most),
        _gaps(result, most),
        _after_controls(result, most),
        _strata(result, most),
        _findings(result, most),
    ]
    return Story.of(_headline(result), opening, sections)


def _failing(result: ErrorsResult) -> list[ErrorLine]:
    """Single columns before combinations, and then the widest shortfall first."""
    lines = [line for line in result.impact if line.fails_four_fifths and result.impact_counts]
    return sorted(lines, key=lambda x: (is_combination(x.group, result), -(x.shortfall or 0)))


def failing_without_cause(result: ErrorsResult) -> GroupOnSide | None:
    """The group that the headline is about, if no cause accounts for its errors."""
    if result.causes or not (lines := _failing(result)):
        return None
    return next(
        side
        for side in _sides(result)
        if (side.group, side.error) == (lines[0].group, lines[0].error)
    )


def _sides(result: ErrorsResult) -> list[GroupOnSide]:
    return [side for group in result.groups for side in group.errors]


def _conclusions(result: ErrorsResult) -> list[str]:
    """A sentence for each error in which somebody fares worse, that with the firmest evidence first."""
    said: dict[str, str] = {}
    failing = _failing(result)
    for line in failing:
        error = _ERRORS[line.error]
        groups = [other.group for other in failing if other.error == line.error]
        whom = "" if widest_names(groups) == line.group else f" with {line.group}"
        said.setdefault(
            line.error,
            f"{subject(groups, 'is', 'are')} {error.what} {error.harm}: of those {error.among(result)}, "
            f"{rate(line.error_rate)}{whom} {error.got(result)}, against "
            f"{rate(line.compared_error_rate)} of {line.compared_with}.",
        )
    for cause in result.causes:
        error = _ERRORS[cause.error]
        where = f" among {rounded(cause.context, result)}" if cause.context else ""
        whom, others = "", the_others(cause.group, result)
        if cause.proxy:
            where += f" through {rounded(cause.proxy, result)}"
            whom, others = " with that value", "the others"
        said.setdefault(
            cause.error,
            f"{cause.group} is {error.what} {error.harm}{where}: of those {error.among(result)}, "
            f"{rate(error.rate(cause.rate))}{whom} {error.got(result)}, against "
            f"{rate(error.rate(cause.control_rate))} of {others}.",
        )
    if result.impact_counts:
        for side in _sides(result):
            if side.pooled and side.pooled.fails_four_fifths:
                error = _ERRORS[side.error]
                said.setdefault(
                    side.error,
                    f"{side.group} is {error.what} {error.harm} among people with the same "
                    f"{result.split_by}: pooled, {_times(error, side.pooled)}.",
                )
        for label, line in _failing_in_strata(result):
            error = _ERRORS[line.error]
            said.setdefault(
                line.error,
                f"{line.group} is {error.what} {error.harm} where {result.split_by} is {label}: "
                f"{_rates(line)}.",
            )
    for finding in result.findings:
        error = _ERRORS[finding.error]
        said.setdefault(
            finding.error,
            f"{finding.group} is {error.what} {error.harm} in places. {_finding(finding, result)}",
        )
    return list(said.values())


def _headline(result: ErrorsResult) -> str:
    rows = counted(result.rows, "row")
    if result.verdict == "findings":
        return _conclusions(result)[0]
    if result.verdict == "inconclusive":
        unsure = widest_names([group.group for group in result.groups if group.inconclusive])
        return (
            f"Inconclusive: no gap in errors was found in {rows}, but that does not clear {unsure}."
        )
    given = ""
    if any(line.four_fifths == "explained" for line in result.impact):
        given = f", once {joined(result.settings['explained_by'])} is allowed for"
    return (
        "No group was found to be wrongly refused more often, or wrongly let off less often, "
        f"in {rows}{given}."
    )


def _second_error(result: ErrorsResult) -> str:
    """And what the causes come to."""
    if result.verdict != "findings":
        return ""
    causes = "" if result.settings["all_findings"] else "No cause was found."
    if result.causes:
        sample = " in the sample" if result.settings["survey_weight"] else ""
        causes = (
            f"About {people(result.harmed or 0)}{sample} lost a favourable decision to "
            f"{counted(len(result.causes), 'cause')}."
        )
    return sentences(*_conclusions(result)[1:], causes)


def _errors(result: ErrorsResult, most: int) -> Section:
    groups = _shown(result, most)
    blocks = [
        Rows(
            f"{error.what.capitalize()} ({error.name}), of those {error.among(result)}",
            [_row(g.group, g.ratios[error.rate_name], result_word(g.errors[n])) for g in groups],
        )
        for n, error in enumerate(_ERRORS.values())
    ]
    precision = [_row(group.group, group.ratios["precision"], "-") for group in groups]
    blocks.append(Rows(f"Rightly refused (precision), of those with {adverse(result)}", precision))
    alpha = result.settings["alpha"]
    used = {side.four_fifths for group in groups for side in group.errors}
    meanings = "; ".join(text for key, text in _MEANINGS.items() if key in used)
    more = len(result.groups) - len(groups)
    closing = sentences(
        f"A false-positive ratio over {alpha:.2f} or a false-negative ratio under {1 / alpha:.2f} "
        f"fails, if beyond chance{'' if result.impact_counts else ', but is no part of this verdict'}.",
        "The result goes by the ratio after controls." if result.settings["explained_by"] else "",
        f"Past that without failing: {meanings}." if meanings else "",
        f"The others are {joined(result.settings['reference'])}, where that is in a group's column."
        if result.settings["reference"]
        else "",
        _not_cleared(result),
        "Rates are weighted, and counts are not." if result.settings["survey_weight"] else "",
        flag("json") + f" lists {counted(more, 'more group')}." if more else "",
    )
    intro = f"Refused means {adverse(result)}, and {truth(result)} merits it."
    return Section("Errors", intro, table=Table(_HEADER, blocks), closing=closing)


def _not_cleared(result: ErrorsResult) -> str:
    """The opening gives the reason for each group that was named by value."""
    unsure = [group.group for group in result.groups if group.inconclusive and not group.named]
    if not unsure:
        return ""
    return f"With too few rows to be cleared of one error or both: {joined(unsure, 3)}."


def _shown(result: ErrorsResult, most: int) -> list[GroupErrors]:
    """Of many groups the worst, with combinations only where they fail and none of their parts does."""
    if len(result.groups) <= most // 2:
        return list(result.groups)
    failing = {group.group for group in result.groups if group.fails_four_fifths}
    groups = [
        group
        for group in result.groups
        if not is_combination(group.group, result)
        or (group.fails_four_fifths and failing.isdisjoint(group.group.split(" & ")))
    ]
    return sorted(groups, key=lambda g: (not (g.named or g.fails_four_fifths), worst_first(g)))[
        :most
    ]


def _row(group: str, own: RateRatio, result: str) -> tuple[str, ...]:
    interval = "-" if own.low is None else f"{ratio(own.low)} to {ratio(own.high)}"
    rates = (percent(own.rate), percent(own.control_rate))
    return (group, number(own.rows), *rates, ratio(own.ratio), interval, result)


def _causes(result: ErrorsResult, most: int) -> Section:
    if not result.causes:
        return Section("Causes")
    closing = sentences(
        f"Of {len(result.causes)} causes, these harm most people." if result.causes[most:] else "",
        "A cause is what the table's own columns cannot account for; a column that it lacks might. "
        f"Odds ratios are of {adverse(result)}, with 95% intervals.",
    )
    items = [_cause(cause, result) for cause in result.causes[:most]]
    return Section("Causes", items=items, numbered=True, closing=closing)


def _cause(cause: ErrorCause, result: ErrorsResult) -> str:
    error = _ERRORS[cause.error]
    among = f" among {rounded(cause.context, result)}" if cause.context else ""
    what, others = f"direct: {cause.group}{among}", the_others(cause.group, result)
    if cause.proxy:
        what = f"by proxy: {rounded(cause.proxy, result)} stands in for {cause.group}{among}"
        others = "the others"
    own, control, expected = (
        rate(error.rate(share)) for share in (cause.rate, cause.control_rate, cause.expected_rate)
    )
    without = "" if expected == control else f", and {expected} expected without this cause"
    return (
        f"{error.name.capitalize()}, {what}. Of these {people(cause.rows)} {error.among(result)}, "
        f"{own} were {error.what}, against {control} of {others}{without}. About {cause.harmed:,} "
        f"harmed; {odds_ratio(cause.odds_ratio, cause.low, cause.high)}, {p_is(cause.p)}."
    )


def _single(result: ErrorsResult) -> list[GroupOnSide]:
    """The worst first, and combinations last."""
    return sorted(_sides(result), key=lambda s: (is_combination(s.group, result), worst_first(s)))


def _gaps(result: ErrorsResult, most: int) -> Section:
    items = [
        f"{side.group}, {_ERRORS[side.error].name}: {cause_wording.shares(side.through)}."
        for side in _single(result)
        if side.through and side is not failing_without_cause(result)
    ]
    return Section(
        "What the gaps run through", items=items[:most], closing=more_in_json(items, most)
    )


def _after_controls(result: ErrorsResult, most: int) -> Section:
    items = []
    for side in _single(result):
        error, own = _ERRORS[side.error], side.adjusted
        if own and own.p is None:
            items.append(f"{side.group}, {error.name}: too few others are like it to tell.")
        elif own:
            items.append(
                f"{side.group}, {error.name}: ratio {error.ratio(own.impact_ratio)}, "
                f"{odds_ratio(own.odds_ratio, own.low, own.high)}, {p_is(own.p)}."
            )
    if not items:
        return Section("After controls")
    intro = (
        f"Among people alike in {joined(result.settings['explained_by'], 10)}, "
        f"with odds of {adverse(result)}:"
    )
    return Section("After controls", intro, items[:most], closing=more_in_json(items, most))


def _times(error: _Error, test: Impact) -> str:
    return f"the ratio to {test.compared_with} is {error.ratio(test.impact_ratio)} ({p_is(test.p)})"


def _rates(line: ErrorLine) -> str:
    return (
        f"{rate(line.error_rate)} of {people(line.rows)}, against "
        f"{rate(line.compared_error_rate)} of {line.compared_with} ({p_is(line.p)})"
    )


def _failing_in_strata(result: ErrorsResult) -> list[tuple[str, ErrorLine]]:
    """The worst first."""
    return [
        (one.label, line) for one, line in failing_strata(result) if isinstance(line, ErrorLine)
    ]


def _strata(result: ErrorsResult, most: int) -> Section:
    heading = f"By {result.split_by}"
    if not result.by:
        return Section(heading)
    intro = strata_tally(result)
    pooled = [
        f"Pooled, {side.group}, {_ERRORS[side.error].name} ({result_word(side.pooled)}): "
        f"{_times(_ERRORS[side.error], side.pooled)}."
        for side in sorted(_sides(result), key=lambda side: worst_first(side.pooled or side))
        if side.pooled
    ]
    failing = [
        f"In {label}, {line.group}, {_ERRORS[line.error].name} ({FAILS}): {_rates(line)}."
        for label, line in _failing_in_strata(result)
    ]
    more = len(pooled[most:]) + len(failing[most:])
    closing = flag("impact") + f" FILE writes {more:,} more." if more else ""
    return Section(heading, intro, pooled[:most] + failing[:most], closing=closing)


def _findings(result: ErrorsResult, most: int) -> Section:
    total, set_aside = result.direct + result.indirect, finding_wording.set_aside(result)
    if not total:
        return Section("Findings", sentences("None.", set_aside))
    about = [
        f"{side.direct + side.indirect:,} about {error.name}"
        for side, error in zip(result.sides, _ERRORS.values(), strict=True)
    ]
    traced = sum(cause.findings for cause in result.causes)
    items = [_finding(finding, result) for finding in result.findings if not finding.cause][:most]
    intro = sentences(
        f"{joined(about)}. Each is a group that fares worse in some context.",
        f"The audit traces {traced:,} to the causes." if traced else "",
        set_aside,
        ("These lead the rest:" if traced else "These lead:") if items else "",
    )
    return Section("Findings", intro, items, numbered=True)


def _finding(finding: ErrorFinding, result: ErrorsResult) -> str:
    error = _ERRORS[finding.error]
    where = f"Among {rounded(finding.context, result)}" if finding.context else "Overall"
    value = "unbounded" if finding.value is None else ratio(finding.value)
    if finding.proxy:
        return (
            f"{where}, {rounded(finding.proxy, result)} stands in for {finding.group}, which is "
            f"{error.what} {error.harm} (bound on the ratio {value})."
        )
    if result.settings["survey_weight"] or finding.control_rate is None:
        return f"{where}, {finding.group} is {error.what} {error.harm} (ratio {value})."
    share = error.rate(finding.group_adverse / finding.group_rows)
    return (
        f"{where}, {round(share * finding.group_rows):,} of {finding.group_rows:,} with "
        f"{finding.group} were {error.what}, {rate(share)}, against "
        f"{rate(error.rate(finding.control_rate))} of {the_others(finding.group, result)} "
        f"(ratio {value})."
    )
