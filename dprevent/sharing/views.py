"""The tables on which a release must be free of findings, each with the source's row ids."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dprevent.columns.matching import resolve
from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine
from dprevent.errors import LimitError, OptionError, flag
from dprevent.model.columns import Field
from dprevent.model.conditions import Condition, parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Terms
from dprevent.tables.source import Table
from dprevent.terms.decision import Decision, resolve_decision
from dprevent.terms.resolve import resolve_terms


@dataclass(frozen=True)
class View:
    table: Table
    decision: Decision
    terms: Terms

    @classmethod
    def of(cls, engine: Engine, table: Table, settings: Settings, change_to: str | None) -> "View":
        decision = resolve_decision(engine, table, settings, [change_to] if change_to else ())
        return cls(table, decision, resolve_terms(engine, table, settings, decision))


def without_excluded(engine: Engine, table: Table, settings: Settings) -> Table:
    roles = resolve_decision(engine, table, settings).roles
    marking = replace(roles, adverse=(), exclude=(), protected=roles.exclude)
    marked = counted_rows(engine, table.rows, marking)
    rows = engine.view("sharing/releases.unmarked", marked=marked, fields=table.fields)
    return replace(table, rows=rows, records=engine.count(rows))


class Views:
    """Makes the views of one table, from its source and from what its levels show."""

    def __init__(
        self,
        engine: Engine,
        table: Table,
        settings: Settings,
        change_to: str | None,
        released: Collection[str],
    ) -> None:
        self._engine, self._table, self._change_to = engine, table, change_to
        unreleased = [name for name in table.names if name not in released]
        self._settings = settings
        self._group_columns = {
            self._column(text) for text in settings.protected + settings.reference
        }
        for name in settings.context or ():
            if table.field(name, flag("context")).name in unreleased:
                raise OptionError(
                    flag("context") + f": '{name}' goes out at no level, so give it a role."
                )
        self.source = self._view(table, self._narrowed(table.names, unreleased, exact=released))

    def of_level(self, shown: Table, exact: Collection[str]) -> list[View]:
        """`exact` are the columns that show the source's own cells. A level with no decision has none."""
        if self.source.decision.roles.decision.field.name not in shown.names:
            return []
        return [self._with_true_groups(shown, exact), *self.as_received(shown, exact)]

    def _with_true_groups(self, shown: Table, exact: Collection[str]) -> View:
        """What a level shows, but with each row in the groups that its person is really in."""
        group_columns = self._group_columns
        own = [field for field in shown.fields if field.name not in group_columns]
        true = [field for field in self._table.fields if field.name in group_columns]
        rows = self._engine.table(
            "sharing/releases.with_true_groups",
            shown=shown.rows,
            fields=own,
            source=self._table.rows,
            true_fields=true,
        )
        fields = tuple(replace(field, position=n) for n, field in enumerate(own + true))
        table = replace(shown, fields=fields, rows=rows)
        unshown = group_columns.difference(exact)
        return self._view(
            table, self._narrowed(table.names, unshown, exact={*exact, *group_columns})
        )

    def as_received(self, shown: Table, exact: Collection[str]) -> list[View]:
        """What a recipient can audit, in the groups that the published cells themselves name.

        A bare column that shows labels is audited both by them, and by the source's own values.
        """
        settings = self._settings
        labelled = {
            t
            for t in settings.protected
            if not self._parsed(t).operator and self._column(t) not in exact
        }
        by_value = [text for text in settings.protected if text not in labelled] + [
            match.label
            for match in self.source.terms.roles.protected
            if match.column in map(self._column, labelled) and len(match.bounds) < 2
        ]
        reference, views = self._present(shown, settings.reference), []
        narrowed = replace(self._narrowed(shown.names, (), exact=exact), reference=reference)
        for protected in dict.fromkeys(
            self._present(shown, texts) for texts in (by_value, settings.protected)
        ):
            # An audit that these cells do not allow is refused to the recipient too.
            with contextlib.suppress(LimitError, OptionError):
                views += (
                    [self._view(shown, replace(narrowed, protected=protected))] if protected else []
                )
        return views

    def _present(self, shown: Table, texts: Sequence[str]) -> tuple[str, ...]:
        """The conditions that name something in the table."""
        conditions = {t: c for t in texts if (c := self._parsed(t)).column in shown.names}
        if not conditions:
            return ()
        fields: list[Field] = [shown.field(c.column, "") for c in conditions.values()]
        compared = {c.column for c in conditions.values() if c.compares}
        with self._engine.scope():
            formats = replace(self._settings, categorical=())
            profiler = ColumnProfiler(self._engine, shown, formats, fields, compared=compared)
            values = profiler.common_values([c.value for c in conditions.values()])
        present = []
        for text, condition in conditions.items():
            with contextlib.suppress(OptionError):
                if condition.operator:
                    resolve(
                        condition, profiler.columns[condition.column], values[condition.column], ""
                    )
                present.append(text)
        return tuple(present)

    def _narrowed(
        self, names: Collection[str], ignored: Collection[str], *, exact: Collection[str]
    ) -> Settings:
        """The settings without their mentions of columns that a table lacks, or only labels."""
        settings = self._settings

        def among(texts: Sequence[str], allowed: Collection[str]) -> tuple[str, ...]:
            return tuple(text for text in texts if self._column(text) in allowed)

        usable = set(names).difference(ignored)
        return replace(
            settings,
            context=settings.context and among(settings.context, usable),
            ignore=(*among(settings.ignore, names), *sorted(ignored)),
            bins=among(settings.bins, {*exact, *self._group_columns.intersection(ignored)}),
            categorical=among(settings.categorical, names),
            missing=among(settings.missing, names),
            not_missing=among(settings.not_missing, names),
            explained_by=among(settings.explained_by, usable),
        )

    def _view(self, table: Table, settings: Settings) -> View:
        return View.of(self._engine, table, settings, self._change_to)

    def _parsed(self, text: str) -> Condition:
        return parse_condition(text, self._table.names, "The audit")

    def _column(self, text: str) -> str:
        return self._parsed(text).column
