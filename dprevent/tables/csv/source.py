"""A delimited text file as a source."""

import contextlib
import csv
import dataclasses
import gzip
import hashlib
import itertools
import shutil
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, cast

from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.errors import EngineError, TableError, WriteError, flag
from dprevent.model.columns import Field
from dprevent.tables.csv.layout import CsvLayout, find_layout, open_text
from dprevent.tables.csv.margins import drop_footer_rows, drop_units, footer_note, units_note
from dprevent.tables.csv.splice import Cell, splice
from dprevent.tables.csv.text import LONGEST_RECORD, QUOTE_HINT
from dprevent.tables.csv.tidy import write_tidy_copy
from dprevent.tables.files import FileSource, unglobbed
from dprevent.tables.foreign_formats import check_is_text
from dprevent.tables.source import Edits, Table, Target, Written, name_fields
from dprevent.text import counted


class CsvSource(FileSource):
    is_parquet = False
    fingerprints_bytes = True

    def __init__(self, engine: DuckEngine, path: Path, scratch: Path) -> None:
        super().__init__(engine, path, [path])
        self._scratch = scratch
        self._text = path
        with path.open("rb") as file:
            self._zipped = file.read(2) == b"\x1f\x8b"
        if self._zipped:
            self._text = scratch / "unzipped.csv"
            try:
                with gzip.open(path) as zipped, self._text.open("wb") as plain:
                    shutil.copyfileobj(zipped, plain, 2**20)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise TableError(f"{path} is not a whole gzip file: {error}") from error

    def read(self, options: Mapping[str, Any], wanted: Sequence[str]) -> None:
        check_is_text(self._text, self.root, options)
        self.layout = layout = find_layout(self._text, options, wanted)
        fields = name_fields(layout.names, ["VARCHAR"] * len(layout.names))
        loaded, footer = None, []
        if self._is_plain():
            with contextlib.suppress(EngineError):  # the tidy copy mends it, or names the line
                loaded = self._load(self._text, layout.data_line)
        if loaded is None:
            copy = self._scratch / "tidy.csv"
            footer = write_tidy_copy(self._text, copy, layout, self.root)
            loaded = self._load(copy, 0)
        self._records = records = loaded.rows
        if layout.quoting and "quote" not in options:
            self._check_line_breaks(loaded, fields)
        notes = []
        if layout.skip:
            first = "the header" if layout.data_line > layout.skip else "the first row"
            notes.append(f"Skipped {counted(layout.skip, 'line')} above {first}.")
        if "encoding" not in options and not layout.encoding.startswith("utf"):
            notes.append(
                f"Read as {layout.encoding}. If accents look wrong, use " + flag("encoding") + "."
            )
        if not layout.one_column:
            records -= self.engine.execute(
                "tables/csv/margins.drop_blank", loaded=loaded, fields=fields
            )
            totals = drop_footer_rows(self.engine, loaded)
            records -= len(totals)
            if totals or footer:
                notes.append(footer_note(totals + footer))
        if "names" not in options and (units := drop_units(self.engine, loaded)):
            records -= 1
            notes.append(units_note(units))
        rows = self.engine.view("tables/rows.numbered", loaded=loaded)
        self.table = Table(str(self.root), fields, rows, records, layout.delimiter, tuple(notes))

    def _check_line_breaks(self, loaded: Relation, fields: Sequence[Field]) -> None:
        found = self.engine.one(
            "tables/csv/load.line_breaks",
            loaded=loaded,
            fields=fields,
            delimiter=self.layout.delimiter,
        )
        if found.spanning and found.spanning == found.like_rows:
            raise TableError(
                f"In row {found.record:,} of {self.root}, a quoted value spans lines that look like "
                "whole rows. "
                + QUOTE_HINT
                + " If it is one value, add "
                + flag("quote")
                + " double."
            )

    def _is_plain(self) -> bool:
        """Whether DuckDB can read the file itself just as `Dialect` does."""
        layout = self.layout
        if layout.encoding != "utf-8" or layout.delimiter == " " or layout.one_column:
            return False
        with open_text(self._text, layout.encoding) as file:
            above = "".join(itertools.islice(file, layout.skip))
            head = file.read(2**16)
        one_line_header = layout.data_line - layout.skip <= 1
        return one_line_header and '"' not in above and '  "' not in head

    def _load(self, path: Path, skip: int) -> Relation:
        return self.engine.table(
            "tables/csv/load.records",
            path=unglobbed(path),
            width=len(self.layout.names),
            delimiter=self.layout.delimiter,
            quoting=self.layout.quoting,
            skip=skip,
            longest=LONGEST_RECORD,
        )

    def fingerprints(self) -> list[str]:
        with self._text.open("rb") as file:
            return [hashlib.file_digest(file, "sha256").hexdigest()]

    def write(self, edits: Edits, target: Target, staged: Mapping[int, Path]) -> Written:
        if not staged:
            return Written()
        former = self._scratch / "old_text.csv"
        with former.open("w", encoding="utf-8", newline="") as file:
            changed = self.engine.stream(
                "tables/csv/splice.changed_cells",
                changes=edits.changes,
                edited=edits.edited,
                fields=edits.fields,
            )
            cells = cast(Iterator[Cell], changed)
            note = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerow
            with self._writing(staged[0], target.copies[0]) as copy:
                records = splice(
                    self._text, copy.write, self.layout, cells, verbatim=False, replaced=note
                )
        if records != self._records:
            raise WriteError(
                f"{self.root} was read as {self._records:,} records but copied as {records:,}, "
                "so nothing was written. Check its quotes."
            )
        old_text = self.engine.view("tables/csv/splice.old_text", path=unglobbed(former))
        return Written(lambda: [copy.digest.hexdigest()], old_text)

    def log_details(self, target: Target) -> dict[str, Any]:
        return {"layout": dataclasses.asdict(self.layout)}

    def restore(
        self,
        about: Mapping[str, Any],
        changes: Relation,
        target: Target,
        staged: Mapping[int, Path],
    ) -> list[str]:
        """Each cell's former text is written back by the log's layout, so the file is not loaded."""
        layout = CsvLayout(**about["layout"])
        cells = cast(
            Iterator[Cell], self.engine.stream("tables/csv/splice.restored_cells", changes=changes)
        )
        with self._writing(staged[0], self.root) as copy:
            splice(self._text, copy.write, layout, cells, verbatim=True, replaced=lambda _: None)
        return [copy.digest.hexdigest()]

    @contextlib.contextmanager
    def _writing(self, path: Path, name: Path) -> Iterator["_Hashing"]:
        zipped = self._zipped if name == self.root else name.suffix.lower() == ".gz"
        with path.open("wb") as file, contextlib.ExitStack() as stack:
            sink = stack.enter_context(gzip.GzipFile("", "wb", 6, file, 0)) if zipped else file
            yield _Hashing(cast(BinaryIO, sink))


class _Hashing:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.digest = hashlib.sha256()

    def write(self, data: bytes) -> None:
        self.digest.update(data)
        self._file.write(data)
