"""Find a delimited file's encoding, delimiter and header."""

import codecs
import contextlib
import csv
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

from dprevent.errors import OptionError, TableError, flag
from dprevent.model.conditions import readings
from dprevent.options.declarations import TextOptions
from dprevent.options.parsing import texts
from dprevent.tables.csv.text import Dialect
from dprevent.text import fold, listed

_DELIMITERS = ",;\t| "
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # in this order, where there is no byte-order mark
_HEAD_LINES = 100


@dataclass(frozen=True)
class CsvLayout:
    encoding: str
    delimiter: str
    names: tuple[str, ...]
    skip: int  # lines above the header, or above the first row if there is none
    data_line: int  # lines above the first row
    quotes_all: bool = False  # whether text is quoted even where it need not be
    quoting: bool = True  # whether a quote is more than text

    @property
    def one_column(self) -> bool:
        return len(self.names) == 1

    def is_record(self, text: str) -> bool:
        """A blank line is none, except in a table of one column, where it is an empty cell."""
        if self.one_column and text.endswith(("\n", "\r")):
            return True
        return not self.dialect.is_blank(text)

    @cached_property
    def dialect(self) -> Dialect:
        return Dialect(self.delimiter, self.quoting)


@contextlib.contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeDecodeError as error:
        raise TableError(
            f"The file is not valid {encoding} ({error.reason}). Name its encoding with "
            + flag("encoding")
            + "."
        ) from error


def find_layout(path: Path, options: Mapping[str, Any], wanted: Sequence[str]) -> CsvLayout:
    """The header is the first record that holds the columns which `wanted` conditions name."""
    encoding = _encoding(path, options.get("encoding"))
    asked = TextOptions.parse(options)
    skip = asked.skip
    with open_text(path, encoding) as file:
        lines = list(itertools.islice(file, skip or 0, (skip or 0) + _HEAD_LINES))
    if not "".join(lines).strip("\ufeff \t\r\n"):
        raise TableError(
            "The file is empty" + (" after " + flag("skip") + f" {skip}." if skip else ".")
        )
    lines[0] = lines[0].removeprefix("\ufeff")
    delimiters = _delimiter(options["delimiter"]) if "delimiter" in options else _DELIMITERS
    quoting = asked.quote != "none"
    heads = {mark: _head(lines, Dialect(mark, quoting), 1 + (skip or 0)) for mark in delimiters}
    if "names" in options:
        given = texts(options["names"])
        names = next(csv.reader(given)) if isinstance(options["names"], str) else list(given)
        mark, start = _first_row(heads, len(names), fixed=skip is not None)
        return CsvLayout(
            encoding, mark, tuple(names), start.line - 1, start.line - 1, quoting=quoting
        )
    mark, header = _header(heads, lines, wanted, fixed=skip is not None)
    return CsvLayout(
        encoding,
        mark,
        tuple(header.fields),
        header.line - 1,
        header.line - 1 + header.height,
        quotes_all=header.all_quoted,
        quoting=quoting,
    )


