"""The whole impact table as one table, for a file or a data frame."""

from collections.abc import Iterator, Sequence
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.findings.probable.flat import estimate_rows
from dprevent.results.audits import AuditResult, GroupSummary
from dprevent.results.errors import ErrorsResult
from dprevent.results.estimates import EstimatedAudit
from dprevent.results.impact import ImpactLine

_COLUMNS = {
    "group": "varchar",
    "role": "varchar",
    "applicants": "bigint",
    "selected": "bigint",
    "selection_rate": "double",
    "compared_with": "varchar",
    "compared_rate": "double",
    "impact_ratio": "double",
    "four_fifths": "varchar",
    "shortfall": "double",
    "z": "double",
    "p": "double",
    "level": "double",
    "small": "boolean",
}
_WITH_STRATA = {"scope": "varchar", "by": "varchar", **_COLUMNS}
_WITH_STRATA |= {"odds_ratio": "double", "low": "double", "high": "double"}


def impact_rows(engine: Engine, result: AuditResult) -> Relation:
    if result.background or isinstance(result, EstimatedAudit):
        return estimate_rows(engine, result)
    columns = _WITH_STRATA if result.by else _COLUMNS
    if any(group.adjusted for group in result.groups):
        columns = columns | {"adjusted_ratio": "double", "adjusted_p": "double"}
    if isinstance(result, ErrorsResult):
        columns = {
            "error": "varchar",
            **columns,
            "error_rate": "double",
            "compared_error_rate": "double",
        }
    return engine.load(columns, ([row.get(name) for name in columns] for row in _rows(result)))


def _rows(result: AuditResult) -> Iterator[dict[str, Any]]:
    for line in result.impact:
        yield _counted(line) | {"scope": "overall"}
    groups: Sequence[GroupSummary] = result.groups
    if isinstance(result, ErrorsResult):
        groups = [side for group in result.groups for side in group.errors]
    for group in groups:
        if group.pooled:
            yield vars(group.pooled) | {
                "error": getattr(group, "error", None),
                "scope": "pooled",
                "group": group.group,
                "role": "protected",
            }
    for stratum in result.by:
        for line in (*stratum.groups, *stratum.others):
            yield _counted(line) | {"scope": "stratum", "by": stratum.label}


def _counted(line: ImpactLine) -> dict[str, Any]:
    return vars(line) | {"applicants": line.rows, "selected": line.rows - line.adverse}
