"""Results in plain words, shared by the terminal, the report and notebooks."""

from dprevent.model.measures import MEASURES
from dprevent.model.terms import LEAST_ROWS
from dprevent.results.audits import AuditResult, Finding, GroupSummary, Proxy
from dprevent.results.repairs import CleanResult, CompareResult
from dprevent.text import counted, show_number

FOUR_FIFTHS = 0.8
CAUTION = (
    "A finding is statistical evidence, not a legal conclusion. Cleaned decisions are for training "
    "and sharing; they are not a record of what happened."
)


def percent(share: float | None, decimals: int = 1) -> str:
    return "-" if share is None else f"{share:.{decimals}%}"


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def number(count: int | None) -> str:
    return "-" if count is None else f"{count:,}"


def threshold(result: AuditResult) -> str:
    measure = MEASURES[result.settings["measure"]]
    return f"{measure.name} {measure.sign} {show_number(result.settings['alpha'])}"


def _findings(result: AuditResult) -> str:
    return f"{result.direct:,} direct and {result.indirect:,} indirect findings"


def verdict(result: AuditResult) -> str:
    where = f"at {threshold(result)}, in {counted(result.rows, 'row')}"
    if result.verdict == "inconclusive":
        return f"Inconclusive: no findings {where}, but that proves nothing."
    return f"{_findings(result) if result.verdict == 'findings' else 'No findings'} {where}."


def set_aside(result: AuditResult) -> str:
    parts = []
    if result.not_significant:
        parts.append(
            f"Chance could explain {counted(result.not_significant, 'other rule')} past the threshold; "
            "--all-findings counts those too."
        )
    if result.explained:
        parts.append(
            f"A legitimate requirement explains {counted(result.explained, 'other rule')}."
        )
    return " ".join(parts)


def repair_verdict(result: CompareResult) -> str:
    before, after = result.before, result.after
    cleaned = result if isinstance(result, CleanResult) else None
    verb = "Would change" if cleaned and not cleaned.table_written else "Changed"
    left = _findings(after) if after.direct or after.indirect else "none"
    bound = f" Granting alone takes at least {result.lower_bound:,}." if result.lower_bound else ""
    opening = f"At {threshold(before)}: {_findings(before)} before, {left} after."
    problems = [cleaned.refused, cleaned.unfinished] if cleaned else []
    change = f"{verb} {result.changed:,} of {counted(before.rows, 'row')}.{bound}"
    return " ".join(filter(None, [opening, change, *problems]))


def doubts(result: AuditResult) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for group in result.groups:
        if group.inconclusive:
            by_reason.setdefault(group.inconclusive, []).append(group.group)
    return [
        f"Finding nothing proves nothing about {' or '.join(own)}: {why}."
        for why, own in by_reason.items()
    ]


def coverage(result: AuditResult) -> str:
    covered, total = (
        sum(finding.covers for finding in result.findings),
        result.direct + result.indirect,
    )
    which = (
        f"all {counted(total, 'finding')}"
        if covered == total > 1
        else f"{covered:,} of {counted(total, 'finding')}"
    )
    these = "This stands" if len(result.findings) == 1 else f"These {len(result.findings)} stand"
    return f"{these} for {which}, and for {counted(result.rows_covered, 'adverse decision')}."


def sentence(finding: Finding, result: AuditResult) -> str:
    f, measure = finding, result.settings["measure"]
    where = f"Among {f.context}" if f.context else "Overall"
    adverse = " or ".join(result.settings["adverse"])
    value = "unbounded" if f.value is None else f"{f.value:.2f}"
    everyone = f"{f.context_adverse / f.context_rows:.0%} of everyone"
    if result.settings[
        "survey_weight"
    ]:  # the counts are not weighted, so their rates would mislead
        through = f", through {f.proxy}," if f.proxy else ""
        text = (
            f"{where}, {f.group}{through} has a weighted {measure} of {value}, from "
            f"{f.group_adverse:,} of {f.group_rows:,} rows with {adverse}."
        )
    elif f.proxy_rows and f.proxy_adverse is not None:
        name = MEASURES[measure].bound_title
        text = (
            f"{where}, {f.proxy} stands in for {f.group}: {f.proxy_adverse:,} of {f.proxy_rows:,} rows "
            f"there had {adverse}, {f.proxy_adverse / f.proxy_rows:.0%}, against {everyone} ({name} {value})."
        )
    else:
        control = " and ".join(result.settings["reference"]) or "the others"
        by_context = MEASURES[measure].against == "context" and not result.settings["reference"]
        against = everyone if by_context else f"{percent(f.control_rate, 0)} of {control}"
        text = (
            f"{where}, {f.group_adverse:,} of {f.group_rows:,} rows with {f.group} had {adverse}, "
            f"{f.group_adverse / f.group_rows:.0%}, against {against} ({measure} {value})."
        )
    return f"{text} {'Beyond chance' if f.significant else 'Chance could explain this'}."


def proxy_sentence(proxy: Proxy) -> str:
    return (
        f"{proxy.column} stands in for {proxy.group}: {proxy.share_of_group:.0%} of the group have "
        f"{proxy.item}, and make up {proxy.share_of_item:.0%} of those who do."
    )


def after_effects(result: CompareResult) -> list[str]:
    """Groups that still fail the four-fifths rule, or that the repair has put ahead."""
    failing, favoured = [], []
    for old, new in zip(result.before.groups, result.after.groups, strict=True):
        if _judged(new) and new.selection_ratio is not None and old.selection_ratio is not None:
            name = f"{new.group} ({new.selection_ratio:.2f})"
            if new.selection_ratio < FOUR_FIFTHS:
                failing.append(name)
            elif round(new.selection_ratio, 2) > 1 >= round(old.selection_ratio, 2):
                favoured.append(name)
    effects = []
    if result.vanished:
        effects.append(f"Inconclusive: too few rows are left in {', '.join(result.vanished)}.")
    if failing:
        hint = (
            ""
            if result.before.settings["measure"] == "selection-ratio"
            else " --measure selection-ratio repairs that."
        )
        effects.append(f"Still failing the four-fifths rule: {', '.join(failing)}.{hint}")
    if favoured:
        effects.append(f"Now favoured over the others, by selection ratio: {', '.join(favoured)}.")
    return effects


def _judged(group: GroupSummary) -> bool:
    return (group.rows or 0) >= LEAST_ROWS


def quality(result: CompareResult) -> str:
    q = result.quality
    return (
        f"Cells changed or lost: {percent(q.data_loss, 2)}. Frequent rules lost: {percent(q.misses_cost)}; "
        f"new: {percent(q.ghost_cost)}. Findings that the repair created: {q.created:,}."
    )


def terms(result: AuditResult) -> str:
    settings = result.settings
    support = settings["min_support"] or "2% of each group, at least 20"
    if support.endswith("%"):
        support += f" of the whole table ({counted(result.groups[0].support, 'row')})"
    parts = [
        f"Terms: adverse is {' or '.join(settings['adverse'])}",
        f"support {support}",
        f"confidence {settings['min_confidence']}",
        f"contexts of up to {settings['max_context']} of {counted(len(settings['context']), 'column')}",
    ]
    kinds = {
        "in bins": [c.column for c in result.columns if c.cuts],
        "read as codes": settings["categorical"],
    }
    for role in ("identifier", "constant", "outcome"):
        kinds[f"left out as {role}"] = [c.column for c in result.columns if c.role == role]
    for what, names in kinds.items():
        if names:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            parts.append(f"{what}: {', '.join(names[:5])}{more}")
    return "; ".join(parts) + "."
