"""A repair in plain words: what changed and for whom, and what it left or created."""

from collections.abc import Sequence

from dprevent.errors import flag
from dprevent.model.terms import LEAST_ROWS
from dprevent.report import audit_wording, cause_wording, finding_wording
from dprevent.report.display import joined, number, percent, rate, ratio, sentences, verb
from dprevent.report.impact_wording import is_small, result_word, worst_first
from dprevent.report.story import Rows, Section, Story, Table
from dprevent.report.term_wording import (
    adverse,
    impact_rule,
    is_combination,
    is_mostly_adverse,
    outcome,
    protected_columns,
    rounded,
    spoken_rate,
    threshold,
)
from dprevent.results.audits import AuditResult
from dprevent.results.impact import ImpactLine
from dprevent.results.repairs import CauseOutcome, CleanResult, CompareResult
from dprevent.text import counted

_AHEAD = 1.05  # the selection ratio from which a group is called favoured

Pair = tuple[ImpactLine, ImpactLine]  # before and after


def story(result: CompareResult, most: int) -> Story:
    """`most` bounds each list, and twice that the table."""
    cleaned = result if isinstance(result, CleanResult) else None
    after = result.after
    opening = [
        sentences(cleaned.refused, cleaned.unfinished) if cleaned else "",
        f"Too few rows are left in {joined(result.vanished)}." if result.vanished else "",
        _created(result),
        _for_four_fifths(cleaned) if cleaned else "",
        _favoured(result),
        *audit_wording.doubts(result.before if result.exit_code == 3 else after),
    ]
    left = cause_wording.causes(after, most)
    sections = [
        _causes(result, most),
        _for_whom(result, 2 * most),
        Section("Causes afterwards", items=left.items, numbered=True, closing=left.closing),
    ]
    if after.direct or after.indirect:
        told = finding_wording.by_cause if after.causes else finding_wording.leading
        sections.append(told(after, "Findings that remain"))
    sections.append(Section("Changes", sentences(*_purposes(cleaned), _quality(result))))
    return Story.of(sentences(_changes(result), _afterwards(result)), opening, sections)


def verdict(result: CompareResult) -> str:
    """That of the table afterwards, by everything that an audit counts."""
    if result.after.verdict == "no findings" and result.exit_code == 3:
        return "inconclusive"
    return result.after.verdict


def _changes(result: CompareResult) -> str:
    rows = f"{result.changed:,} of {counted(result.before.rows, 'row')}"
    if not isinstance(result, CleanResult):
        return f"The two tables differ in {rows}."
    does = "Changed" if result.table_written else "Would change"
    if result.method == "reweigh":
        return f"{does} no cell, since reweigh gives each row a weight."
    if not result.changed:
        return f"{does} nothing, in {counted(result.before.rows, 'row')}."
    if len(result.values) == 1:
        (one,) = result.values
        return f"{does} {one.column} from {one.old} to {one.new} in {rows}."
    values = [f"{v.column} from {v.old} to {v.new} in {v.cells:,}" for v in result.values[:3]]
    if len(result.values) > len(values):
        values.append("others")
    return f"{does} {rows}: {joined(values)}." if values else f"{does} {rows}, by {result.method}."


def _reported(audit: AuditResult) -> str:
    """All that makes an audit's verdict."""
    parts = [counted(len(audit.causes), "cause")] if audit.causes else []
    if audit.direct or audit.indirect:
        parts.append(counted(audit.direct + audit.indirect, "finding"))
    if failing := audit_wording.failing(audit):
        parts.append(f"{counted(len(failing), 'group')} failing {impact_rule(audit)}")
    return joined(parts) or "nothing"


def _afterwards(result: CompareResult) -> str:
    before, after = result.before, result.after
    if verdict(result) == "inconclusive":
        return f"Before, an audit reported {_reported(before)}. Afterwards it is inconclusive."
    if before.settings["all_findings"]:
        left = finding_wording.count(after) if after.verdict == "findings" else "none"
        return f"At {threshold(before)}: {finding_wording.count(before)} before, {left} after."
    standard = "" if before.settings["standard"] == "default" else f" at {threshold(before)}"
    if after.verdict == "no findings":
        return f"An audit{standard} reported {_reported(before)} before, and nothing after."
    failing = [
        f"{line.group} ({ratio(line.adjusted_ratio or line.impact_ratio)})"
        for line in audit_wording.failing(after)
    ]
    named = f": {joined(failing, 3)}" if failing else ""
    return (
        f"An audit{standard} afterwards still reports {_reported(after)}{named}. "
        f"Before, it reported {_reported(before)}."
    )


def _created(result: CompareResult) -> str:
    known = {cause.name for cause in result.before.causes}
    causes = [rounded(c.name, result.after) for c in result.after.causes if c.name not in known]
    against = [f"{one.group} ({one.findings:,})" for one in result.quality.created_against]
    parts = []
    if result.quality.created:
        whom = f", against {joined(against, 4)}" if against else ""
        parts.append(f"The repair created {counted(result.quality.created, 'finding')}{whom}.")
    if causes:
        parts.append(f"New {verb(causes, 'cause', 'causes')}: {joined(causes, 3)}.")
    return " ".join(parts)


