"""An audit in plain words: who is treated worse, and then the evidence."""

from dprevent.model.terms import LEAST_ROWS
from dprevent.report import cause_wording, estimate_wording, finding_wording, impact_wording
from dprevent.report.display import joined, people, ratio, sentences, verb
from dprevent.report.impact_wording import comparison, worst_first
from dprevent.report.story import Section, Story
from dprevent.report.term_wording import impact_rule, least_ratio, threshold
from dprevent.results.audits import AuditResult, GroupSummary
from dprevent.results.estimates import EstimatedAudit
from dprevent.results.impact import ImpactLine
from dprevent.text import counted

_MOST_NAMES = 3


def story(result: AuditResult, most: int) -> Story:
    """`most` bounds each list, and twice that the impact table."""
    if isinstance(result, EstimatedAudit):
        return estimate_wording.story(result, most)
    if result.background:
        impact = estimate_wording.from_background(result, most)
    else:
        impact = impact_wording.impact(result, 2 * most)
    strata = impact_wording.strata(result, most)
    if result.settings["all_findings"]:
        opening = [finding_wording.set_aside(result), *doubts(result)]
        return Story.of(
            _count_of_findings(result), opening, [finding_wording.leading(result), impact, strata]
        )
    unsettled = failing_without_cause(result)
    opening = [cause_wording.if_legitimate(unsettled, result) if unsettled else ""]
    sections: list[Section] = [
        cause_wording.causes(result, most),
        impact,
        cause_wording.gaps(result, most, unsettled if opening[0] else None),
        cause_wording.after_controls(result, most),
        strata,
        finding_wording.by_cause(result),
    ]
    if result.causes:  # they come first
        sections.insert(1, Section("In doubt", items=doubts(result)))
    else:
        opening += doubts(result)
    return Story.of(_headline(result), opening, sections)


def failing(result: AuditResult) -> list[ImpactLine]:
    """The groups that fail the four-fifths rule where that counts, the widest shortfall first."""
    lines = [line for line in result.impact if line.fails_four_fifths and result.impact_counts]
    return sorted(lines, key=lambda line: -(line.shortfall or 0))


def failing_without_cause(result: AuditResult) -> GroupSummary | None:
    """The group that the headline is about, if the four-fifths rule is what it leads with."""
    if result.causes or not (lines := failing(result)):
        return None
    return next(group for group in result.groups if group.group == lines[0].group)


def _count_of_findings(result: AuditResult) -> str:
    where = f"at {threshold(result)}, in {counted(result.rows, 'row')}"
    if result.verdict == "inconclusive":
        return f"Inconclusive: no findings {where}, but that proves nothing."
    found = finding_wording.count(result) if result.verdict == "findings" else "No findings"
    return f"{found} {where}."


def _headline(result: AuditResult) -> str:
    if result.verdict == "inconclusive":
        unsure = [group.group for group in result.groups if group.inconclusive]
        return sentences(
            f"Inconclusive: nothing was found in {counted(result.rows, 'row')}, but that does not "
            f"clear {widest_names(unsure)}.",
            estimate_wording.beside_inconclusive(result),
        )
    if result.verdict == "no findings":
        return _all_clear(result)
    if result.causes:
        return sentences(_harm(result), _also_failing(result) or _failure_within(result))
    return _failure(result) or _failure_within(result) or _findings_only(result)


def widest_names(groups: list[str]) -> str:
    """Without the combinations that one of the others takes in."""
    parts = {group: set(group.split(" & ")) for group in groups}
    widest = [g for g, own in parts.items() if not any(other < own for other in parts.values())]
    return joined(sorted(widest, key=lambda group: len(parts[group])), _MOST_NAMES)


def subject(groups: list[str], singular: str, plural: str) -> str:
    names = widest_names(groups)
    return f"{names} {singular if names in groups else plural}"


