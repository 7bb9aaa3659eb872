"""What to say of groups that are under the threshold, but not beyond the corrected level."""

from collections.abc import Collection

from dprevent.errors import flag
from dprevent.findings.impact.rule import USUAL_LEVEL
from dprevent.findings.impact.table import ImpactTable
from dprevent.model.settings import Settings
from dprevent.results.impact import ImpactLine
from dprevent.text import listed


def doubt_about(line: ImpactLine, settings: Settings) -> str | None:
    """Why a group that was named by value is not cleared."""
    if line.four_fifths != "doubtful":
        return None
    ratio, p, given = line.impact_ratio, line.p, ""
    if line.adjusted_compared_rate is not None:
        ratio, p, given = line.adjusted_ratio, line.adjusted_p, " after the controls"
    if p is None:
        return "hardly anyone outside it is like it in the controls, so they can explain nothing"
    how = f"it is selected at {ratio:.2f} of the rate of"
    if settings.truth:
        how = "it fares worse than"
    return (
        f"{how} {line.compared_with}{given}, with "
        f"p = {p:.2g}. That is under {USUAL_LEVEL}, but failing takes {line.level:.3g} or less. "
        "More rows would settle it"
    )


def impact_notes(table: ImpactTable, named: Collection[str], settings: Settings) -> list[str]:
    """`named` are the labels of the groups that get a doubt of their own."""
    if not settings.impact_counts:
        if not table.by:
            return []
        option = flag("all_findings") if settings.all_findings else flag("measure")
        return [flag("by") + " is only shown: with " + option + " it is no part of the verdict."]
    doubtful = [
        line.group
        for line in table.lines
        if line.four_fifths == "doubtful" and line.group not in named
    ]
    doubtful += [
        f"{group} (pooled)" for group, own in table.pooled.items() if own.four_fifths == "doubtful"
    ]
    doubtful += [
        f"{line.group} (in {stratum.label})"
        for stratum in table.by
        for line in stratum.groups
        if line.four_fifths == "doubtful"
    ]
    if not doubtful:
        return []
    past = f"have an impact ratio under {float(settings.impact_threshold):g}"
    if settings.truth:
        past = "are past the threshold"
    return [
        f"These {past} with p < "
        f"{USUAL_LEVEL}, which chance could explain among so many comparisons: "
        f"{listed(doubtful, 10)}."
    ]
