"""SQL expressions that read a cell as text or as a number, and test it against a condition."""

from collections.abc import Iterable, Mapping, Sequence

from dprevent.columns.patterns import DATES, NUMBERS
from dprevent.engines.templates import definitions, identifier, literal
from dprevent.model.columns import USUAL_FIRST_YEAR, Column, Field, Match
from dprevent.text import MISSING

_AS_BOOLEAN = dict.fromkeys(("yes", "y", "t"), "true") | dict.fromkeys(("no", "n", "f"), "false")


def plain(sql: str) -> str:
    """Text with its typographic and full-width characters as their plain twins."""
    return str(definitions("macros/text").plain(sql))


def fold(sql: str) -> str:
    """Text in the form in which it is compared: no case, no stray spaces."""
    return str(definitions("macros/text").fold(sql))


def finite(sql: str) -> str:
    """A number, or null for NaN and infinity."""
    return str(definitions("macros/text").finite(sql))


def number(sql: str, format: str | None, first_year: int = USUAL_FIRST_YEAR) -> str:
    """The number that a value holds in the given format, or null. A date gives YYYYMMDD."""
    match format:
        case "native":
            return f"cast({sql} as double)"
        case "date":
            year, month, day = (f"extract({part} from {sql})" for part in ("year", "month", "day"))
            return f"cast({year} * 10000 + {month} * 100 + {day} as double)"
        case "plain":
            return f"try_cast({sql} as double)"
        case "point":
            return f"coalesce(try_cast({sql} as double), {_formatted_number(sql, format, '.')})"
        case "comma":
            bare = f"try_cast(translate({sql}, ',.', '.x') as double)"
            return f"coalesce({_formatted_number(sql, format, ',')}, {bare})"
    assert format in DATES
    return _written_date(sql, format, first_year)


def _formatted_number(sql: str, format: str, mark: str) -> str:
    """A number with thousands separators, a currency, a percent sign or an accountant's minus."""
    return f"""case when regexp_matches({sql}, {literal(NUMBERS[format])}) then
        try_cast(replace(regexp_replace({sql}, '[^0-9{mark}]', '', 'g'), ',', '.') as double)
        * case when regexp_matches({sql}, '[-(]') then -1 else 1 end
    end"""


def date_part(sql: str, order: str, letter: str) -> str:
    """The year, month or day ("y", "m" or "d") of a date, as it is written."""
    return f"regexp_extract({sql}, {literal(DATES[order])}, {order.index(letter) + 1})"


def _written_date(sql: str, order: str, first_year: int) -> str:
    year, month = date_part(sql, order, "y"), date_part(sql, order, "m")
    day = f"cast({date_part(sql, order, 'd')} as double)" if "d" in order else "1"
    return f"""case when regexp_matches({sql}, {literal(DATES[order])}) then
        10000 * case when length({year}) = 4 then cast({year} as double)
            else cast({first_year} + (cast({year} as integer) + 2100 - {first_year}) % 100 as double) end
        + 100 * coalesce(
            try_cast({month} as double),
            (strpos('janfebmaraprmayjunjulaugsepoctnovdec', lower(substr({month}, 1, 3))) + 2) / 3)
        + {day}
    end"""


# On a row of a source, whose columns are c0, c1 and so on.


def text(field: Field) -> str:
    """The text in a field's cell."""
    cell = f"c{field.position}"
    return cell if field.storage == "text" else f"cast({cell} as varchar)"


def cell_number(column: Column) -> str:
    """The number in a column's cell, or null."""
    if column.format in ("native", "date"):
        stored = number(f"c{column.field.position}", column.format)
        return stored if column.field.storage == "integer" else finite(stored)
    written = text(column.field) if column.format == "plain" else plain(text(column.field))
    read = number(written, column.format, column.first_year)
    return read if column.is_date else finite(read)


# On a row of sql/columns/rows.sql. In a test, null stands for false.


def row_text(column: Column) -> str:
    return text(column.field) if column.format else f"text_{column.field.position}"


def row_number(column: Column) -> str:
    """For a column that has a format."""
    return f"number_{column.field.position}"


