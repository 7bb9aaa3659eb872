"""A user's own hierarchy, in the ARX layout: one line per value, from specific to general."""

import csv
import io
from dataclasses import replace
from pathlib import Path

from dprevent.engines.base import Engine
from dprevent.errors import LimitError, TableError
from dprevent.model import limits
from dprevent.privacy.domains import Domain
from dprevent.text import counted, fold, listed

_Value = tuple[float | None, str | None]  # a number, or else a folded text


def with_hierarchy(engine: Engine, domain: Domain, path: Path) -> Domain:
    """The domain in the hierarchy's order, each value with its ancestors."""
    ancestors = _ancestors(_lines(path), domain, path)
    levels = len(next(iter(ancestors.values())))
    names = {f"name_{level}": "varchar" for level in range(1, levels + 1)}
    ancestors.setdefault((None, ""), ("*",) * levels)  # the empty cell need not be listed
    tree = engine.load(
        {"number": "double", "folded": "varchar", **names},
        [(*value, *above) for value, above in ancestors.items()],
    )
    if lacking := engine.fetch("privacy/hierarchy.lacking", domain=domain, tree=tree):
        shown = (row.shown or domain.column.show(row.number) for row in lacking)
        raise TableError(
            f"The hierarchy {path} lacks {counted(lacking[0].lacking, 'value')} of "
            f"'{domain.name}': {listed(shown)}. Add a line for each, or leave the hierarchy out."
        )
    paths = {level: list(names)[level - 1 :][::-1] for level in range(levels, 0, -1)}
    codes = engine.table("privacy/hierarchy.codes", domain=domain, tree=tree, paths=paths)
    return replace(domain, codes=codes, levels=levels)


def _lines(path: Path) -> dict[int, list[str]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        delimiter = next((mark for mark in ";\t" if mark in text.strip().partition("\n")[0]), ",")
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        lines = {line: list(map(str.strip, row)) for line, row in enumerate(reader, 1)}
    except (UnicodeDecodeError, csv.Error) as error:
        raise TableError(f"The hierarchy {path} is not delimited text in UTF-8: {error}") from error
    return {number: cells for number, cells in lines.items() if any(cells)}


def _ancestors(
    lines: dict[int, list[str]], domain: Domain, path: Path
) -> dict[_Value, tuple[str, ...]]:
    """A short line ends in `*`, as every line does."""
    levels = max(map(len, lines.values()), default=0) - 1
    if levels < 1:
        raise TableError(
            f"The hierarchy {path} needs one line for each value of '{domain.name}', "
            "with the value first and wider terms after it, as in 34;30-39;*."
        )
    if levels > limits.HIERARCHY_LEVELS:
        raise LimitError(f"{path} has {levels} levels; the limit is {limits.HIERARCHY_LEVELS}.")
    found: dict[_Value, tuple[str, ...]] = {}
    for line, (text, *above) in lines.items():
        number = domain.column.number_of(text) if domain.column.format else None
        if number is not None and number in domain.column.markers.numbers:
            text, number = domain.column.show(number), None
        names = (*(name or "*" for name in above), *["*"] * (levels - len(above)))
        if found.setdefault((number, fold(text) if number is None else None), names) != names:
            raise TableError(
                f"Line {line:,} of {path} puts '{text}' of '{domain.name}' in a second place. "
                "Keep one line for each value."
            )
    return found
