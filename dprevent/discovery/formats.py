"""Choose how a column's text is read as numbers or dates, from its shape."""

import re

from dprevent.engines.base import Row
from dprevent.errors import TableError
from dprevent.model.columns import Field
from dprevent.model.settings import Formats

FEW = 12  # the most distinct numbers that are items as they stand
_CODE_WORDS = {"zip", "zipcode", "postcode", "postal", "plz", "tract", "fips", "puma", "code"}
_CODE_WORDS |= {"id", "nbr", "geoid", "zcta"}
_SERIAL_WORDS = {"id", "no", "nr", "num", "number", "index", "row", "rownames", "key", "record"}
_SERIAL_WORDS |= {"unnamed", "column", "ref", "seq", "serial", "pk"}


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def named_like_code(name: str) -> bool:
    return bool(_CODE_WORDS.intersection(_words(name)[-1:]))


def is_serial(field: Field, shape: Row) -> bool:
    """Whether a column numbers the rows."""
    words = _words(field.name)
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
    readable = max(numbers, dates)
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
                "thousands separator. Say which with --decimal point or --decimal comma."
            )
        mark = "point"
    return "plain" if mark == "point" and shape.as_plain == shape.as_point else mark


def _date_format(field: Field, shape: Row, date_order: str, *, matters: bool) -> str | None:
    if shape.as_ymd >= max(shape.as_dmy, shape.as_mdy):
        return "ymd"
    if shape.as_dmy != shape.as_mdy:
        return "dmy" if shape.as_dmy > shape.as_mdy else "mdy"
    if matters and not date_order:
        raise TableError(
            f"In column '{field.name}', '{shape.example}' could have the day or the month first. "
            "Say which with --date-order dmy or --date-order mdy."
        )
    return date_order or None
