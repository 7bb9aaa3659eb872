"""The engine seam: one executor runs every template."""

import contextlib
import itertools
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from dprevent.engines.templates import render
from dprevent.errors import EngineError
from dprevent.model.text import printable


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

    failures: tuple[type[Exception], ...]

    def __init__(self, *, show_sql: bool = False) -> None:
        self._show_sql = show_sql
        self._prefix = f"dprevent_{os.urandom(3).hex()}"
        self._numbers = itertools.count()
        self._scratch: dict[str, Relation] = {}

    @abstractmethod
    def _execute(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Run one statement. One that writes rows gives their number as its only value."""

    def _translate(self, sql: str) -> str:
        """The statement in this engine's dialect."""
        return sql

    def _render(self, template: str, parameters: Mapping[str, Any]) -> str:
        return render(template, **parameters)

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        sql = self._translate(sql)
        with self._running(step, sql):
            return self._execute(sql)

    @contextlib.contextmanager
    def _running(self, step: str, sql: str) -> Iterator[None]:
        if self._show_sql:
            print(f"-- {step}", *map(printable, f"{sql};\n".split("\n")), sep="\n", file=sys.stderr)
        try:
            yield
        except self.failures as error:
            raise EngineError(step, sql, str(error).split("\n\n")[0]) from error

    def fetch(self, template: str, **parameters: Any) -> list[Row]:
        """The rows of a small result."""
        names, rows = self._run(template, self._render(template, parameters))
        return [Row(**dict(zip(names, row, strict=True))) for row in rows]

    def numbers(self, template: str, **parameters: Any) -> list[tuple[Any, ...]]:
        """As `fetch`, in plain tuples."""
        return self._run(template, self._render(template, parameters))[1]

    def one(self, template: str, **parameters: Any) -> Row:
        (row,) = self.fetch(template, **parameters)
        return row

    def columns(self, relation: Relation) -> list[str]:
        return self._run(
            "engines/first_row", self._render("engines/first_row", {"relation": relation})
        )[0]

    def count(self, relation: Relation) -> int:
        return int(self.one("engines/count", relation=relation).n)

    def execute(self, template: str, **parameters: Any) -> int:
        """Run a statement that writes, and give the number of rows that it wrote."""
        _, rows = self._run(template, self._render(template, parameters))
        return int(rows[0][0]) if rows else 0

    def table(self, template: str, **parameters: Any) -> Relation:
        """Materialize a SELECT."""
        return self._create("table", template, parameters)

    def view(self, template: str, **parameters: Any) -> Relation:
        return self._create("view", template, parameters)

    def load(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Relation:
        """Make a small table from Python values. `columns` gives each name its SQL type."""
        return self.table("engines/load", columns=columns, rows=list(rows))

    def _create(self, kind: str, template: str, parameters: Mapping[str, Any]) -> Relation:
        name = f"{self._prefix}_{next(self._numbers)}_{template.rpartition('/')[2]}"
        select = self._render(template, parameters)
        self._scratch[name] = Relation(name, kind)
        _, written = self._run(template, f"create temporary {kind} {name} as\n{select}")
        if kind == "table":
            self._scratch[name] = Relation(name, kind, int(written[0][0]))
        return self._scratch[name]

    def drop(self, *relations: Relation) -> None:
        for relation in relations:
            if self._scratch.pop(relation.name, None):
                self._execute(f"drop {relation.kind} if exists {relation} cascade")

    @contextlib.contextmanager
    def scope(self) -> Iterator[list[Relation]]:
        """Drop the scratch relations made inside, but for those added to the yielded list."""
        before = set(self._scratch)
        keep: list[Relation] = []
        try:
            yield keep
        finally:
            before.update(relation.name for relation in keep)
            made = [relation for name, relation in self._scratch.items() if name not in before]
            with contextlib.suppress(*self.failures):  # never hide the error that led here
                self.drop(*reversed(made))