def _for_four_fifths(result: CleanResult) -> str:
    if not (grants := result.granted.get("four_fifths")):
        return ""
    groups = [group for group in result.before.groups if group.fails_four_fifths]
    groups = [g for g in groups if not is_combination(g.group, result.before)] or groups
    columns = [one.column for g in groups for one in cause_wording.open_columns(g, result.before)]
    columns = list(dict.fromkeys(columns))
    who = joined([group.group for group in groups], 3) or "the groups that fell short"
    through = f" The gap runs through {joined(columns)}." if columns else ""
    return (
        f"Passing {impact_rule(result.before)} took {counted(grants, 'grant')} that no cause "
        f"called for. These favour {who} over people who are otherwise alike.{through} Naming the "
        "columns that decisions may rest on, with " + flag("explained_by") + ", would avoid that "
        "for the part of the gap that they account for."
    )


def _favoured(result: CompareResult) -> str:
    favoured = [
        f"{new.group} ({new.selection_ratio:.2f})"
        for old, new in zip(result.before.groups, result.after.groups, strict=True)
        if (new.rows or 0) >= LEAST_ROWS and old.selection_ratio and new.selection_ratio
        if new.selection_ratio >= _AHEAD and round(old.selection_ratio, 2) <= 1
    ]
    if not favoured:
        return ""
    return f"Now favoured over the others, by selection ratio: {joined(favoured)}."


def _causes(result: CompareResult, most: int) -> Section:
    if not result.causes:
        return Section("Causes")
    items = [_cause(one, result.before) for one in result.causes[:most]]
    more = f"And {len(result.causes) - most:,} more." if len(result.causes) > most else ""
    intro = f"The share with {outcome(result.before)}, before and after:"
    return Section("Causes", intro, items, numbered=True, closing=more)


def _cause(one: CauseOutcome, before: AuditResult) -> str:
    name = rounded(one.cause, before)
    fate = "An audit still reports it." if one.remains else "No longer reported."
    if one.rate_before is None:
        return f"{name}. {fate}"
    own, own_after, others, others_after = (
        rate(spoken_rate(share, before))
        for share in (
            one.rate_before,
            one.rate_after,
            one.control_rate_before,
            one.control_rate_after,
        )
    )
    return f"{name}: {own} -> {own_after}, and the others {others} -> {others_after}. {fate}"


def _for_whom(result: CompareResult, most: int) -> Section:
    before = result.before
    later = {(line.group, line.role): line for line in result.after.impact}
    pairs = [(old, later[key]) for old in before.impact if (key := (old.group, old.role)) in later]
    groups = [pair for pair in pairs if pair[0].role == "protected"]
    shown = groups
    if len(groups) > most:  # failures first, and then those whom the repair touched most
        shown = [(old, new) for old, new in groups if new.fails_four_fifths or not is_small(old)]
        shown.sort(key=lambda p: (not p[1].fails_four_fifths, -abs(p[0].adverse - p[1].adverse)))
        shown = shown[:most]
    blocks = [
        Rows(heading, [_row(old, new, result) for old, new in own])
        for heading, own in (("Protected", shown), ("Everyone else", _everyone_else(pairs, before)))
        if own
    ]
    if not blocks:
        return Section("For whom")
    what = "Selected" if is_mostly_adverse(before) else "Adverse"
    header = ("Group", "People", "Granted", what, "Impact ratio", "After")
    intro = f"Granted is how many fewer have {adverse(before)}. Groups may overlap."
    if not before.impact_counts:
        intro += " The four-fifths rule is no part of this verdict."
    more = f"{len(groups) - len(shown):,} more groups are in " + flag("json") + "."
    closing = more if len(groups) > len(shown) else ""
    return Section("For whom", intro, table=Table(header, blocks), closing=closing)


def _everyone_else(pairs: Sequence[Pair], before: AuditResult) -> list[Pair]:
    """The lines that are in no protected group by any column, and those of unknown values."""
    protected = {group.group for group in before.groups}
    width = {old.group: len(protected_columns(old.group, before)) for old, _ in pairs}
    widest = max(width.values(), default=0)
    others = [
        (old, new)
        for old, new in pairs
        if old.role in ("other", "reference") and width[old.group] == widest
        if protected.isdisjoint(old.group.split(" & "))
    ]
    others.sort(key=lambda pair: worst_first(pair[1]))
    return others[:5] + [p for p in pairs if p[0].role == "unknown" and width[p[0].group] == 1]


def _row(old: ImpactLine, new: ImpactLine, result: CompareResult) -> tuple[str, ...]:
    before = result.before
    earlier, later = (
        percent(None if x.selection_rate is None else spoken_rate(1 - x.selection_rate, before))
        for x in (old, new)
    )
    return (
        old.group,
        number(old.rows),
        number(old.adverse - new.adverse) if result.changed and old.rows == new.rows else "-",
        f"{earlier} -> {later:>5}",
        f"{ratio(old.impact_ratio)} -> {ratio(new.impact_ratio):>4}",
        result_word(new),
    )


def _purposes(result: CleanResult | None) -> list[str]:
    if not result:
        return []
    purposes = {
        "causes": "to undo causes",
        "four_fifths": f"to pass {impact_rule(result.before)}",
        "findings": "to remove findings",
    }
    parts = [f"{n:,} {text}" for key, text in purposes.items() if (n := result.granted.get(key))]
    said = [f"Granted {joined(parts)}."] if parts else []
    aims_at_fewest = result.method == "minimal" or result.before.settings["all_findings"]
    if result.lower_bound and aims_at_fewest:
        said.append(
            "No repair that only turns refusals into approvals can remove the findings with fewer "
            f"than {counted(result.lower_bound, 'change')}."
        )
    return said


def _quality(result: CompareResult) -> str:
    q = result.quality
    return (
        f"Cells changed or lost: {percent(q.data_loss, 2)}. Frequent rules lost: {percent(q.misses_cost)}; "
        f"new: {percent(q.ghost_cost)}. Findings that the repair created: {q.created:,}."
    )
