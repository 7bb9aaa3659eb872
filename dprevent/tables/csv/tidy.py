"""Copy delimited text into the strict form that DuckDB reads, record for record."""

import itertools
from pathlib import Path

from dprevent.errors import TableError, flag
from dprevent.tables.csv.layout import CsvLayout, open_text
from dprevent.tables.csv.margins import MOST_FOOTER_LINES, is_footer_line
from dprevent.tables.csv.text import QUOTE_HINT
from dprevent.text import counted


def write_tidy_copy(source: Path, copy: Path, layout: CsvLayout, label: Path) -> list[str]:
    """Write the rows in UTF-8 with one kind of line end, and give the lines of a footer.

    A line with too few or too many fields is an error, unless only a footer follows from there on.
    A footer's lines become empty rows, and so keep their record numbers.
    """
    dialect, width = layout.dialect, len(layout.names)
    footer: list[str] = []
    ragged, after_blank = None, False
    with (
        open_text(source, layout.encoding) as file,
        copy.open("w", encoding="utf-8", newline="") as tidy,
    ):
        lines = itertools.chain([next(file).removeprefix("\ufeff")], file)
        rows = itertools.islice(lines, layout.data_line, None)
        for line, record in dialect.records(rows, layout.data_line + 1):
            if dialect.is_blank(record):
                if layout.is_record(record):
                    tidy.write("\n")
                after_blank = True
                continue
            fields = dialect.fields(record)
            if fields is None:
                raise TableError(f"Line {line:,} of {label} has a misplaced quote. " + QUOTE_HINT)
            if len(fields) != width and not ragged:
                misplaced = fields[width:] if len(fields) > width else fields
                if "".join(misplaced).strip():
                    ragged = _ragged(line, len(fields), layout, label)
                else:
                    fields = (fields + [""] * width)[:width]
            if ragged:
                values = list(map(dialect.unquote, fields))
                if "".join(values).strip():
                    footer.append(record.strip())
                    fits = is_footer_line(values, width, after_blank=after_blank)
                    if not fits or layout.one_column or len(footer) > MOST_FOOTER_LINES:
                        raise ragged
                fields = [""] * width
            else:
                after_blank = after_blank and not "".join(fields).strip()
                if '"' in record or layout.delimiter == " ":
                    bare = layout.delimiter == " "
                    fields = [f.strip(" ") if bare or dialect.is_quoted(f) else f for f in fields]
            tidy.write(layout.delimiter.join(fields) + "\n")
    return footer


def _ragged(line: int, found: int, layout: CsvLayout, label: Path) -> TableError:
    message = (
        f"Line {line:,} of {label} has {counted(found, 'field')}, "
        f"but the table has {counted(len(layout.names), 'column')}."
    )
    if line == layout.data_line + 1:
        message += (
            " If the header is at fault, give " + flag("skip") + " 1 and " + flag("names") + "."
        )
    return TableError(message)
