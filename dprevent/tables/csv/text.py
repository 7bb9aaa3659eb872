"""Delimited text as it stands: records and fields with their quotes, spaces and line ends."""

import re
from collections.abc import Iterable, Iterator

from dprevent.errors import TableError, flag

LONGEST_RECORD = 8 * 2**20
QUOTE_HINT = "If quotes in this file are ordinary text, add " + flag("quote") + " none."
_QUOTED = r' *"(?:[^"]|"")*+"'


class Dialect:
    """Splits text on one delimiter. A space stands for any run of spaces."""

    def __init__(self, delimiter: str, quoting: bool = True) -> None:
        self.delimiter, self._quote = delimiter, '"' if quoting else "\n\n"  # which no line holds
        self._padding = " \x1a" + "\t\r\n".replace(delimiter, "")  # \x1a ends a DOS file
        mark = re.escape(delimiter)
        field = rf'(?:{_QUOTED} *|(?! *")[^{mark}\r\n]*)'
        if delimiter == " ":
            field, mark = rf'(?:{_QUOTED}| *+[^ "\r\n][^ \r\n]*)', " "
        if not quoting:
            field = rf"[^{mark}\r\n]*" if delimiter != " " else r" *+[^ \r\n]+"
        self._field = re.compile(rf"(?:^|(?<={mark})){field}" if delimiter != " " else field)
        self._record = re.compile(rf"{field}(?:{mark}{field})*+ *(?:\r\n?|\n)?")
        self._open = re.compile(rf'(?:{field}{mark})*+ *"(?:[^"]|"")*+')

    def records(self, lines: Iterable[str], first_line: int = 1) -> Iterator[tuple[int, str]]:
        """Each record with its line number. A quoted field may span lines."""
        numbered = enumerate(lines, first_line)
        for number, record in numbered:
            if self._quote in record and record.count('"') % 2:
                line = record
                while '"' not in line or self._open.fullmatch(record):
                    _, line = next(numbered, (0, ""))
                    if not line or len(record) > LONGEST_RECORD:
                        raise TableError(
                            f"The quote that opens on line {number:,} never closes. " + QUOTE_HINT
                        )
                    record += line
            yield number, record

    def is_blank(self, record: str) -> bool:
        return not record.strip(self._padding)

    def fields(self, record: str) -> list[str] | None:
        """The fields as they are written, or None if the quotes make no sense."""
        if self._quote not in record and self.delimiter != " ":
            return record.rstrip("\r\n").split(self.delimiter)
        return self._field.findall(record) if self._record.fullmatch(record) else None

    def replace(self, record: str, fields: list[str], place: int, text: str) -> str:
        """The record with one of its `fields` written anew."""
        start = sum(map(len, fields[:place])) + (place if self.delimiter != " " else 0)
        return record[:start] + text + record[start + len(fields[place]) :]

    def needs_quotes(self, value: str) -> bool:
        special = any(char in value for char in (self.delimiter, self._quote, "\r", "\n"))
        return special or (self.delimiter == " " and not value)

    def is_quoted(self, field: str) -> bool:
        return field.lstrip(" ").startswith(self._quote)

    def unquote(self, field: str) -> str:
        return field.strip(" ")[1:-1].replace('""', '"') if self.is_quoted(field) else field
