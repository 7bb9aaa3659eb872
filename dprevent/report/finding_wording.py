"""Findings in plain words: how many, whose symptoms they are, and the leading ones."""

from dprevent.errors import flag
from dprevent.model.measures import MEASURES
from dprevent.report.display import joined, rate, sentences
from dprevent.report.story import Section
from dprevent.report.term_wording import (
    adverse,
    outcome,
    rounded,
    spoken_rate,
    the_others,
    threshold,
)
from dprevent.results.audits import AuditResult, Finding, Proxy
from dprevent.text import counted


def count(result: AuditResult) -> str:
    return f"{result.direct:,} direct and {result.indirect:,} indirect findings"


def set_aside(result: AuditResult) -> str:
    parts: list[str] = []
    if result.not_significant:
        parts.append(
            f"Chance could explain {counted(result.not_significant, 'other rule')} past the threshold; "
            + flag("all_findings")
            + " counts those too."
        )
    if result.explained:
        parts.append(
            f"A legitimate requirement explains {counted(result.explained, 'other rule')}."
        )
    return " ".join(parts)


def leading(result: AuditResult, heading: str = "Leading findings") -> Section:
    items = [sentence(finding, result) for finding in result.findings]
    return Section(heading, _coverage(result) if items else "", items, numbered=True)


def by_cause(result: AuditResult, heading: str = "Findings") -> Section:
    """Their count, given to their causes, and the leading ones among those that have none."""
    total = result.direct + result.indirect
    if not total:
        return Section(heading, sentences(f"None at {threshold(result)}.", set_aside(result)))
    found = (
        f"{total:,} at {threshold(result)} ({result.direct:,} direct, {result.indirect:,} indirect). "
        "Each is a group that fares worse in some context."
    )
    items = [sentence(finding, result) for finding in result.findings if not finding.cause]
    if not result.causes:
        intro = sentences(found, set_aside(result), _coverage(result))
        return Section(heading, intro, items, numbered=True)
    given = [f"{c.findings:,} to cause {n}" for n, c in enumerate(result.causes, 1) if c.findings]
    symptoms = f"The audit traces {joined(given)}." if given else ""
    left = total - sum(cause.findings for cause in result.causes)
    if not left:
        return Section(heading, sentences(found, symptoms, set_aside(result)))
    rest = f"No cause was found for {left:,}"
    rest += ", led by these:" if items else ". " + flag("findings") + " FILE writes them all."
    intro = sentences(found, symptoms, set_aside(result), rest)
    return Section(heading, intro, items, numbered=True)


def _coverage(result: AuditResult) -> str:
    covered = sum(finding.covers for finding in result.findings)
    total = result.direct + result.indirect
    which = (
        f"all {counted(total, 'finding')}"
        if covered == total > 1
        else f"{covered:,} of {counted(total, 'finding')}"
    )
    these = "This stands" if len(result.findings) == 1 else f"These {len(result.findings)} stand"
    return f"{these} for {which}, and for {counted(result.rows_covered, 'adverse decision')}."


def sentence(finding: Finding, result: AuditResult) -> str:
    f, measure = finding, MEASURES[result.settings["measure"]]
    where = f"Among {rounded(f.context, result)}" if f.context else "Overall"
    proxy = rounded(f.proxy, result)
    value = "unbounded" if f.value is None else f"{f.value:.2f}"
    if result.settings["survey_weight"]:  # the counts are not weighted, so their rates mislead
        through = f", through {proxy}," if proxy else ""
        text = (
            f"{f.group}{through} has a weighted {measure.name} of {value}, from "
            f"{f.group_adverse:,} of {f.group_rows:,} rows with {adverse(result)}"
        )
    elif f.proxy_rows and f.proxy_adverse is not None:
        had = _had(f.proxy_adverse, f.proxy_rows, "there", result)
        text = (
            f"{proxy} stands in for {f.group}: {had}, against {_everyone(f, result)} "
            f"({measure.bound_title} {value})"
        )
    else:
        had = _had(f.group_adverse, f.group_rows, f"with {f.group}", result)
        text = f"{had}, against {_compared(f, result)} ({measure.name} {value})"
    if not result.settings["all_findings"]:  # then every finding is beyond chance
        return f"{where}, {text}."
    return f"{where}, {text}. {'Beyond chance' if f.significant else 'Chance could explain this'}."


def _spoken(adverse_rate: float, result: AuditResult) -> float:
    """The papers' count keeps to the adverse rate, which its measure is made of."""
    spoken = None if result.settings["all_findings"] else spoken_rate(adverse_rate, result)
    return adverse_rate if spoken is None else spoken


def _had(adverse_rows: int, rows: int, which: str, result: AuditResult) -> str:
    share = _spoken(adverse_rows / rows, result)
    what = adverse(result) if result.settings["all_findings"] else outcome(result)
    return f"{round(share * rows):,} of {rows:,} rows {which} had {what}, {rate(share)}"


def _everyone(finding: Finding, result: AuditResult) -> str:
    return f"{rate(_spoken(finding.context_adverse / finding.context_rows, result))} of everyone"


def _compared(finding: Finding, result: AuditResult) -> str:
    settings = result.settings
    by_context = MEASURES[settings["measure"]].against == "context" and not settings["reference"]
    if finding.control_rate is None or (by_context and settings["all_findings"]):
        return _everyone(finding, result)
    others = f"{rate(_spoken(finding.control_rate, result))} of {the_others(finding.group, result)}"
    return f"{others} and {_everyone(finding, result)}" if by_context else others


def proxy_sentence(proxy: Proxy, result: AuditResult) -> str:
    return (
        f"{proxy.column} stands in for {proxy.group}: {proxy.share_of_group:.0%} of the group have "
        f"{rounded(proxy.item, result)}, and make up {proxy.share_of_item:.0%} of those who do."
    )
