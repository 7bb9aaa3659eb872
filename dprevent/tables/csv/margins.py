"""Lines at the edges of a delimited table that are no rows of it: units above, a footer below."""

import itertools
import re
from collections.abc import Sequence

from dprevent.engines.base import Engine, Relation
from dprevent.errors import flag
from dprevent.text import counted, fold, listed

MOST_FOOTER_LINES = 20
_SAMPLE = 200  # the rows that show what a column holds
_TOTAL = re.compile(r"(?i)\s*((grand |sub-?)?totals?|sum):?\s*")
_SUMMARY = re.compile(r"(?i)\s*((grand |sub-?)?totals?|sum|average|mean|median|count)\b")
_REMARK = re.compile(
    r"(?i)\s*((notes?|sources?|legend)\s*:|(generated|exported|printed|copyright|end of)\b"
    r"|\(?[\d,.]+ (rows?|records?)\b|[#*] |©|---|===)"
)
_NUMBER = re.compile(r"[\W_]*\d[\d\W]*")
_UNKNOWN = re.compile(r"(?i)[-?.*]*|#?n[/.]?a[n.]?|null|none|nil|missing|unknown|not .*")


def is_footer_line(fields: Sequence[str], width: int, *, after_blank: bool) -> bool:
    """Whether a line after the last row is a total or a remark, and not a damaged row."""
    first, *others = (field.strip() for field in fields)
    if len(fields) == width:
        return _is_footer_row([first, *others])
    is_short = len(fields) <= max(1, width // 2)
    is_prose = not any(others) and _is_prose(first)
    return bool(
        _SUMMARY.match(first) or _REMARK.match(first) or is_prose or (after_blank and is_short)
    )


def _is_prose(text: str) -> bool:
    return ": " in text or len(text.split()) > 3


def _is_footer_row(cells: Sequence[str]) -> bool:
    first, *others = cells
    if _TOTAL.fullmatch(first):
        return True
    if not any(others):
        return bool(_SUMMARY.match(first) or _REMARK.match(first)) or _is_prose(first)
    only_figures = all(_NUMBER.fullmatch(cell) for cell in others if cell)
    return bool(_SUMMARY.match(first)) and only_figures and not all(others)


def drop_footer_rows(engine: Engine, loaded: Relation) -> list[str]:
    """Give the first cells of the last rows that were totals or remarks, as no other row is."""
    tail = _edge_rows(engine, loaded, last=True, most=2 * MOST_FOOTER_LINES)
    footer = list(itertools.takewhile(lambda row: _is_footer_row(row[1]), tail))
    if not footer or len(footer) == len(tail):
        return []
    texts = [cells[0] for _, cells in footer]
    found = engine.fetch(
        "tables/csv/margins.first_cells", loaded=loaded, texts=texts, before=footer[-1][0]
    )
    ordinary = {row.text for row in found}
    footer = list(itertools.takewhile(lambda row: row[1][0] not in ordinary, footer))
    if footer:
        engine.execute(
            "tables/csv/margins.drop_records", loaded=loaded, records=[n for n, _ in footer]
        )
    return [cells[0] for _, cells in reversed(footer)]


def footer_note(lines: Sequence[str]) -> str:
    shown = listed((line.strip()[:60] for line in lines), 3)
    return f"Left out {counted(len(lines), 'line')} of totals or remarks below the table: {shown}."


def drop_units(engine: Engine, loaded: Relation) -> list[str]:
    """Give the cells of a first row that held units, such as `years` and `(USD)`.

    It has a word above a column of numbers, and holds no number and no value of a later row.
    """
    head = _edge_rows(engine, loaded, last=False, most=_SAMPLE)
    if len(head) < 5 or head[0][0] != 1:
        return []
    units, *rows = (cells for _, cells in head)
    heads_numbers = False
    for unit, *column in zip(units, *rows, strict=True):
        if _UNKNOWN.fullmatch(unit):
            continue
        if _NUMBER.fullmatch(unit) or fold(unit) in map(fold, column):
            return []
        known = [cell for cell in column if not _UNKNOWN.fullmatch(cell)]
        if known and all(map(_NUMBER.fullmatch, known)) and not re.search(r"\d", unit):
            heads_numbers = True
    if not heads_numbers:
        return []
    engine.execute("tables/csv/margins.drop_records", loaded=loaded, records=[1])
    return [unit for unit in units if unit]


def units_note(units: Sequence[str]) -> str:
    return (
        f"Left out the row under the header, which holds units: {listed(units, 5)}. "
        "If it is data, give " + flag("skip") + " and " + flag("names") + "."
    )


def _edge_rows(
    engine: Engine, loaded: Relation, *, last: bool, most: int
) -> list[tuple[int, list[str]]]:
    rows = engine.numbers("tables/csv/margins.edge_rows", loaded=loaded, last=last, most=most)
    return [(record, [(cell or "").strip() for cell in cells]) for record, *cells in rows]
