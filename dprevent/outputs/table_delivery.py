"""Deliver the repair of a database table: the update or the new table, and its log, all or nothing."""

from dprevent.errors import OptionError
from dprevent.outputs.delivery import Delivery
from dprevent.tables.database import DatabaseSource, TableName, names_a_file
from dprevent.tables.export import convert, under_own_names
from dprevent.tables.outputs import Outputs
from dprevent.tables.session import Session
from dprevent.tables.source import Edits, Table


class TableDelivery(Delivery):
    _source: DatabaseSource

    def __init__(self, session: Session, source: DatabaseSource, outputs: Outputs) -> None:
        super().__init__(session, source, outputs)
        self._log_table: TableName | None = None
        self._new_table: TableName | None = None
        if self._log and not names_a_file(self._log):
            self._log, self._log_table = None, source.new_table(str(self._log), "--changes")
        elif self._in_place and not self._log:
            self._log_table = source.default_log()
        self._output, self._new_table = source.destination(self._output)
        if self._new_table and self._new_table == self._log_table:
            raise OptionError("--output and --changes name the same table.")
        self._check_files(log=self._log, output=self._output, numbered=False)
        source.prepare_change(in_place=self._in_place)

    def deliver(self, made: Edits | Table) -> tuple[str, ...]:
        source, table = self._source, made.table if isinstance(made, Edits) else made
        with source.writing(in_place=self._in_place):
            if isinstance(made, Edits):
                self._deliver_log(made)
                self._stage_script(made)
            if self._new_table:
                source.create(self._new_table, under_own_names(self._engine, table))
            if self._output:
                convert(self._session.files, table, self._stage(self._output), self._output)
            if self._in_place and isinstance(made, Edits):
                source.update(made)
            files = self._publish()
        names = [self._log_table, *files, self._new_table, self._in_place and source.name]
        return tuple(str(name) for name in names if name)

    def _deliver_log(self, edits: Edits) -> None:
        source = self._source
        written = source.name if self._in_place else self._new_table
        if not self._log and not self._log_table:
            return
        before, after = (source.fingerprints(), source.digest(edits.table)) if written else ([], [])
        rows = self._log_rows(edits, before, after, table=str(written) if written else None)
        if self._log_table:
            source.create(self._log_table, rows)
        elif self._log:
            self._write_log(rows, self._outputs.stage(self._log, mode=0o600))