def holds(match: Match, columns: Mapping[str, Column]) -> str:
    """Whether the row meets a condition."""
    column = columns[match.column]
    test = _within_bounds(match, column) if match.bounds else _has_text(match.text or "", column)
    return f"({filled(column)} and not coalesce({test}, false))" if match.negated else f"({test})"


def any_holds(matches: Iterable[Match], columns: Mapping[str, Column]) -> str:
    return f"({' or '.join(holds(match, columns) for match in matches) or 'false'})"


def _within_bounds(match: Match, column: Column) -> str:
    value = row_number(column)
    test = " and ".join(f"{value} {operator} {literal(x)}" for operator, x in match.bounds)
    if match.is_range and column.markers.numbers:
        test += f" and {value} not in ({literal(column.markers.numbers)})"
    if bands := column.band_spellings(match):
        written = fold(row_text(column)) if column.by_folding else row_text(column)
        test += f" or {written} in ({literal(bands)})"
    return test


def _has_text(folded: str, column: Column) -> str:
    if column.by_folding:  # the table may come to hold yes and no as booleans
        texts = [folded, _AS_BOOLEAN[folded]] if folded in _AS_BOOLEAN else [folded]
        return f"{fold(row_text(column))} in ({literal(texts)})"
    spellings = column.spellings.get(folded)
    return _among(row_text(column), spellings) if spellings else "false"


def _among(sql: str, texts: Sequence[str]) -> str:
    return f"{sql} = {literal(texts)}" if len(texts) == 1 else f"{sql} IN ({literal(texts)})"


def filled(column: Column) -> str:
    """Whether the row's value is known: its cell is neither empty nor a marker."""
    markers = column.markers
    if column.format in ("native", "date") or column.field.storage == "single":
        tests = [f"{row_number(column)} is not null"]
    elif column.by_folding:
        folded = fold(row_text(column))
        tests = [f"{folded} not in ({literal(['', *markers.words])})"]
        if markers.by_words:
            spared = f" or {folded} in ({literal(markers.spared)})" if markers.spared else ""
            tests.append(f"(not regexp_matches({folded}, {literal(MISSING)}){spared})")
    else:
        unknown = ["", *filter(None, column.spellings.get("", ())), *markers.spellings]
        tests = [f"{row_text(column)} <> {literal(spelling)}" for spelling in unknown]
    if codes := markers.unknown_numbers:
        tests.append(f"coalesce({row_number(column)} not in ({literal(codes)}), true)")
    return f"({' and '.join(tests)})"


# On the user's own table.


def predicate(match: Match, column: Column) -> str:
    """A condition as a WHERE clause that users can run to see its rows."""
    name = identifier(column.field.path or column.field.name)
    written = name if column.field.storage == "text" else f"CAST({name} AS VARCHAR)"

    def compared(operator: str, bound: float) -> str:
        if column.format == "native":
            return f"{name} {operator} {column.show(bound)}"
        if column.format == "date" and bound < 1e300:
            return f"CAST({name} AS DATE) {operator} DATE '{column.show(bound)}'"
        if column.format == "date":
            return f"{name} IS NOT NULL"
        if column.format == "plain":
            return f"TRY_CAST({written} AS DOUBLE) {operator} {column.show(bound)}"
        return f"{number(written, column.format, column.first_year)} {operator} {literal(bound)}"

    markers, folded = column.markers, match.text or ""
    bounds = list(match.bounds)
    if match.is_range:
        bounds += [("!=", code) for code in markers.numbers if match.holds(None, code)]
    test = " AND ".join(compared(*bound) for bound in bounds)
    test = test or _among(written, column.spellings.get(folded) or [folded])
    if not match.negated:
        bands = column.band_spellings(match)
        return f"({test} OR {_among(written, bands)})" if bands else test
    tests = [f"TRIM(CAST({name} AS VARCHAR)) <> ''"]
    if match.bounds or match.text:
        tests.append(f"({test}) IS NOT TRUE")
    if markers.spellings:
        tests.append(f"NOT {_among(written, markers.spellings)}")
    tests += [f"({compared('=', code)}) IS NOT TRUE" for code in markers.unknown_numbers]
    return " AND ".join(tests)
