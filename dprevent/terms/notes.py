"""What a user should know about how their table was read."""

from dprevent.columns.markers import marker_notes
from dprevent.errors import flag
from dprevent.model.columns import USUAL_FIRST_YEAR
from dprevent.model.terms import Terms
from dprevent.terms.decision import Decision
from dprevent.text import counted, listed


def left_out_notes(terms: Terms, values: str) -> list[str]:
    """`values` names what the decision's cells hold, when they are not empty but do not count."""
    if not terms.left_out:
        return []
    causes = [f"'{terms.roles.decision.field.name}' is empty", values]
    if terms.roles.truth:
        causes.append(f"'{terms.roles.truth[0].column}' is unknown")
    causes += [match.label for match in terms.roles.exclude]
    return [f"Left out {counted(terms.left_out, 'row')} where {' or '.join(filter(None, causes))}."]


def notes_on(terms: Terms, decision: Decision) -> list[str]:
    name = terms.roles.decision.field.name
    notes = left_out_notes(terms, listed((value.shown for value in decision.left_out), 5))
    if len(decision.favourable) > 1 and not terms.roles.needs_number:
        notes.append(
            f"These values of '{name}' count as favourable: "
            f"{listed((value.shown for value in decision.favourable), 10)}. "
            "Use " + flag("exclude") + " for any that is not a decision."
        )
    notes += decision.truth_notes
    notes += [
        f"'{reading.column}' is missing in {counted(reading.missing, 'row')}, which hides who is in a group."
        for reading in terms.readings
        if reading.role == "protected" and 10 * reading.missing > terms.rows
    ]
    notes += marker_notes(
        c for name, c in terms.roles.columns.items() if name != terms.roles.weight
    )
    notes += [
        f"Two-digit years in '{column.field.name}' are read as {column.first_year} to "
        f"{column.first_year + 99}."
        for column in terms.roles.columns.values()
        if column.first_year != USUAL_FIRST_YEAR
    ]
    if outcomes := terms.with_role("outcome"):
        notes.append(
            f"Left out of contexts, as filled in after the decision: {listed(outcomes)}. "
            "A cleaned decision will contradict them."
        )
    if restating := terms.with_role("restatement"):
        notes.append(
            f"Left out of contexts, as only restating who is in a group: {listed(restating)}. Use "
            + flag("proxy")
            + " for any that is a fact of its own."
        )
    if telling := [reading.column for reading in terms.readings if reading.gives_decision_away]:
        notes.append(
            f"These columns give the decision away: {listed(telling)}. They stay in contexts, since "
            "perfect redlining looks the same. Use "
            + flag("ignore")
            + " for any that only records the outcome."
        )
    if background := terms.background:
        unmatched = f" No match for {counted(background.unmatched_count, 'key')}: {listed(background.unmatched, 5)}."
        notes.append(
            f"The background covers {background.covered:,} of {counted(terms.rows, 'row')}."
            f"{unmatched if background.unmatched else ''} Its bounds hold only if it describes the "
            "same people as the table."
        )
    return notes