def _encoding(path: Path, given: str | None) -> str:
    """A codec that keeps the byte-order mark as a character, so that it is written back."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(2**20) + file.readline(), b"")
        sample = next((block for block in blocks if given or not block.isascii()), b"")
    if sample and not given:
        from bs4 import UnicodeDammit

        whole_units = sample + b"\0" * (len(sample) % 2)
        given = UnicodeDammit(whole_units, user_encodings=_ENCODINGS).original_encoding
    try:
        name = codecs.lookup(given or "utf-8").name.removesuffix("-sig")
        "".encode(name)
    except LookupError:
        raise OptionError(flag("encoding") + f": '{given}' is not a known encoding.") from None
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if sample.startswith("\ufeff".encode(f"{name}-be")) else "-le")
    return name


def _delimiter(given: str) -> str:
    mark = {"tab": "\t", "\\t": "\t", "space": " "}.get(given.lower(), given)
    if len(mark) != 1 or mark in '"\r\n':
        raise OptionError(
            flag("delimiter") + f": '{given}' must be one character, 'tab' or 'space'."
        )
    return mark


@dataclass(frozen=True)
class _Record:
    line: int
    height: int
    fields: list[str]
    all_quoted: bool


def _head(lines: list[str], dialect: Dialect, first_line: int) -> list[_Record]:
    records = []
    with contextlib.suppress(TableError):  # the head may end inside a quoted field
        for line, text in dialect.records(lines, first_line):
            if not dialect.is_blank(text):
                height = len(text.encode(errors="replace").splitlines())
                fields = dialect.fields(text) or []
                values, quoted = (
                    list(map(dialect.unquote, fields)),
                    all(map(dialect.is_quoted, fields)),
                )
                records.append(_Record(line, height, values, quoted))
    return records


def _first_row(
    heads: Mapping[str, list[_Record]], width: int, *, fixed: bool
) -> tuple[str, _Record]:
    """In a file with no header, only lines that the delimiter does not split count as titles."""
    mark = max(heads, key=lambda mark: sum(len(r.fields) == width for r in heads[mark]))
    if not any(len(record.fields) == width for record in heads[mark]):
        found = max((len(r.fields) for m in heads for r in heads[m][-1:] if m != " "), default=0)
        found = found if found > 1 else max(len(r.fields) for m in heads for r in heads[m][-1:])
        raise OptionError(
            flag("names") + f" gives {width} names, but the rows have {found} fields."
        )
    return mark, next(
        record
        for record in heads[mark]
        if fixed or len(record.fields) > 1 or len(record.fields) == width
        if fixed or len(record.fields) == width or not record.fields[0].lstrip().startswith("#")
    )


def _header(
    heads: Mapping[str, list[_Record]], lines: list[str], wanted: Sequence[str], *, fixed: bool
) -> tuple[str, _Record]:
    spellings = [
        {fold(r.column).rpartition("#")[0] for r in readings(text)} - {""}
        | {fold(r.column) for r in readings(text)}
        for text in wanted
    ]
    ranked = []
    for mark, records in heads.items():
        for index, record in enumerate(records[:1] if fixed else records):
            names = {fold(field) for field in record.fields}
            held = sum(not names.isdisjoint(own) for own in spellings)
            fits = all(len(r.fields) == len(record.fields) for r in records[index + 1 : index + 2])
            if held and len(record.fields) > 1:
                ranked.append(((-held, mark == " ", not fits, record.line), mark, record))
    best = min(ranked, key=lambda entry: entry[0])[1:] if ranked else None
    alone = _lone_header(heads, spellings, fixed=fixed)
    if alone and not (best and _is_wider_table(heads, *best, alone[1])):
        return alone
    if best:
        return best
    raise _no_header(heads, lines[0], wanted[0])


def _no_header(heads: Mapping[str, list[_Record]], first_line: str, condition: str) -> OptionError:
    """The likeliest header is the first of the widest records. Spaces split one only as a last resort."""
    split = [(mark, r) for mark, head in heads.items() for r in head if len(r.fields) > 1]
    split.sort(key=lambda found: (found[0] == " ", -len(found[1].fields), found[1].line))
    names_found = [field.strip() for field in (split[0][1].fields if split else [first_line])]
    missing = list(readings(condition))[-1].column
    return OptionError(
        f"There is no column '{missing}'. The columns are {listed(names_found, 100)}. "
        "If that is not the header, use "
        + flag("names")
        + ", "
        + flag("delimiter")
        + ", "
        + flag("skip")
        + " or "
        + flag("encoding")
        + "."
    )


def _lone_header(
    heads: Mapping[str, list[_Record]], spellings: Sequence[set[str]], *, fixed: bool
) -> tuple[str, _Record] | None:
    """The header of a table of one column, and a delimiter that splits none of its values."""
    found = [
        (mark, record, [len(row.fields) > 1 for row in records[index + 1 :]])
        for mark, records in heads.items()
        for index, record in enumerate(records[:1] if fixed else records)
        if len(record.fields) == 1 and all(fold(record.fields[0]) in own for own in spellings)
    ]
    for mark, record, split in found:
        if mark != " " and len(split) > 1 and all(split):  # the header is short, which is an error
            return mark, record
    return min(found, key=lambda entry: (entry[1].line, sum(entry[2])))[:2] if found else None


def _is_wider_table(
    heads: Mapping[str, list[_Record]], mark: str, header: _Record, alone: _Record
) -> bool:
    """Whether `header` starts the table, and `alone` is only a title or a stray line."""
    if header.line <= alone.line:
        return True
    rows = [len(row.fields) == len(header.fields) for row in heads[mark] if row.line > header.line]
    return mark != " " and 2 * sum(rows) > len(rows)
