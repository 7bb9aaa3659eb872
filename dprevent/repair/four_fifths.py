"""How many grants bring the groups that fail the four-fifths rule up to it."""

from dprevent.causes.assess import Assessment
from dprevent.model.terms import Group


def grants_needed(assessed: Assessment) -> dict[Group, int]:
    return {}
