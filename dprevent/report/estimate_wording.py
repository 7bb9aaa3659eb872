"""The two estimates for groups that are known only by probability, for people to read."""

from collections.abc import Sequence

from dprevent.errors import flag
from dprevent.report.display import joined, p_value, people, percent, rate, ratio, sentences
from dprevent.report.impact_wording import strata_tally
from dprevent.report.story import FAILS, Rows, Section, Story, Table
from dprevent.report.term_wording import adverse, impact_rule, least_ratio, threshold
from dprevent.results.audits import AuditResult
from dprevent.results.estimates import Estimate, EstimatedAudit, EstimatedLine
from dprevent.text import counted, show_number

_HEADER = ("Estimate", "Rate", "Theirs", "Gap, points", "Ratio", "p", "Result")
_RESULTS = {"fail": FAILS, "doubtful": "unclear", "within chance": "chance", "pass": "pass"}
_WORST_FIRST = ["fail", "split", "unclear", "pass", None]
_READING = "Intervals are 95%."


def story(result: EstimatedAudit, most: int) -> Story:
    """`most` bounds the lines of the strata."""
    controls, standard = joined(result.settings["explained_by"]), _standard(result)
    sections = [
        _section(
            "Impact", sentences(_selected(result), None if controls else standard), result.impact
        ),
        _section(
            "After controls",
            f"Among people who are alike in {controls}. The verdict goes by these. {standard}",
            result.adjusted,
        ),
        _section("Pooled", f"Among people with the same {result.split_by}.", result.pooled),
        _strata(result, most),
        Section("In doubt", items=_doubts(result)),
        Section(
            "What the estimates assume",
            items=_assumptions("name and place"),
            closing="Name and place stand for whatever the probabilities were made from. Both "
            "need probabilities that are true of these people. Only whole groups "
            "were compared: no findings or causes were looked for, since those need each "
            "person's group.",
        ),
    ]
    return Story.of(_headline(result), [], sections)


def from_background(result: AuditResult, most: int) -> Section:
    """`most` bounds the groups."""
    lines = [line for line in result.impact if isinstance(line, EstimatedLine)]
    if not lines:
        return Section("Estimates")
    intro = (
        f"{_selected(result)} Each row's probability of being in a group is taken to be the "
        f"group's share of its {joined(result.settings['context'])}. These estimates are no part "
        "of the verdict."
    )
    more = flag("impact") + f" FILE writes {len(lines) - most:,} more." if lines[most:] else ""
    return Section(
        "Estimates from the background",
        intro,
        table=_table([("", line) for line in lines[:most]]),
        closing=sentences(
            "Intervals are 95%, and allow for the rows of an area being alike.",
            *_assumptions("the area"),
            "Both need shares that are true of the people in the table.",
            _warnings(lines[:most]),
            more,
        ),
    )


def beside_inconclusive(result: AuditResult) -> str:
    """For the headline of an audit whose background gives no bound."""
    unsure = {group.group for group in result.groups if group.inconclusive}
    for line in result.impact:
        if isinstance(line, EstimatedLine) and line.group in unsure and line.regression:
            p = line.regression.p
            return sentences(
                f"The background's shares give only an estimate for {line.group}: "
                f"{_rates(line, result)}.",
                "Chance could explain that gap." if p is None or p >= 0.05 else "",
            )
    return ""


def _assumptions(known: str) -> list[str]:
    return [
        f"Weighting is right if decisions depend on the group only through {known}; it "
        "understates direct discrimination.",
        f"Regression is right if decisions depend on {known} only through the group; it "
        "overstates redlining.",
    ]


def _selected(result: AuditResult) -> str:
    weighted = "Rates are weighted, and counts are not." if result.settings["survey_weight"] else ""
    return sentences(f"Rates are of being selected, which means not {adverse(result)}.", weighted)


def _standard(result: AuditResult) -> str:
    past = f"a ratio under {least_ratio(result):.2f}" if result.impact_counts else threshold(result)
    if result.settings["standard"] == "default":
        past += f", or an adverse rate {show_number(result.settings['alpha'])} times theirs"
    return f"An estimate fails with {past}, beyond chance. A group fails if both do."


def _headline(result: EstimatedAudit) -> str:
    rows = counted(result.rows, "row")
    if result.verdict == "no findings":
        controls = joined(result.settings["explained_by"])
        among = f", among people who are alike in {controls}" if controls else ""
        return f"No group was found to fare worse by either estimate, in {rows}{among}."
    judged = sorted(result.judged, key=lambda pair: _WORST_FIRST.index(pair[1].standing))
    stratum, line = judged[0]
    if line.standing == "unclear":
        unsure = [group for group in result.groups if group.inconclusive]
        group = max(unsure, key=lambda group: group.named)
        return f"Inconclusive: {group.group} cannot be cleared, as {group.inconclusive}."
    where = _where(line, stratum, result)
    if line.standing == "split":
        return f"Inconclusive: for {line.group}{where}, the estimates disagree: {_rates(line, result)}."
    fails = f"fails {impact_rule(result)}" if line.fails_four_fifths else "fares worse"
    failing = dict.fromkeys(one.group for _, one in judged if one.standing == "fail")
    also = [group for group in failing if group != line.group]
    return sentences(
        f"{line.group} {fails} by both estimates{where}: {_rates(line, result)}.",
        f"Also failing: {joined(also)}." if also else "",
    )


