"""Measure k, l, t and the risk of re-identification, from nothing but a table's own cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.columns import expressions
from dprevent.engines.base import Engine, Relation
from dprevent.model.columns import Field
from dprevent.model.privacy import Protection, Requirement
from dprevent.privacy.domains import Domain
from dprevent.results.privacy import Contribution, Diversity, Exposure
from dprevent.tables.source import Table
from dprevent.text import show_number

_SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 1000)  # where each band of class sizes starts
_DIGITS = 10  # past these, a figure is the engine's rounding


@dataclass(frozen=True)
class ClassKey:
    """A column that tells classes apart, in SQL."""

    name: str
    text: str
    folded: str | None  # where its texts are compared folded


def classes_of(
    engine: Engine, table: Table, keys: Sequence[Field], sensitive: Sequence[Domain], *, fold: bool
) -> Relation:
    """With `fold`, cells that differ only in case or spaces are alike."""
    class_keys = []
    for key in keys:
        text, folds = expressions.text(key), fold and key.storage in ("text", "other")
        folded = expressions.fold(text) if folds else None
        class_keys.append(ClassKey(f"key_{key.position}", text, folded))
    return engine.table(
        "privacy/exposure.classes",
        rows=table.rows,
        cells={
            f.position: expressions.text(f) if f.storage == "other" else f"c{f.position}"
            for f in (*keys, *(domain.field for domain in sensitive))
        },
        keys=class_keys,
        key_names=[key.name for key in class_keys],
        sensitive=sensitive,
    )


def diversity(
    engine: Engine, classes: Relation, sensitive: Sequence[Domain], rows: int, need: Requirement
) -> Relation:
    each = [
        engine.view("privacy/diversity", classes=classes, domain=domain, total=rows, c=need.c)
        for domain in sensitive
    ]
    return engine.union(each)


def failing_classes(
    engine: Engine, classes: Relation, sensitive: Sequence[Domain], rows: int, need: Requirement
) -> Relation:
    measured = diversity(engine, classes, sensitive, rows, need)
    return engine.table(
        "privacy/exposure.failing", measured=measured, diversities=need.diversities, t=need.t
    )


def exposure(
    engine: Engine,
    classes: Relation,
    sensitive: Sequence[Domain],
    protection: Protection,
    parts: Relation | None = None,
) -> Exposure:
    """l and t are measured on `parts`, where a class has parts that can be told apart."""
    bands = engine.fetch("privacy/exposure.class_sizes", classes=classes, starts=_SIZES)
    rows, count = sum(band.row_count for band in bands), sum(band.classes for band in bands)
    columns = []
    if sensitive:
        measured = diversity(engine, parts or classes, sensitive, rows, protection.requirement)
        worst = {
            row[0]: row[1:] for row in engine.numbers("privacy/exposure.worst", measured=measured)
        }
        columns = [
            Diversity(domain.name, bool(domain.numbers), *map(_tidy, worst[domain.position]))
            for domain in sensitive
        ]
    return Exposure(
        rows=rows,
        k=bands[0].smallest,
        l=min((column[protection.diversity] for column in columns), default=None),
        t=max((column.t for column in columns), default=None),
        diversity=protection.diversity,
        classes=count,
        unique_rows=bands[0].row_count if bands[0].start == 1 else 0,
        highest_risk=1 / bands[0].smallest,
        average_risk=count / rows,
        class_sizes={_band(band.start): band.row_count for band in bands},
        sensitive=tuple(columns),
    )


def missed(found: Exposure, need: Requirement) -> list[str]:
    """Each part of the requirement that the table does not meet."""
    misses = [f"k is {found.k:,}, under {need.k:,}"] if found.k < need.k else []
    for column in found.sensitive:
        misses += [
            f"l of '{column.column}' is {column[kind]:.4g}, under {show_number(least)}"
            for kind, least in need.diversities.items()
            if column[kind] < least
        ]
        if need.t and column.t > need.t:
            misses.append(f"t of '{column.column}' is {column.t:.4g}, over {show_number(need.t)}")
    return misses


def contributions(
    engine: Engine, classes: Relation, keys: Sequence[Field], rows: int
) -> list[Contribution]:
    found = {
        row.place: row
        for row in engine.fetch("privacy/exposure.without", classes=classes, keys=keys)
    }
    columns = [
        Contribution(key.name, found[key.position].unique_rows, found[key.position].classes / rows)
        for key in keys
    ]
    return sorted(columns, key=lambda c: (c.average_risk_without, c.unique_rows_without))


def _tidy(figure: float) -> float:
    figure = round(float(figure), _DIGITS)
    return int(figure) if figure.is_integer() else figure


def _band(start: int) -> str:
    if start == _SIZES[-1]:
        return f"{start}+"
    last = _SIZES[_SIZES.index(start) + 1] - 1
    return f"{start}..{last}" if last > start else str(start)