def _harm(result: AuditResult) -> str:
    who = subject([cause.group for cause in result.causes], "is", "are") + " treated worse"
    causes = counted(len(result.causes), "cause")
    harmed = result.harmed
    if harmed is None:  # with a background, nobody can tell how far the causes overlap
        who += ", going by the background"
        harmed = result.causes[0].harmed
        if len(result.causes) > 1:
            causes = f"the largest of {causes}"
    sample = " in the sample" if result.settings["survey_weight"] else ""
    return (
        f"{who}: about {harmed:,} of {people(result.rows)}{sample} lost a favourable "
        f"decision to {causes}."
    )


def _also_failing(result: AuditResult) -> str:
    groups = [line.group for line in failing(result)]
    return f"{subject(groups, 'fails', 'fail')} {impact_rule(result)}." if groups else ""


def _failure(result: AuditResult) -> str:
    if not (lines := failing(result)):
        return ""
    groups, first = [line.group for line in lines], lines[0]
    of_whom = "" if widest_names(groups) == first.group else f"for {first.group}, "
    return (
        f"{subject(groups, 'fails', 'fail')} {impact_rule(result)}: {of_whom}{comparison(first)}. "
        "No cause was found."
    )


def _failure_within(result: AuditResult) -> str:
    """Of a group that does not fail over the whole table."""
    if not result.impact_counts:
        return ""
    fails, by = f"fails {impact_rule(result)}", result.split_by
    for group, pooled in impact_wording.pooled_groups(result):
        if pooled.fails_four_fifths:
            how = impact_wording.pooled_comparison(pooled)
            return f"{group.group} {fails} among people with the same {by}: pooled, {how}."
    if strata := impact_wording.failing_strata(result):
        stratum, line = strata[0]
        more = f"That is the worst of {len(strata):,} such failures." if strata[1:] else ""
        return sentences(
            f"{line.group} {fails} where {by} is {stratum.label}: {comparison(line)}.", more
        )
    return ""


def _findings_only(result: AuditResult) -> str:
    groups = [finding.group for finding in result.findings]
    groups += [group.group for group in result.groups if group.direct or group.indirect]
    total = result.direct + result.indirect
    largest = round(max(finding.affected for finding in result.findings))
    which = "which" if total == 1 else "of which the largest"
    return (
        f"{subject(groups, 'fares', 'fare')} worse in places: {counted(total, 'finding')} at "
        f"{threshold(result)}, {which} affects about {people(largest)}. No cause was found."
    )


def _all_clear(result: AuditResult) -> str:
    rows = counted(result.rows, "row")
    if result.background:
        return (
            f"No group was found to be treated worse by proxy, in {rows}. A background cannot "
            "show direct discrimination."
        )
    if not result.impact_counts:
        under = [line.group for line in result.impact if line.fails_four_fifths]
        return sentences(
            f"No group was found to be treated worse at {threshold(result)}, in {rows}.",
            f"But {subject(under, 'fails', 'fail')} the four-fifths rule, which this measure leaves "
            "out of the verdict."
            if under
            else "",
        )
    return sentences(
        f"No group was found to be treated worse, in {rows}.",
        _under(
            result, "explained", f"{joined(result.settings['explained_by'])} can account for it"
        ),
        _under(result, "doubtful", "among so many comparisons chance could explain it"),
    )


def _under(result: AuditResult, verdict: str, but: str) -> str:
    """The groups that are under the threshold and yet do not fail, for one reason."""
    lines = sorted((x for x in result.impact if x.four_fifths == verdict), key=worst_first)
    if not lines:
        return ""
    has = subject([line.group for line in lines], "has", "have")
    return f"{has} an impact ratio under {ratio(least_ratio(result))}, but {but}."


def doubts(result: AuditResult) -> list[str]:
    """Why some groups cannot be cleared. The impact table names the small ones together."""
    by_reason: dict[str, list[str]] = {}
    for group in result.groups:
        has_table = result.impact and not result.background
        is_with_the_small = has_table and not group.named and (group.rows or 0) < LEAST_ROWS
        fails_anyway = result.impact_counts and group.fails_four_fifths
        if group.inconclusive and not (is_with_the_small or fails_anyway):
            by_reason.setdefault(group.inconclusive, []).append(group.group)
    return [
        f"{joined(own, _MOST_NAMES)} cannot be cleared{verb(own, ':', '. For each,')} {why}."
        for why, own in by_reason.items()
    ]
