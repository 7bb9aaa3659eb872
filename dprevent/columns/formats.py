"""Choose how a column's text is read as numbers or dates, from its shape."""

import re

from dprevent.engines.base import Row
from dprevent.errors import TableError, flag
from dprevent.model.columns import Column, Field
from dprevent.model.settings import Formats

FEW = 12  # the most distinct numbers that are items as they stand
_CODE_WORDS = {"zip", "zipcode", "postcode", "postal", "plz", "tract", "fips", "puma", "code"}
_CODE_WORDS |= {"id", "nbr", "geoid", "zcta"}
_SERIAL_WORDS = {"id", "no", "nr", "num", "number", "index", "row", "rownames", "key", "record"}
_SERIAL_WORDS |= {"unnamed", "column", "ref", "seq", "serial", "pk"}
_KIND_WORDS = {"occ", "occp", "occupation", "soc", "socp", "isco", "job", "ind", "indp", "industry"}
_KIND_WORDS |= {"naics", "sic", "nace", "diag", "diagnosis", "dx", "icd", "drg", "cpt", "mcc"}
_KIND_WORDS |= {"branch", "store", "site", "dept", "department", "office", "school", "hospital"}
_KIND_WORDS |= {"county", "state", "country", "region", "district", "ward", "precinct", "msa"}
_QUANTITY = re.compile(
    r"amount|amt|income|salary|wage|pay|earn|price|cost|fee|rent|value|balance|limit|gain|loss|total"
    r"|score|points|popul|size|count(?!r?y)|units|homes|median|mean|year|month|days|hours|minutes"
    r"|time|tenure|weight|height|distance|area\b|rate|percent|loan|debt|budget|sales|revenue|\bage\b"
)


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def named_like_code(name: str) -> bool:
    return bool(_CODE_WORDS.intersection(words_in(name)[-1:]))


def holds_codes(column: Column, shape: Row) -> bool:
    """Whether a column's many whole numbers name things, such as occupations, and measure nothing.

    They must repeat, and the name must not suggest a quantity. Then either the name suggests a
    classification, or they are of one length, are not round, and leave most of their range unused.
    """
    words, distinct = words_in(column.field.name), shape.as_plain
    if (
        column.format not in ("native", "plain")
        or not FEW < distinct <= shape.records / 5
        or shape.fractions
        or column.bands
        or _QUANTITY.search(" ".join(words))
    ):
        return False
    if _KIND_WORDS.intersection(words[-1:]):
        return True
    lowest, highest = int(shape.lowest), int(shape.highest)
    if lowest < 10 or highest >= 10**6 or 190001 <= lowest <= highest <= 209912:  # or YYYYMM
        return False
    one_length = len(str(lowest)) == len(str(highest)) or 5 * shape.four_digits >= 4 * distinct
    unit = 10 if shape.multiples_of_10 == distinct else 5 if shape.multiples_of_5 == distinct else 1
    return bool(
        one_length
        and not column.markers.numbers
        and shape.records >= 20 * distinct
        and 2 * shape.multiples_of_50 < distinct
        and 5 * unit * distinct < highest - lowest
    )


def is_serial(field: Field, shape: Row) -> bool:
    """Whether a column numbers the rows."""
    words = words_in(field.name)
    return bool(
        FEW < shape.records == shape.as_plain
        and not shape.fractions
        and (not words or _SERIAL_WORDS.intersection(words))
    )


def decimal_mark(shapes: list[Row], settings: Formats) -> str:
    """The table's decimal mark, if the user gave it or its columns agree on one."""
    numeric = [shape for shape in shapes if 2 * max(shape.as_point, shape.as_comma) > shape.known]
    marks = {"point" if s.as_point > s.as_comma else "comma" for s in numeric if _leans(s)}
    return settings.decimal or (marks.pop() if len(marks) == 1 else "")


def _leans(shape: Row) -> bool:
    return bool(shape.as_point != shape.as_comma)


def choose_format(
    field: Field, shape: Row, *, compared: bool, mark: str, delimiter: str | None, date_order: str
) -> str | None:
    """The format that reads most of the column, or None if it is to be read as text alone."""
    if field.storage in ("integer", "number"):
        return "native"
    if field.storage == "date":
        return "date"
    numbers = max(shape.as_point, shape.as_comma)
    dates = max(shape.as_ymd, shape.as_dmy, shape.as_mdy)
    if month_format := _month_format(field, shape, max(numbers, dates), compared=compared):
        return month_format
    readable = max(numbers, dates)
    if compared and not readable and field.storage != "boolean":
        return "plain"  # it may hold bands
    mostly_words = shape.known - readable > max(FEW, readable // 100)
    coded = shape.leading_zeros or (field.storage != "single" and (shape.largest or 0) >= 2**53)
    if not readable or (not compared and (mostly_words or coded)):
        return None
    if dates > numbers:
        return _date_format(field, shape, date_order, matters=compared or dates > FEW)
    if _leans(shape):
        mark = "point" if shape.as_point > shape.as_comma else "comma"
    elif shape.either_number is None:
        mark = "point"
    elif not mark:
        only_points = shape.as_plain == shape.as_point
        if delimiter == ";" if only_points else delimiter != ",":
            raise TableError(
                f"In column '{field.name}', '{shape.either_number}' could hold a decimal mark or a "
                "thousands separator. Say which with "
                + flag("decimal")
                + " point or "
                + flag("decimal")
                + " comma."
            )
        mark = "point"
    return "plain" if mark == "point" and shape.as_plain == shape.as_point else mark


def _month_format(field: Field, shape: Row, others: int, *, compared: bool) -> str | None:
    """`others` is how many of its values are numbers or full dates."""
    months = max(shape.as_ym, shape.as_my)
    if months <= others or shape.known - months > max(1, months // 20):
        return None
    if shape.as_ym == months:
        return "ym"
    if compared and not shape.clear_months and shape.example.strip()[0].isalpha():
        raise TableError(
            f"In column '{field.name}', '{shape.example}' could be a month with its year or with "
            "its day. Write the years with four digits."
        )
    return "my" if shape.clear_months else None


def _date_format(field: Field, shape: Row, date_order: str, *, matters: bool) -> str | None:
    if shape.as_ymd >= max(shape.as_dmy, shape.as_mdy):
        return "ymd"
    if shape.as_dmy != shape.as_mdy:
        return "dmy" if shape.as_dmy > shape.as_mdy else "mdy"
    if matters and not date_order:
        raise TableError(
            f"In column '{field.name}', '{shape.example}' could have the day or the month first. "
            "Say which with " + flag("date_order") + " dmy or " + flag("date_order") + " mdy."
        )
    return date_order or None
