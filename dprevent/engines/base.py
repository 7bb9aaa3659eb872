"""The engine seam: one executor runs every template."""

import contextlib
import itertools
import logging
import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from dprevent.engines.dialects import DIALECTS
from dprevent.engines.names import TableName
from dprevent.engines.stages import Stages
from dprevent.engines.templates import exists, render
from dprevent.errors import DpreventError, EngineError, TableError
from dprevent.text import listed, printable

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

_LOG = logging.getLogger("dprevent")
_PORTABLE = re.compile("(?i)(int|integer|smallint|bigint|double|double precision|boolean|date)$")


@dataclass(frozen=True)
class Relation:
    """A scratch table or view. It prints as its name, which is how templates use it."""

    name: str
    kind: str = "table"
    rows: int = -1  # known for tables

    def __str__(self) -> str:
        return self.name


class Row(SimpleNamespace):
    """One row of a small result."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


class Engine(ABC):
    """Runs templates on one connection, and keeps track of the scratch relations they make."""

    dialect: str
    sees_other_writers = False  # whether two statements of one call may find different rows
    failures: tuple[type[Exception], ...]

    def __init__(self, *, show_sql: bool = False) -> None:
        self.stages = Stages()
        self.traits = DIALECTS[self.dialect]
        self._show_sql = show_sql
        self._prefix = f"dprevent_{os.urandom(3).hex()}"
        self._numbers = itertools.count()
        self._scratch: dict[str, Relation] = {}

    @abstractmethod
    def _execute(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Run one statement. One that writes rows gives their number as its only value."""

    def _render(self, template: str, parameters: Mapping[str, Any]) -> str:
        """An engine's own version of a template is used as it stands. Any other is transpiled."""
        if self.dialect == "duckdb":
            return render(template, **parameters)
        if exists(f"{self.dialect}/{template}"):
            return render(f"{self.dialect}/{template}", **parameters)
        from dprevent.engines.transpile import transpile

        return transpile(render(template, **parameters), self.dialect)

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self._running(step, sql):
            return self._execute(sql)

    @contextlib.contextmanager
    def _running(self, step: str, sql: str) -> Iterator[None]:
        _LOG.debug("Step %s", step)  # never its SQL, which may hold keys and cell values
        if self._show_sql:
            print(f"-- {step}", *map(printable, f"{sql};\n".split("\n")), sep="\n", file=sys.stderr)
        with self._failing(step, sql):
            yield

    @contextlib.contextmanager
    def _failing(self, step: str, sql: str) -> Iterator[None]:
        try:
            yield
        except self.failures as error:
            cause = str(error).split("\n\n")[0][:600]
            raise self._explained(error) or EngineError(step, sql, cause) from error

    def _explained(self, error: Exception) -> DpreventError | None:
        """A plainer error, for a failure that the user can do something about."""
        return None

    def fetch(self, template: str, **parameters: Any) -> list[Row]:
        """The rows of a small result."""
        names, rows = self._run(template, self._render(template, parameters))
        return [Row(**dict(zip(names, row, strict=True))) for row in rows]

    def numbers(self, template: str, **parameters: Any) -> list[tuple[Any, ...]]:
        """As `fetch`, in plain tuples."""
        return self._run(template, self._render(template, parameters))[1]

    def matrix(self, template: str, **parameters: Any) -> "NDArray[numpy.float64]":
        """As `numbers`, for a result with no nulls."""
        import numpy

        return numpy.array(self.numbers(template, **parameters), dtype=numpy.float64)

    def one(self, template: str, **parameters: Any) -> Row:
        (row,) = self.fetch(template, **parameters)
        return row

    def columns(self, relation: Relation) -> list[str]:
        step = "engines/relations.first_row"
        return self._run(step, self._render(step, {"relation": relation}))[0]

    def count(self, relation: Relation) -> int:
        return int(self.one("engines/relations.count", relation=relation).n)

    def execute(self, template: str, **parameters: Any) -> int:
        """Run a statement that writes, and give the number of rows that it wrote."""
        _, rows = self._run(template, self._render(template, parameters))
        return int(rows[0][0]) if rows else 0

    def table(self, template: str, **parameters: Any) -> Relation:
        """Materialize a SELECT."""
        return self._create("table", template, parameters)

    def view(self, template: str, **parameters: Any) -> Relation:
        return self._create("view", template, parameters)

    def union(self, relations: Sequence[Relation]) -> Relation:
        """A view of all the rows of relations that have the same columns."""
        return self.view("engines/relations.union", relations=relations)

    def union_table(self, relations: Sequence[Relation]) -> Relation:
        """As `union`, materialized."""
        return self.table("engines/relations.union", relations=relations)

    def load(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Relation:
        """Make a small table from Python values. `columns` gives each name its SQL type."""
        texts = [[None if value is None else str(value) for value in row] for row in rows]
        return self.table("engines/load.values", columns=columns, rows=texts)

    def load_keys(self, **keys: str) -> Relation:
        """One row of secrets, so that no statement which is shown or reported holds any."""
        shown, self._show_sql = self._show_sql, False
        try:
            return self.load(dict.fromkeys(keys, "varchar"), [list(keys.values())])
        except EngineError:
            raise EngineError("keys", "", "the engine refused a scratch table.") from None
        finally:
            self._show_sql = shown

    def describe(self, table: Relation | str) -> list[Row]:
        """The column_name and column_type of each column."""
        return self.fetch("engines/relations.columns", table=table)

    def update(self, target: str, **parameters: Any) -> int:
        """Run one step of a repair, and give the number of rows that it changed."""
        return self.execute("engines/update.statement", target=target, **parameters)

    def create(self, name: str, rows: Relation) -> None:
        """Make a lasting table."""
        self.execute("engines/relations.create", name=name, rows=rows)

    def name_parts(self, name: str) -> tuple[str, ...]:
        """A table's name as a user wrote it, split at the dots outside quotes."""
        import sqlglot

        with contextlib.suppress(sqlglot.errors.SqlglotError):
            if parts := sqlglot.to_table(name, dialect="duckdb").parts:
                return tuple(part.name for part in parts)
        return (name,)

    def find_table(self, wanted: tuple[str, ...]) -> TableName | None:
        """The exact spelling if it exists, or else any letter case."""
        tables = self.fetch("engines/catalog")
        spellings: list[Callable[[str], str]] = [str, str.lower]
        for spell, table in itertools.product(spellings, tables):
            full = (table.table_catalog, table.table_schema, table.table_name)
            forms = [list(map(spell, form)) for form in (full[-len(wanted) :], full[::2])]
            if (len(wanted) > 1 or table.in_search_path) and list(map(spell, wanted)) in forms:
                return TableName(full, table.table_type == "VIEW")
        return None

    def require_table(self, name: str) -> TableName:
        if found := self.find_table(self.name_parts(name)) or self.find_table((name,)):
            return found
        raise TableError(self._no_such_table(name))

    def _no_such_table(self, name: str) -> str:
        known = [
            table.table_name if table.in_search_path else f"{table.table_schema}.{table.table_name}"
            for table in self.fetch("engines/catalog")
            if not table.table_name.startswith("dprevent_")
        ]
        return f"There is no table '{name}'. The tables are {listed(known) or 'none'}."

    def send(self, relation: Relation, other: "Engine") -> Relation:
        """A small relation, in another engine."""
        if other is self:
            return relation
        types = {column.column_name: column.column_type for column in self.describe(relation)}
        portable = {
            name: kind if _PORTABLE.match(kind) else "varchar" for name, kind in types.items()
        }
        return other.load(portable, self.numbers("engines/relations.everything", relation=relation))

    @contextlib.contextmanager
    def session(self, *, write: bool) -> Iterator[None]:
        """Around all the work of one call."""
        with self.scope():
            yield

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Around the writes of one call, where `session` does not make them all or nothing."""
        yield

    def lock(self, table: str) -> None:  # noqa: B027
        """Keep other writers out until the commit, where the engine would let them in."""

    def check_may_update(self, table: str) -> None:  # noqa: B027
        """Refuse now, and not after the work, where the engine has privileges."""

    def check_may_create(self, name: TableName) -> None:  # noqa: B027
        """As `check_may_update`, for a new table."""

    def check_name_fits(self, name: TableName, option: str) -> None:  # noqa: B027
        """Refuse a new table's name that the engine would cut short."""

    def _new_name(self, template: str) -> str:
        return f"{self._prefix}_{next(self._numbers)}_{re.split('[/.]', template)[-1]}"

    def _create(self, kind: str, template: str, parameters: Mapping[str, Any]) -> Relation:
        name = self._new_name(template)
        select = self._render(template, parameters)
        self._scratch[name] = Relation(name, kind)
        _, written = self._run(template, f"create temporary {kind} {name} as\n{select}")
        if kind == "table":
            self._scratch[name] = Relation(name, kind, int(written[0][0]))
        return self._scratch[name]

    def drop(self, *relations: Relation) -> None:
        for relation in relations:
            if self._scratch.pop(relation.name, None):
                with self._failing("drop", ""):
                    self._drop(relation)

    def _drop(self, relation: Relation) -> None:
        self._execute(f"drop {relation.kind} if exists {relation} cascade")

    @contextlib.contextmanager
    def scope(self) -> Iterator[list[Relation]]:
        """Drop the scratch relations made inside, but for those added to the yielded list."""
        before = set(self._scratch)
        keep: list[Relation] = []

        def tidy() -> None:
            before.update(relation.name for relation in keep)
            made = [relation for name, relation in self._scratch.items() if name not in before]
            self.drop(*reversed(made))

        try:
            yield keep
        except BaseException:
            with contextlib.suppress(DpreventError):  # never hide the error that led here
                tidy()
            raise
        tidy()