def _where(line: EstimatedLine, stratum: str | None, result: EstimatedAudit) -> str:
    if stratum is not None:
        return f" where {result.split_by} is {stratum}"
    if any(line is one for one in result.pooled):
        return f" among people with the same {result.split_by}"
    return " after the controls" if result.adjusted else ""


def _rates(line: EstimatedLine, result: AuditResult) -> str:
    """Of the adverse decision, unless most get that."""
    of_adverse = 2 * result.adverse <= result.rows

    def shown(selection_rate: float) -> str:
        share = 1 - selection_rate if of_adverse else selection_rate
        if -1e-6 < share < 1 + 1e-6:
            return rate(min(max(share, 0), 1))
        return f"an impossible {rate(share)}"

    parts: list[str] = []
    for name, one in line.estimates.items():
        if not one:
            parts.append(f"{name} gives no estimate")
        elif parts:
            parts.append(
                f"by {name} {shown(one.selection_rate)} against {shown(one.compared_rate)}"
            )
        else:
            outcome = f"got {adverse(result)}" if of_adverse else "were selected"
            parts.append(
                f"by {name} {shown(one.selection_rate)} {outcome} against "
                f"{shown(one.compared_rate)} of {line.compared_with}"
            )
    return ", and ".join(parts)


def _section(heading: str, intro: str, lines: Sequence[EstimatedLine]) -> Section:
    shown = [
        line for line in lines if line.role == "protected" and line.compared_with != line.group
    ]
    if not shown:
        return Section(heading)
    shown.sort(key=lambda line: _WORST_FIRST.index(line.standing))
    table = _table([("", line) for line in shown])
    return Section(heading, intro, table=table, closing=sentences(_READING, _warnings(shown)))


def _table(lines: Sequence[tuple[str, EstimatedLine]]) -> Table | None:
    """Each line comes with the start of its heading."""
    is_judged = any(line.standing for _, line in lines)
    width = len(_HEADER) if is_judged else len(_HEADER) - 1
    blocks = [
        Rows(
            f"{start}{line.group} (about {people(line.rows)}) against {line.compared_with}",
            [(name, *_cells(one, line))[:width] for name, one in line.estimates.items()],
        )
        for start, line in lines
    ]
    return Table(_HEADER[:width], blocks) if blocks else None


def _cells(one: Estimate | None, line: EstimatedLine) -> Sequence[str]:
    if not one:
        return ["-" for _ in _HEADER[1:]]
    gap, bounds = f"{100 * one.gap:+.1f}", ""
    if one.high is not None:
        gap += f" +/-{100 * (one.high - one.gap):.1f}"
    if one.ratio_low is not None:
        bounds = f" ({ratio(one.ratio_low)}-{ratio(one.ratio_high)})"
    return (
        percent(round(one.selection_rate, 9) + 0),
        percent(round(one.compared_rate, 9) + 0),
        gap,
        ratio(one.impact_ratio) + bounds,
        p_value(one.p),
        "unclear" if line.standing == "unclear" else _RESULTS.get(one.result, "-"),
    )


def _warnings(lines: Sequence[EstimatedLine]) -> str:
    constant = [line.group for line in lines if not line.regression]
    impossible = [x.group for x in lines if x.regression and x.regression.is_impossible]
    return sentences(
        f"There is no regression for {joined(constant)}, since the probabilities do not vary."
        if constant
        else "",
        f"For {joined(impossible)}, the regression gives a rate outside 0% to 100%: the "
        "probabilities vary too little, or what it assumes is untrue. Its ratio takes the nearest "
        "possible rate."
        if impossible
        else "",
    )


def _strata(result: EstimatedAudit, most: int) -> Section:
    heading = f"By {result.split_by}"
    if not result.by:
        return Section(heading)
    intro = strata_tally(result)
    worse = [
        (f"In {where}, ", line)
        for standing in ("fail", "split")
        for where, line in result.judged
        if where is not None and line.standing == standing
    ]
    closing = flag("impact") + " FILE writes them all."
    return Section(heading, intro, table=_table(worse[:most]), closing=closing)


def _doubts(result: EstimatedAudit) -> list[str]:
    return [
        f"{group.group} cannot be cleared: {group.inconclusive}."
        for group in result.groups
        if group.inconclusive
    ]
