"""Results as plain text, for a terminal or a pipe."""

import textwrap
from collections.abc import Iterator, Sequence

from dprevent.model.results import (
    AuditResult,
    CleanResult,
    CompareResult,
    Finding,
    Result,
    UndoResult,
)
from dprevent.model.text import counted, printable, show_number

WIDTH = 80
_MOST_GROUPS = 40


def render(result: Result) -> str:
    if isinstance(result, AuditResult):
        blocks = _audit(result)
    elif isinstance(result, CompareResult):
        blocks = _clean(result)
    else:
        assert isinstance(result, UndoResult)
        blocks = iter(
            [paragraph(f"Restored {counted(result.restored, 'cell')} in {result.target}.")]
        )
    return "\n\n".join(filter(None, blocks))


def paragraph(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest or " " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is text, and goes on a line of its own where it is too long."""
    cells = [header, *([printable(cell) for cell in row] for row in rows[:_MOST_GROUPS])]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    widths[0] = min(widths[0], WIDTH - sum(width + 2 for width in widths[1:]))
    lines = []
    for name, *numbers in cells:
        start = name.ljust(widths[0]) if len(name) <= widths[0] else f"{name}\n{' ' * widths[0]}"
        lines.append("  ".join([start, *map(str.rjust, numbers, widths[1:])]))
    if len(rows) > _MOST_GROUPS:
        lines.append(f"and {len(rows) - _MOST_GROUPS:,} more, which --json lists")
    return "\n".join(lines)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _threshold(result: AuditResult) -> str:
    return f"{result.settings['measure']} >= {show_number(result.settings['alpha'])}"


def _findings(result: AuditResult) -> str:
    return f"{result.direct:,} direct and {result.indirect:,} indirect findings"


def _audit(result: AuditResult) -> Iterator[str]:
    opening = {"findings": _findings(result), "no findings": "No findings"}.get(
        result.verdict, "Inconclusive: no findings, but none could be expected"
    )
    verdict = f"{opening} at {_threshold(result)}, in {counted(result.rows, 'row')}."
    if result.not_significant:
        verdict += (
            f" Chance could explain {counted(result.not_significant, 'further rule')} past the "
            "threshold; --all-findings counts those too."
        )
    yield paragraph(verdict)
    yield _table(
        ["Group", "Rows", "Adverse", "Selection ratio", "Findings"],
        [
            [
                g.group,
                f"{g.rows or 0:,}",
                _percent(g.adverse_rate),
                _ratio(g.selection_ratio),
                f"{g.direct + g.indirect:,}",
            ]
            for g in result.groups
        ],
    )
    yield _doubts(result)
    yield _leading(result, "Leading findings:")
    yield _terms(result)


def _doubts(result: AuditResult) -> str:
    return "\n".join(
        paragraph(f"Finding nothing proves nothing about {g.group}: {g.inconclusive}.", rest="  ")
        for g in result.groups
        if g.inconclusive
    )


def _leading(result: AuditResult, heading: str) -> str:
    sentences = [
        paragraph(_sentence(finding, result), f"{number:>2}. ")
        for number, finding in enumerate(result.findings, 1)
    ]
    return "\n".join([heading, *sentences]) if sentences else ""


def _sentence(finding: Finding, result: AuditResult) -> str:
    where = f"Among {finding.context}" if finding.context else "Overall"
    counts = (
        f"{where}, {finding.group_adverse:,} of {finding.group_rows:,} rows with {finding.group} "
        f"are adverse, {finding.group_adverse / finding.group_rows:.0%}, against "
        f"{finding.context_adverse / finding.context_rows:.0%} of everyone"
    )
    value = "unbounded" if finding.value is None else f"{finding.value:.2f}"
    chance = "" if finding.significant else " Chance could explain this."
    if finding.proxy:
        return f"{counts}. The proxy {finding.proxy} alone shows it (elb {value}).{chance}"
    return f"{counts} ({result.settings['measure']} {value}).{chance}"


def _terms(result: AuditResult) -> str:
    settings = result.settings
    support = settings["min_support"] or "2% of each group, at least 20"
    parts = [
        f"Terms: adverse is {' or '.join(settings['adverse'])}",
        f"support {support}",
        f"confidence {settings['min_confidence']}",
        f"contexts of up to {settings['max_context']} of {counted(len(settings['context']), 'column')}",
    ]
    for role in ("identifier", "constant", "outcome"):
        if names := [column.column for column in result.columns if column.role == role]:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            parts.append(f"left out as {role}: {', '.join(names[:5])}{more}")
    return paragraph("; ".join(parts) + ".")


def _clean(result: CompareResult) -> Iterator[str]:
    before, after = result.before, result.after
    verb = "Changed"
    if isinstance(result, CleanResult):
        verb = verb if result.table_written else "Would change"
        yield paragraph(" ".join(filter(None, [result.refused, result.unfinished])))
    bound = (
        f" No repair of this kind can change under {result.lower_bound:,}."
        if result.lower_bound
        else ""
    )
    yield paragraph(
        f"{verb} {result.changed:,} of {counted(before.rows, 'row')}.{bound} At {_threshold(before)}: "
        f"{_findings(before)} before, {_findings(after) if after.verdict == 'findings' else 'none'} after."
    )
    yield _table(
        ["Group", "Rows", "Adverse before", "after", "Selection ratio before", "after"],
        [
            [
                old.group,
                f"{old.rows or 0:,}",
                *(_percent(group.adverse_rate) for group in (old, new)),
                *(_ratio(group.selection_ratio) for group in (old, new)),
            ]
            for old, new in zip(before.groups, after.groups, strict=True)
        ],
    )
    yield _doubts(before)
    yield _leading(after, "Findings that remain:")
    yield _terms(before)
    yield "\n".join(printable(f"Wrote {name}") for name in getattr(result, "written", ())[:10])
