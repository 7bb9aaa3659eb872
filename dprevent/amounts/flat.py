"""The table of means as one table, for a file or a data frame."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.results.amounts import AmountGap, AmountLine, AmountResult

_FIGURES = [one.name for one in fields(AmountGap)]


def rows_of_means(engine: Engine, result: AmountResult) -> Relation:
    columns = {"scope": "varchar", "by": "varchar"} if result.by else {}
    columns |= {"group": "varchar", "rows": "bigint", "mean": "double", "control_rows": "bigint"}
    numbers = ["control_mean"]
    if result.settings["log"]:
        numbers += ["geometric_mean", "control_geometric_mean"]
    numbers += [*_FIGURES, "standardized_gap"]
    if any(group.adjusted for group in result.groups):
        numbers += [f"adjusted_{name}" for name in _FIGURES]
    columns |= dict.fromkeys([*numbers, "level"], "double") | {"outcome": "varchar"}
    return engine.load(columns, ([row.get(name) for name in columns] for row in _rows(result)))


def _rows(result: AmountResult) -> Iterator[dict[str, Any]]:
    for group in result.groups:
        yield _flat(group) | {"scope": "overall"}
    for group in result.groups:
        if group.pooled:
            yield vars(group.pooled) | {"scope": "pooled", "group": group.group}
    for stratum in result.by:
        for line in stratum.groups:
            yield _flat(line) | {"scope": "stratum", "by": stratum.label}


def _flat(line: AmountLine) -> dict[str, Any]:
    adjusted = vars(line.adjusted or AmountGap())
    return vars(line) | {f"adjusted_{name}": value for name, value in adjusted.items()}
