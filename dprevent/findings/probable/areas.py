"""The same two estimates from a background: each row's probability is its area's share.

An area is one mix of values, or bins, in the columns that the table and the background share.
"""

from dataclasses import replace

from dprevent.columns.expressions import holds
from dprevent.engines.base import Engine, Relation
from dprevent.findings.audit import Counted
from dprevent.findings.impact.values import read_from, value_key
from dprevent.findings.probable.estimating import compared_line, counted_line
from dprevent.findings.probable.fitting import fit_units
from dprevent.model.terms import Roles, Terms
from dprevent.results.audits import AuditResult
from dprevent.terms.groups import load_members
from dprevent.terms.probabilities import OTHERS


def with_area_estimates(result: AuditResult, audit: Counted) -> AuditResult:
    """Each group against everybody else. The lines are shown, and are no part of the verdict."""
    engine, terms, background = audit.engine, audit.terms, audit.terms.background
    if not (background and background.rows and background.roles):
        return result
    with engine.scope():
        theirs = _count_areas(engine, Relation(background.rows), background.roles, terms)
        units = engine.table(
            "findings/probable.areas_as_units",
            ours=_count_areas(engine, audit.rows, terms.roles, terms),
            theirs=theirs,
            keys=range(len(terms.with_role("context"))),
            members=load_members(engine, theirs, terms.groups),
        )
        by_group = fit_units(engine, units, 2, are_areas=True)
    lines = []
    for group in terms.groups:
        if fits := by_group.get(str(group.id)):
            line = counted_line(fits, 0, group.label, "protected")
            lines.append(compared_line(line, fits, (0, 1), OTHERS, terms.settings, None))
    return replace(result, impact=tuple(lines))


def _count_areas(engine: Engine, rows: Relation, roles: Roles, terms: Terms) -> Relation:
    """`roles` are those that `rows` were read by."""
    shared = terms.with_role("context")
    return engine.table(
        "findings/probable.areas",
        rows=rows,
        read_from=sorted({name for own in shared for name in read_from(roles.columns[own])}),
        keys=[_key(name, roles, terms) for name in shared],
        weighting=roles.weighting,
    )


def _key(name: str, roles: Roles, terms: Terms) -> str:
    """SQL for a row's bin in a column, or else its value, however rare that is."""
    is_binned = any(reading.cuts for reading in terms.readings if reading.column == name)
    bins = [item for column in terms.layout.columns if column.name == name for item in column.items]
    if not (is_binned and bins):
        return value_key(roles.columns[name])
    cases = (f"when {holds(item, roles.columns)} then {n}" for n, item in enumerate(bins))
    return f"case {' '.join(cases)} else -1 end"
