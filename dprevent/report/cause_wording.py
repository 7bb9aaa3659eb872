"""Why a group fares worse, in plain words: the causes, the columns of its gap, and the controls."""

from collections.abc import Sequence

from dprevent.errors import flag
from dprevent.report.display import capital, joined, odds_ratio, p_is, people, rate, ratio, verb
from dprevent.report.story import Section
from dprevent.report.term_wording import (
    adverse,
    is_combination,
    outcome,
    rounded,
    spoken_rate,
    the_others,
)
from dprevent.results.audits import AuditResult, GroupSummary
from dprevent.results.causes import Cause, Through

_MOST_COLUMNS = 3
_UNLIKE = 0.03  # from here, the others' rate is no guide to what a cause's rows would have had


def causes(result: AuditResult, most: int) -> Section:
    if not result.causes:
        return Section("Causes")
    closing = (
        "A cause is what the table's own columns cannot account for; a column that it lacks might. "
        f"Odds ratios are of {adverse(result)}, with 95% intervals."
    )
    if result.background:
        closing = (
            "With a background, only causes by proxy can be seen, and no other column is held "
            "equal: one of them, or one that the table lacks, might account for the gap."
        )
    if len(result.causes) > most:
        closing = f"Of {len(result.causes)} causes, these harm most people. {closing}"
    items = [_sentence(cause, result) for cause in result.causes[:most]]
    return Section("Causes", items=items, numbered=True, closing=closing)


def _sentence(cause: Cause, result: AuditResult) -> str:
    among = f" among {rounded(cause.context, result)}" if cause.context else ""
    what, others = f"Direct: {cause.group}{among}", the_others(cause.group, result)
    harmed = f"About {cause.harmed:,} harmed"
    if cause.proxy:
        what = f"By proxy: {rounded(cause.proxy, result)} stands in for {cause.group}{among}"
        others = "the others"
        if cause.harmed_in_group is not None:
            harmed += f", {cause.harmed_in_group:,} of them in the group"
    own, control, expected = (
        rate(spoken_rate(share, result))
        for share in (cause.rate, cause.control_rate, cause.expected_rate)
    )
    against = f"{control} of {others}"
    if abs(cause.expected_rate - cause.control_rate) >= _UNLIKE:
        against += f", and {expected} expected without this cause"
    return (
        f"{what}. {own} of these {people(cause.rows)} had {outcome(result)}, against {against}. "
        f"{harmed}; {odds_ratio(cause.odds_ratio, cause.low, cause.high)}, {p_is(cause.p)}."
    )


def open_columns(group: GroupSummary, result: AuditResult) -> list[Through]:
    """The main columns of its gap that nobody has yet called legitimate, or a proxy."""
    settled = {*result.settings["explained_by"], *result.settings["proxy"]}
    return [one for one in group.through if one.column not in settled][:_MOST_COLUMNS]


def shares(columns: Sequence[Through]) -> str:
    first, *rest = columns[:_MOST_COLUMNS]
    share = "all" if first.share >= 0.995 else f"{first.share:.0%}"
    later = [f"{one.share:.0%} through {one.column}" for one in rest]
    return joined([f"{share} of the gap runs through {first.column}", *later])


def if_legitimate(group: GroupSummary, result: AuditResult) -> str:
    """What the user must settle about a group that fails with no cause."""
    if not (columns := open_columns(group, result)):
        return ""
    options = " ".join(flag("explained_by") + f" {one.column}" for one in columns)
    that = verb(columns, "that column", "those columns")
    return (
        f"{capital(shares(columns))}. If decisions may rest on {that}, {options} would treat "
        f"{verb(columns, 'it', 'them')} as legitimate."
    )


def _worst_first(groups: Sequence[GroupSummary], result: AuditResult) -> list[GroupSummary]:
    """A combination is left out unless it fails while none of its parts does."""
    failing = {group.group for group in groups if group.fails_four_fifths}
    return sorted(
        (
            group
            for group in groups
            if not is_combination(group.group, result)
            or (group.fails_four_fifths and failing.isdisjoint(group.group.split(" & ")))
        ),
        key=lambda group: (not group.fails_four_fifths, group.impact_ratio or 0),
    )


def gaps(result: AuditResult, most: int, told: GroupSummary | None) -> Section:
    """`told` is a group whose gap the opening has split already."""
    groups = [g for g in _worst_first(result.groups, result) if g.through and g is not told]
    items = [f"{group.group}: {shares(group.through)}." for group in groups[:most]]
    return Section("What the gaps run through", items=items, closing=_more(groups, most))


def after_controls(result: AuditResult, most: int) -> Section:
    groups = [group for group in _worst_first(result.groups, result) if group.adjusted]
    if not groups:
        return Section("After controls")
    intro = (
        f"Among people alike in {joined(result.settings['explained_by'], 10)}, "
        f"with odds of {adverse(result)}:"
    )
    items = [_adjusted(group, result) for group in groups[:most]]
    return Section("After controls", intro, items, closing=_more(groups, most))


def _adjusted(group: GroupSummary, result: AuditResult) -> str:
    own, others = group.adjusted, the_others(group.group, result)
    assert own
    if own.p is None:
        return f"{group.group}: too few of {others} are like it to tell."
    points = f"{abs(own.gap) * 100:.1f} points {'worse' if own.gap > 0 else 'better'}"
    return (
        f"{group.group} fares {points} than {others}: impact ratio {ratio(own.impact_ratio)}, "
        f"{odds_ratio(own.odds_ratio, own.low, own.high)}, {p_is(own.p)}."
    )


def _more(groups: Sequence[GroupSummary], most: int) -> str:
    if len(groups) <= most:
        return ""
    return f"And {len(groups) - most:,} more, which " + flag("json") + " lists."
