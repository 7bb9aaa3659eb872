"""The estimates as one table, for a file or a data frame: a row for each group and method."""

from collections.abc import Iterable, Iterator
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.results.audits import AuditResult
from dprevent.results.estimates import EstimatedAudit, EstimatedLine
from dprevent.results.impact import ImpactLine

_COLUMNS = {
    **dict.fromkeys(("scope", "by", "group", "role", "estimate"), "varchar"),
    "applicants": "bigint",
    **dict.fromkeys(("selection_rate", "rate_low", "rate_high"), "double"),
    "compared_with": "varchar",
    **dict.fromkeys(("compared_rate", "gap", "low", "high"), "double"),
    **dict.fromkeys(("impact_ratio", "ratio_low", "ratio_high", "adverse_ratio"), "double"),
    **dict.fromkeys(("four_fifths", "result", "standing"), "varchar"),
    **dict.fromkeys(("shortfall", "z", "p", "level"), "double"),
    "small": "boolean",
}


def estimate_rows(engine: Engine, result: AuditResult) -> Relation:
    rows = list(_rows(result.impact, "overall"))
    if isinstance(result, EstimatedAudit):
        rows += [*_rows(result.adjusted, "adjusted"), *_rows(result.pooled, "pooled")]
    for stratum in result.by:
        rows += _rows((*stratum.groups, *stratum.others), "stratum", stratum.label)
    columns = {name: kind for name, kind in _COLUMNS.items() if result.by or name != "by"}
    return engine.load(columns, ([row.get(name) for name in columns] for row in rows))


def _rows(
    lines: Iterable[ImpactLine], scope: str, by: str | None = None
) -> Iterator[dict[str, Any]]:
    for line in lines:
        if isinstance(line, EstimatedLine):
            own = ("group", "role", "compared_with", "standing", "level", "small")
            shared = {name: line[name] for name in own} | {"applicants": line.rows}
            for name, estimate in line.estimates.items():
                figures = vars(estimate) if estimate else {}
                yield shared | figures | {"scope": scope, "by": by, "estimate": name}
