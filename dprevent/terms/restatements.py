"""Columns that only say again who is in a group, such as a race code beside a race."""

from dprevent.columns.formats import words_in
from dprevent.columns.profiler import ColumnProfiler
from dprevent.model.terms import Roles

_MOST_VALUES = 200
_SAME_MEANING = ({"sex", "gender"}, {"age", "birth", "born", "dob", "yob"}, {"race", "ethnicity"})
_GENERAL_WORDS = {"applicant", "derived", "code", "status", "type", "group", "is", "of", "id"}
# A place may be wholly segregated, and is then the plainest proxy of all.
_PLACES = {"zip", "zipcode", "postcode", "postal", "tract", "area", "district", "region", "city"}
_PLACES |= {"town", "county", "ward", "neighbourhood", "neighborhood", "branch", "site", "school"}


def find_restatements(profiler: ColumnProfiler, roles: Roles) -> dict[str, str]:
    """Each such column, with the protected column that it restates."""
    columns = {
        profiler.columns[name].field.position: name
        for name, shape in profiler.shapes.items()
        if 1 <= shape.spellings <= min(_MOST_VALUES, shape.records / 10)
        and _PLACES.isdisjoint(words_in(name))
    }
    if not columns or not roles.protected:
        return {}
    protected = roles.control_columns
    own_bits = {
        name: sum(1 << n for n, match in enumerate(roles.protected) if match.column == name)
        for name in protected
    }
    conditions = profiler.engine.load(
        {"protected": "integer", "own_bit": "bigint", "column_bits": "bigint", "barred": "bigint"},
        [
            (protected.index(m.column), 1 << n, own_bits[m.column], roles.barring_bits[m.column])
            for n, m in enumerate(roles.protected)
        ],
    )
    found = profiler.engine.fetch(
        "terms/misplaced", values=profiler.values, places=list(columns), conditions=conditions
    )
    restatements = {}
    for row in found:
        name, restated = columns[row.place], protected[row.protected]
        if row.without_it and row.misplaced <= _most_misplaced(name, restated) * row.without_it:
            restatements[name] = restated
    return restatements


def _most_misplaced(one: str, other: str) -> float:
    """How many of a group's rows a column may misplace: more, the more alike the two are named."""
    own, theirs = (set(words_in(name)) - _GENERAL_WORDS for name in (one, other))
    if own and own == theirs:
        return 0.9
    alike = own & theirs or any(own & same and theirs & same for same in _SAME_MEANING)
    return 0.2 if alike else 0.02
