"""Copy delimited text byte for byte, but for the changed cells."""

import hashlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from dprevent.errors import WriteError
from dprevent.tables.csv.layout import CsvLayout, open_text
from dprevent.tables.csv.text import Dialect

Cell = tuple[int, int, str | None, str | None]  # record number, place, old value, new value


def splice(
    source: Path,
    write: Callable[[bytes], object],
    layout: CsvLayout,
    cells: Iterator[Cell],
    *,
    verbatim: bool,
    replaced: Callable[[tuple[int, int, str]], object],
) -> int:
    """Give the number of records. `cells` come in the file's order.

    A new value is dressed like the field that it replaces, unless it is `verbatim` field text.
    `replaced` is told each field's former text.
    """
    dialect = layout.dialect
    _check_round_trip(source, layout.encoding)
    number, cell = 0, next(cells, None)
    wanted = cell[0] if cell else 0
    with open_text(source, layout.encoding) as file:
        pending = list(itertools.islice(file, layout.data_line))
        if not layout.data_line and file.read(1) == "\ufeff":
            pending.append("\ufeff")
        elif not layout.data_line:
            file.seek(0)
        for line, record in dialect.records(file, layout.data_line + 1):
            if record[0] > " " or layout.is_record(record):
                number += 1
            while cell and number == wanted:
                _, place, old, new = cell
                fields = dialect.fields(record) or []
                if (
                    place >= len(fields)
                    or dialect.unquote(fields[place]).strip() != (old or "").strip()
                ):
                    raise WriteError(f"Line {line:,} does not hold the value that was read there.")
                replaced((number, place, fields[place]))
                text = (
                    (new or "") if verbatim else _dress(new or "", fields[place], dialect, layout)
                )
                record = dialect.replace(record, fields, place, text)
                cell = next(cells, None)
                wanted = cell[0] if cell else 0
            pending.append(record)
            if len(pending) > 20_000:
                write("".join(pending).encode(layout.encoding))
                pending.clear()
        write("".join(pending).encode(layout.encoding))
    if cell:
        raise WriteError(f"The file has no record {wanted:,}.")
    return number


def _dress(value: str, field: str, dialect: Dialect, layout: CsvLayout) -> str:
    """The value with the field's own padding, and with quotes if the file would give it some."""
    core = field.strip(" \t")
    before, _, after = field.partition(core) if core else (field, "", "")
    value = value.strip(" \t")
    by_habit = dialect.is_quoted(field) and (
        layout.quotes_all or not dialect.needs_quotes(dialect.unquote(field))
    )
    if by_habit or dialect.needs_quotes(value):
        value = '"' + value.replace('"', '""') + '"'
    return before + value + after


def _check_round_trip(source: Path, encoding: str) -> None:
    """Some legacy encodings have two spellings of one character."""
    if encoding.startswith("utf-") and encoding != "utf-7":
        return
    again = hashlib.sha256()
    with open_text(source, encoding) as file:
        while text := file.read(2**22):
            again.update(text.encode(encoding))
    with source.open("rb") as file_bytes:
        if hashlib.file_digest(file_bytes, "sha256").digest() != again.digest():
            raise WriteError(f"This file cannot be written back exactly in {encoding}.")
