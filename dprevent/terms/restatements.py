"""Columns that only say again who is in a group, such as a race code beside a race."""

from dprevent.columns.formats import words_in
from dprevent.columns.profiler import ColumnProfiler
from dprevent.model.terms import Roles

_MOST_VALUES = 200
# How many of a group's rows a column may misplace, and how many if its name says the same thing.
_MOST_WRONG, _MOST_WRONG_IF_NAMED_ALIKE = 0.02, 0.2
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
        most = _MOST_WRONG_IF_NAMED_ALIKE if _named_alike(name, restated) else _MOST_WRONG
        if row.without_it and row.misplaced <= most * row.without_it:
            restatements[name] = restated
    return restatements


def _named_alike(one: str, other: str) -> bool:
    own, theirs = (set(words_in(name)) - _GENERAL_WORDS for name in (one, other))
    return bool(own & theirs) or any(own & same and theirs & same for same in _SAME_MEANING)
