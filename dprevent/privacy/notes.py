"""What a user should know about how their table was read, and what its guarantee leaves open."""

from collections.abc import Sequence

from dprevent.columns.markers import marker_notes
from dprevent.errors import flag
from dprevent.model.privacy import Requirement
from dprevent.privacy.domains import Domain
from dprevent.results.privacy import Exposure


def reading_notes(
    quasi: Sequence[Domain], sensitive: Sequence[Domain], need: Requirement
) -> list[str]:
    return (
        marker_notes(domain.column for domain in (*quasi, *sensitive))
        + [
            f"'{domain.name}' is published, and its loss and earlier risk are measured, by the day."
            for domain in quasi
            if domain.by_day
        ]
        + [
            f"For t, near values of '{domain.name}' count as alike. If they are codes, add "
            + flag("categorical")
            + "."
            for domain in sensitive
            if need.t and domain.numbers > 2 and not domain.is_date
        ]
    )


def guarantee_notes(found: Exposure, need: Requirement) -> list[str]:
    return [
        f"Some class has just one value of '{column.column}', which gives it away. "
        + flag("l")
        + " or "
        + flag("t")
        + " prevents that."
        for column in found.sensitive
        if column.distinct < 2 and not need.on_sensitive
    ]
